"""Decisions in a run that a small error could turn."""

from collections.abc import Sequence
from fractions import Fraction

from reference.core import Algorithm, Value, Vector
from reference.core.formula import Expr, fold


def has_close_call(symbolic: Algorithm, margin: Value, base: int) -> bool:
    """Whether a comparison is decided by less than `margin`, or a largest value is tied.

    A close one is safe if every number that leads to it is exact in steps of 1/`base`.
    """

    def is_exact(node: Expr, operands: Sequence[bool]) -> bool:
        return all(operands) and isinstance(node.value, int | Fraction) and base % node.value.denominator == 0

    exact: dict[Expr, bool] = {}
    for value in (value for row in symbolic.run() for value in row.values()):
        for item in value if isinstance(value, Vector) else [value]:
            if isinstance(item, Expr):
                fold(item, exact, is_exact)
    for node in exact:
        if node.op in ("at_least", "argmax") and len(node.args) > 1:
            first, second = sorted((arg.value for arg in node.args), reverse=True)[:2]
            if (first == second and node.op == "argmax") or (first - second < margin and not exact[node]):
                return True
    return False
