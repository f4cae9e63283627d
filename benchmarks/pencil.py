"""Simulated students who work a table by hand. They round with `decimal`, not with the marker's own code."""

import decimal
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from grader.answers import Answer, Written
from grader.problems.task import Task, columns_for
from reference.core import Algorithm, Row, Value, Vector
from reference.core.formula import OPERATIONS, Expr, as_expr

Change = Callable[[int, str, Value], Value]
"""From a step, a column and the computed value to the value that the student gets."""
_WIDE = decimal.Context(prec=400)


@dataclass(frozen=True)
class Style:
    mode: str = decimal.ROUND_HALF_UP
    extra_places: int = 0
    carries_rounded: bool = True
    rounded_operations: float = 0
    """The chance that each product, quotient or function value is rounded too."""
    fractions: bool = False


STYLES = {
    "rounds and carries on": Style(),
    "keeps full precision": Style(carries_rounded=False),
    "truncates and carries on": Style(decimal.ROUND_DOWN),
    "truncates only what is written": Style(decimal.ROUND_DOWN, carries_rounded=False),
    "gives more places": Style(extra_places=2),
    "gives fractions": Style(carries_rounded=False, fractions=True),
    "rounds every operation": Style(rounded_operations=1),
    "truncates every operation": Style(decimal.ROUND_DOWN, rounded_operations=1),
    "rounds some operations": Style(rounded_operations=0.5),
}


class Student:
    def __init__(self, task: Task, style: Style, rng: Random, writes_optional: bool = True) -> None:
        self.task, self.style, self.rng, self.writes_optional = task, style, rng, writes_optional
        self.places = task.exercise.spec.decimals + style.extra_places
        self.route = rng.randrange(2)
        self._known: dict[Expr, Value] = {}

    def rounded(self, value: Value) -> Fraction:
        exact = Fraction(value)
        as_decimal = _WIDE.divide(exact.numerator, exact.denominator)
        return Fraction(as_decimal.quantize(decimal.Decimal(1).scaleb(-self.places), self.style.mode, _WIDE))

    def compute(self, node: Expr) -> Value:
        if not node.args:
            return node.value
        if node.op == "either":
            return self.compute(node.args[self.route])
        if node not in self._known:
            value = OPERATIONS[node.op](*map(self.compute, node.args))
            rounds = node.op != "sum" and self.rng.random() < self.style.rounded_operations
            self._known[node] = self.rounded(value) if rounds else value
        return self._known[node]

    def written(self, value: Value) -> Written:
        if self.style.fractions and not isinstance(value, float):
            return Written(str(value), Fraction(value))
        return Written(f"{float(self.rounded(value)):.{self.places}f}", self.rounded(value))

    def _as_printed(self, row: Row) -> Row:
        def printed(value: Value) -> Value:
            return (
                Vector(map(printed, value)) if isinstance(value, Vector) else round(Fraction(value), self.task.places)
            )

        return Row({name: printed(value) for name, value in row.items()})

    def table(self, model: Algorithm | None = None, change: Change = lambda step, key, value: value) -> Answer:
        """Goes on from the given steps, by `model` if not by the right algorithm."""
        task, model = self.task, model or self.task.symbolic
        past = [self._as_printed(row) for row in task.trace[: task.given + 1]] if task.given else [model.start()]
        answer: Answer = {}
        while not model.finished(past):
            row = _Paper(self, len(past), change)
            model.step(row, past)
            if row.cells:
                answer[len(past)] = row.cells
            past.append(row)
        return answer


class _Paper(Row):
    def __init__(self, student: Student, step: int, change: Change) -> None:
        self.student, self.step, self.change = student, step, change
        self.cells: dict[str, Written] = {}

    def put(self, name: str, value: Value) -> Value:
        student = self.student
        quantity = next(q for q in student.task.model.quantities if q.name == name)
        kept = []
        for column, item in zip(columns_for(quantity, value), value if isinstance(value, Vector) else [value]):
            got = self.change(self.step, column.key, student.compute(as_expr(item)))
            if got is not None and (student.writes_optional or student.task.is_required(quantity)):
                self.cells[column.key] = student.written(got)
            kept.append(Expr(student.rounded(got) if student.style.carries_rounded and got is not None else got))
        self[name] = Vector(kept) if isinstance(value, Vector) else kept[0]
        return self[name]
