"""Arithmetic that runs on fractions, on floats, and on `Expr`, which remembers how it was computed.

A formula never branches on a computed value with `if`. It uses `when`, `at_least` and `argmax`,
so that the marker can see the decisions that rounding might turn.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Value: TypeAlias = Any
"""An int, a Fraction, a float or an Expr: a formula need not know which."""


def _exp(x: Value) -> Value:
    return Fraction(1) if x == 0 else math.exp(min(x, 700))


def _sqrt(x: Value) -> Value:
    if isinstance(x, int | Fraction) and x >= 0:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return math.sqrt(x)


def _determinant(*entries: Value) -> Value:
    size = math.isqrt(len(entries))
    rows = [list(entries[i * size : (i + 1) * size]) for i in range(size)]
    result: Value = Fraction(1)
    for i in range(size):
        pivot = max(range(i, size), key=lambda r: abs(rows[r][i]))
        if rows[pivot][i] == 0:
            return Fraction(0)
        rows[i], rows[pivot] = rows[pivot], rows[i]
        result *= rows[i][i] if pivot == i else -rows[i][i]
        for row in rows[i + 1 :]:
            factor = _divide(row[i], rows[i][i])
            row[i:] = [x - factor * p for x, p in zip(row[i:], rows[i][i:])]
    return result


def _divide(x: Value, y: Value) -> Value:
    return Fraction(x, y) if type(x) is int and type(y) is int else x / y


OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _divide,
    "neg": operator.neg,
    "power": operator.pow,
    "sum": lambda *terms: sum(terms),
    "exp": _exp,
    "ln": math.log,
    "sqrt": _sqrt,
    "det": _determinant,
    "at_least": lambda x, y: int(x >= y),
    "differ": lambda x, y: int(x != y),
    "when": lambda condition, then, otherwise: then if condition else otherwise,
    "argmax": lambda *values: max(range(len(values)), key=values.__getitem__),
    "either": lambda usual, _other: usual,
    "noted": lambda x: shortened(x),
}


def shortened(x: Value) -> Value:
    """Fractions double in length along a run, so one far beyond any pencil goes on as a float."""
    return float(x) if type(x) is Fraction and x.denominator.bit_length() > 128 else x


def _operator(op: str, swap: bool = False) -> Callable[["Expr", Value], Value]:
    def method(self: "Expr", other: Value) -> Value:
        if isinstance(other, Vector):
            return NotImplemented
        return _node(op, (other, self) if swap else (self, other))

    return method


class Expr:
    """A value with the operation and the operands that gave it. An undefined value is NaN."""

    __slots__ = ("args", "op", "value")

    def __init__(self, value: Value, op: str = "number", args: tuple["Expr", ...] = ()) -> None:
        self.value = value
        self.op = op
        self.args = args

    __add__, __radd__ = _operator("add"), _operator("add", swap=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", swap=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", swap=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", swap=True)
    __pow__ = _operator("power")

    def __neg__(self) -> "Expr":
        return _node("neg", (self,))

    def __bool__(self) -> bool:
        raise TypeError("A formula cannot branch on a computed value: use when(), or value_of().")


def as_expr(x: Value) -> Expr:
    return x if isinstance(x, Expr) else Expr(x)


def _node(op: str, operands: Sequence[Value]) -> Expr:
    args = tuple([as_expr(x) for x in operands])
    try:
        value = OPERATIONS[op](*[x.value for x in args])
    except (ArithmeticError, ValueError):
        value = math.nan
    return Expr(value, op, args)


def fold(root: Expr, known: dict[Expr, T], join: Callable[[Expr, list[T]], T]) -> T:
    """Evaluate from the leaves up. A loop, since a long run is deeper than Python's stack."""
    waiting = [root]
    while waiting:
        node = waiting[-1]
        if node in known:
            waiting.pop()
        elif unknown := [part for part in node.args if part not in known]:
            waiting += unknown
        else:
            known[node] = join(node, [known[part] for part in node.args])
    return known[root]


def apply(op: str, *operands: Value) -> Value:
    for x in operands:
        if isinstance(x, Expr):
            return _node(op, operands)
    return OPERATIONS[op](*operands)


def _elementwise(op: Callable[[Value, Value], Value]) -> Callable[["Vector", Value], "Vector"]:
    def method(self: "Vector", other: Value) -> "Vector":
        if isinstance(other, Vector):
            return Vector([op(x, y) for x, y in zip(self.items, other.items, strict=True)])
        return Vector([op(x, other) for x in self.items])

    return method


class Vector:
    """Values with elementwise arithmetic, so that `w + beta * (f - h) * a` reads as in the lecture."""

    __slots__ = ("items",)

    def __init__(self, items: Iterable[Value]) -> None:
        self.items = tuple(items)

    __add__, __radd__ = _elementwise(operator.add), _elementwise(lambda x, y: y + x)
    __sub__, __rsub__ = _elementwise(operator.sub), _elementwise(lambda x, y: y - x)
    __mul__, __rmul__ = _elementwise(operator.mul), _elementwise(lambda x, y: y * x)
    __truediv__, __rtruediv__ = _elementwise(_divide), _elementwise(lambda x, y: _divide(y, x))
    __pow__ = _elementwise(operator.pow)

    def __neg__(self) -> "Vector":
        return Vector([-x for x in self.items])

    def __iter__(self) -> Iterator[Value]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int | slice) -> Value:
        return Vector(self.items[index]) if isinstance(index, slice) else self.items[index]

    def __repr__(self) -> str:
        return f"Vector({list(self.items)})"


def _each(op: str, x: Value) -> Value:
    return Vector([apply(op, item) for item in x.items]) if isinstance(x, Vector) else apply(op, x)


def value_of(x: Value) -> Value:
    """The plain number (for a vector, the list of them), for stopping rules and checks."""
    if isinstance(x, Vector):
        return [value_of(item) for item in x.items]
    return x.value if isinstance(x, Expr) else x


def noted(x: Value) -> Value:
    """A value that a student would jot down: it is printed as a number, and it may get rounded."""
    if type(x) is float or type(x) is int:  # Most values in a long run, and nothing happens to them.
        return x
    return Vector([noted(item) for item in x.items]) if isinstance(x, Vector) else apply("noted", x)


def exp(x: Value) -> Value:
    return _each("exp", x)


def ln(x: Value) -> Value:
    return _each("ln", x)


def sqrt(x: Value) -> Value:
    return _each("sqrt", x)


def sigmoid(g: Value) -> Value:
    return 1 / (1 + exp(-g))


def total(terms: Iterable[Value]) -> Value:
    """The sum of numbers or of vectors."""
    items = list(terms)
    if items and isinstance(items[0], Vector):
        return Vector([apply("sum", *column) for column in zip(*items)])
    return apply("sum", *items)


def dot(u: Iterable[Value], v: Iterable[Value]) -> Value:
    return apply("sum", *[x * y for x, y in zip(u, v, strict=True)])


def at_least(x: Value, bound: Value) -> Value:
    """1 if x ≥ bound, else 0."""
    return apply("at_least", x, bound)


def differ(x: Value, y: Value) -> Value:
    """1 if two whole numbers, such as classes, differ, else 0."""
    return apply("differ", x, y)


def when(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(then, Vector):
        return Vector([apply("when", condition, x, y) for x, y in zip(then, otherwise, strict=True)])
    return apply("when", condition, then, otherwise)


def argmax(values: Iterable[Value]) -> Value:
    """The index of the largest value. Of tied ones, a student may give any."""
    return apply("argmax", *values)


def either(usual: Vector, other: Callable[[], Vector]) -> Vector:
    """One vector that can be worked out in two ways, which round differently."""
    if not any(isinstance(x, Expr) for x in usual):
        return usual
    return Vector([apply("either", x, y) for x, y in zip(usual, other())])
