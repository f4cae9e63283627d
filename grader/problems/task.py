"""An exercise with one student's numbers: its solution, and the layout of its answer table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from reference.core import Algorithm, Iterative, Mistake, Problem, Quantity, Row, Trace, Value, Vector, value_of
from reference.core.formula import Expr

from ..specs import Exercise
from ..text import Maths, Words, exactly, msg

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_SPARE_ROWS = 60
UNDEFINED = msg("On these numbers a step divides by zero, for example at a singular matrix.")


def subscripted(name: str) -> str:
    return name.translate(_SUBSCRIPTS)


def quick(value: Fraction) -> Value:
    """An int where the value is whole: as exact as a Fraction, and many times faster."""
    return value.numerator if value.denominator == 1 else value


def symbolic(algorithm: type[Algorithm], problem: Problem) -> Algorithm:
    """The model on numbers that remember how they were computed."""
    return algorithm(problem.converted(lambda x: Expr(quick(x))))


@dataclass(frozen=True)
class Column:
    quantity: Quantity
    index: int | None = None

    def named(self, name: str) -> str:
        if self.index is None:
            return name
        return f"{name}({self.quantity.parts[self.index]})" if self.quantity.parts else f"{name}{self.index + 1}"

    @cached_property
    def key(self) -> str:
        """The header in an answer file."""
        return self.named(self.quantity.name)

    @cached_property
    def label(self) -> str:
        label = self.named(self.quantity.symbol or self.quantity.name)
        return label if self.quantity.parts else subscripted(label)

    def of(self, row: Row) -> Value:
        value = row[self.quantity.name]
        return value if self.index is None else value[self.index]

    def shown(self, value: Value, places: int) -> Words:
        value, options = value_of(value), self.quantity.options
        return options[int(value)] if options else Maths(exactly(value, places))


def columns_for(quantity: Quantity, value: Value) -> list[Column]:
    return [Column(quantity, i) for i in range(len(value))] if isinstance(value, Vector) else [Column(quantity)]


def columns_in(model: Algorithm, row: Row) -> list[Column]:
    return [column for q in model.quantities if q.name in row for column in columns_for(q, row[q.name])]


@dataclass(frozen=True)
class Block:
    """Consecutive steps with the same columns."""

    columns: Sequence[Column]
    steps: Sequence[int]


class Task:
    def __init__(self, exercise: Exercise, problem: Problem) -> None:
        self.exercise = exercise
        self.problem = problem
        self.model = exercise.algorithm(problem)
        try:
            self.trace: Trace = self.model.run()
        except ArithmeticError:
            raise exercise.refusal(UNDEFINED, "data") from None
        self.length = len(self.trace) - 1
        self.given = 0 if exercise.is_code else exercise.spec.given_steps
        self.places = max(4, exercise.spec.decimals + 2)
        """The places that worked steps are printed with."""
        self._columns: dict[tuple[str, int], list[Column]] = {}
        if self.given >= self.length:
            fix = msg("Nothing is left to do: the run ends at step {n}. Give fewer steps.", n=self.length)
            raise exercise.refusal(fix, "given_steps")

    @cached_property
    def symbolic(self) -> Algorithm:
        return symbolic(self.exercise.algorithm, self.problem)

    @cached_property
    def in_floats(self) -> Algorithm:
        return self.exercise.algorithm(self.problem.converted(float))

    @cached_property
    def open_ended(self) -> bool:
        """Whether finding where the run ends is part of the exercise."""
        return isinstance(self.model, Iterative) and (self.model.rests or self.length < self.model.length())

    @cached_property
    def blocks(self) -> list[Block]:
        """The answer table. An open-ended one has spare rows, so that it does not tell its length."""
        rows = self.length
        if self.open_ended:
            rows = min(self.model.length(), (self.length // _MOST_SPARE_ROWS + 1) * _MOST_SPARE_ROWS)
        grouped = groupby(range(1, rows + 1), lambda step: tuple(self.trace[min(step, self.length)]))
        blocks = [list(steps) for _, steps in grouped]
        return [Block(columns_in(self.model, self.trace[steps[0]]), steps) for steps in blocks]

    def run_with(self, mistake: Mistake) -> Trace:
        """The trace of a student who goes on from the given steps with this mistake."""
        return self.model.mistaken(mistake).run(self.trace[: self.given + 1] if self.given else ())

    def caption(self, step: int) -> str:
        return re.sub(r"x\d+$", lambda example: subscripted(example[0]), self.model.caption(step))

    def columns(self, step: int) -> Sequence[Column]:
        return next((block for block in self.blocks if step <= block.steps[-1]), self.blocks[-1]).columns

    def columns_for(self, name: str, value: Value) -> list[Column]:
        key = name, len(value) if isinstance(value, Vector) else -1
        if key not in self._columns:
            self._columns[key] = columns_for(next(q for q in self.model.quantities if q.name == name), value)
        return self._columns[key]

    def is_required(self, quantity: Quantity) -> bool:
        return quantity.required or quantity.name in self.exercise.spec.required
