"""A step's formulas with the numbers put in, as the lecture prints them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from reference.core import Row, Trace, Value, Vector, noted
from reference.core.formula import Expr, as_expr

from ..problems.task import Column, Task, columns_in
from ..text import Maths, exactly, say, shown
from .habits import SLIPPED, WRITTEN

_SUM, _PRODUCT, _ATOM = range(3)
_INFIX = {"add": (" + ", _SUM), "sub": (" − ", _SUM), "mul": ("·", _PRODUCT), "div": (" / ", _PRODUCT)}
_FUNCTIONS = {"exp": "exp", "ln": "ln", "sqrt": "√", "det": "det", "argmax": "arg max"}
_LONGEST_SUM = 12


def _chosen(node: Expr) -> Expr:
    while node.op in ("when", "either"):
        node = node.args[0] if node.op == "either" else node.args[1 if node.args[0].value else 2]
    return node


def _text(node: Expr, places: int) -> tuple[str, int]:
    """The formula, and how tightly it binds."""
    node = _chosen(node)

    def operand(index: int, at_least: int, leading: bool = False) -> str:
        text, binding = _text(node.args[index], places)
        if binding < at_least:
            return f"({text})"
        if text[0] != "−" or leading:
            return text
        return re.sub(r"^−[\d.]+", r"(\g<0>)", text) if text[1].isdigit() else f"({text})"

    if node.op in _INFIX:
        sign, binding = _INFIX[node.op]
        if node.op == "mul" and node.args[0].op == "div":
            return f"{operand(0, _ATOM)}·{operand(1, binding)}", binding
        return operand(0, binding, True) + sign + operand(1, binding + (node.op in ("sub", "div"))), binding
    if node.op == "sum":
        # The examples that take no part would only add noughts.
        terms = [i for i, arg in enumerate(node.args) if arg.op != "when" or arg.value != 0]
        if len(terms) < 2:
            return _text(node.args[terms[0]], places) if terms else ("0", _ATOM)
        texts = [operand(i, _PRODUCT, i == terms[0]) for i in terms[:_LONGEST_SUM]]
        return " + ".join(texts + ["…"] * (len(terms) > _LONGEST_SUM)), _SUM
    if node.op == "neg":
        return f"−{operand(0, _PRODUCT)}", _PRODUCT
    if node.op == "power":
        power = shown(node.args[1].value).translate(str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"))
        return operand(0, _ATOM) + power, _PRODUCT
    if node.op in ("at_least", "differ"):
        return f"[{operand(0, _SUM, True)} {'≥' if node.op == 'at_least' else '≠'} {operand(1, _SUM, True)}]", _ATOM
    if node.op in _FUNCTIONS:
        return f"{_FUNCTIONS[node.op]}({', '.join(_text(arg, places)[0] for arg in node.args)})", _ATOM
    text = exactly(node.value, max(places, 10) if node.op in ("number", WRITTEN, SLIPPED) else places)
    return f"({text})" if "/" in text else text, _ATOM


def line(column: Column, computed: Expr, places: int, lang: str = "en") -> Maths:
    """Such as `w₁ = 1.04 + 0.1·(8 − 5.62)·1 = 1.278`."""
    result = column.shown(computed.value, places)
    value = result.text if isinstance(result, Maths) else say(result, lang)
    formula = _text(computed, places)[0]
    if not _chosen(computed).args or formula == value:
        return Maths(f"{column.label} = {value}")
    exact = not isinstance(result, Maths) or exactly(computed.value, places + 9) == value
    return Maths(f"{column.label} = {formula} {'=' if exact else '≈'} {value}")


def worked_step(task: Task, step: int, places: int, lang: str) -> Iterator[Maths]:
    """The lines of one step of the solution."""
    task.symbolic.step(row := Row(), _Jotted(task.trace, step))
    for column in columns_in(task.model, row):
        if (computed := as_expr(column.of(row))).value is not None:
            yield line(column, computed.args[0] if computed.op == "noted" else computed, places, lang)


class _Jotted(Sequence[Row]):
    """The first rows of a trace, each turned into jotted values only if a step reads it."""

    def __init__(self, trace: Trace, length: int) -> None:
        self._rows = trace[:length]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(*index.indices(len(self)))]
        return Row({name: _jotted(value) for name, value in self._rows[index].items()})


def _jotted(value: Value) -> Value:
    return Vector(map(_jotted, value)) if isinstance(value, Vector) else noted(Expr(value))
