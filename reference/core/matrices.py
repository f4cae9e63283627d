"""The inverse of a matrix, by the two methods that students use."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import isqrt

from .formula import Expr, Value, Vector, apply, either, noted, value_of

_LARGEST_BY_COFACTORS = 5


def determinant(matrix: Sequence[Sequence[Value] | Vector]) -> Value:
    return apply("det", *[x for row in matrix for x in row])


def inverse(matrix: Sequence[Vector]) -> list[Vector]:
    """The rows of the inverse. On plain numbers, a singular matrix raises ZeroDivisionError."""
    size = len(matrix)
    if not any(isinstance(x, Expr) for x in matrix[0]):
        return list(_of_numbers(*(x for row in matrix for x in row)))
    if size > _LARGEST_BY_COFACTORS:
        return _by_elimination(matrix)
    eliminated = cache(lambda: _by_elimination(matrix))
    det = noted(determinant(matrix))

    def row(i: int) -> Vector:
        adjugate = Vector(noted(_cofactor(matrix, j, i)) for j in range(size))
        return either(adjugate / det, lambda: eliminated()[i])

    return [row(i) for i in range(size)]


@lru_cache(maxsize=8, typed=True)
def _of_numbers(*entries: Value) -> list[Vector]:
    """Remembered, since each row of an inverse may be a step of its own."""
    size = isqrt(len(entries))
    return _by_elimination([Vector(entries[i * size : (i + 1) * size]) for i in range(size)])


def _cofactor(matrix: Sequence[Vector], row: int, column: int) -> Value:
    minor = [[x for j, x in enumerate(r) if j != column] for i, r in enumerate(matrix) if i != row]
    return (-1) ** (row + column) * determinant(minor)


def _by_elimination(matrix: Sequence[Vector]) -> list[Vector]:
    size = len(matrix)
    rows = [Vector([*row, *(int(i == j) for j in range(size))]) for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = next((r for r in range(i, size) if value_of(rows[r][i]) != 0), i)
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = noted(rows[i] / rows[i][i])
        rows = [row if r == i else noted(row - row[i] * rows[i]) for r, row in enumerate(rows)]
    return [row[size:] for row in rows]
