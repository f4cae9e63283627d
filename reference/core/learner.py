"""Algorithms that move a weight vector, once per example or once per epoch."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from .algorithm import Iterative, Mistake, Problem, Row, Shape, Trace
from .formula import Value, Vector, value_of
from .linear import Linear
from .mistakes import SKIPPED_ROW, skipped_examples
from .settings import Number, Settings
from .text import Text, Unusable

MOST_STEPS = 200_000


class LearnerParameters(Settings):
    w0: list[Number] | None = Field(default=None, description="The starting weights, bias last. Default: zeros.")
    epochs: int = Field(default=1, ge=1, le=MOST_STEPS, description="The cap on epochs.")


class ExampleOrder(Settings):
    order: list[int] | Literal["table", "any"] = Field(
        default="table", description="table; the examples' numbers in each epoch's order; or, for code, any."
    )


class Learner(Linear, Iterative):
    weights_key: ClassVar[str] = "w0"
    labels: ClassVar[Mapping[str, Text | str]] = {
        "w0": Text("starting weights", "wagi początkowe"),
        "beta": "β",
        "epochs": Text("epochs", "liczba epok"),
        "steps": Text("steps", "liczba kroków"),
        "order": Text("order of examples", "kolejność przykładów"),
    }
    batch: ClassVar[bool] = True
    chosen: tuple[int, ...] = ()
    """The examples that a student's code took so far, when their order is free."""

    def start(self) -> Row:
        return Row(w=Vector(self.p.w0))

    def move(self, w: Vector, change: Vector) -> Vector:
        return w + change

    def predicting(self, past: Trace) -> Vector:
        """The weights that a step predicts with."""
        return Vector(past[-1]["w"])

    def epochs(self) -> int:
        return int(self.p.epochs)

    def epoch_length(self) -> int:
        return 1 if self.batch else len(self.X)

    def length(self) -> int:
        full = self.epochs() * self.epoch_length()
        return min(full, getattr(self.p, "steps", None) or full)

    def epoch_ended(self, past: Trace) -> bool:
        return len(past) > 1 and (len(past) - 1) % self.epoch_length() == 0

    def visit(self, step: int) -> int:
        """The index of the example that an incremental step takes."""
        if step <= len(self.chosen):
            return self.chosen[step - 1]
        place = (step - 1) % len(self.X)
        return place if isinstance(self.p.order, str) else int(self.p.order[place]) - 1

    def example(self, past: Trace) -> tuple[Vector, Value]:
        index = self.visit(len(past))
        return self.extended(self.X[index]), self.y[index]

    def caption(self, step: int) -> str:
        return "" if self.batch else f"x{self.visit(step) + 1}"

    def boundary(self, row: Row) -> list[Value] | None:
        return value_of(row["w"]) if self.target == "binary" else None

    def reorderings(self, step: int) -> Iterable[Self]:
        if self.batch or self.p.order != "any":
            yield self
            return
        seen = self.chosen[(step - 1) // len(self.X) * len(self.X) :]
        for index in range(len(self.X)):
            if index not in seen:
                model = self.mistaken()
                model.chosen = (*self.chosen, index)
                yield model

    def miniature(self) -> Problem:
        few = Problem(self.problem.attributes[:3], self.y[:3], self.problem.parameters)
        return few.having(epochs=min(2, self.p.epochs))

    def prefix(self, step: int) -> Problem:
        if self.batch:
            return self.problem.having(epochs=step)
        visits = [self.visit(t) for t in range(1, step + 1)]
        X, y = self.problem.attributes, self.y
        return Problem([X[i] for i in visits], [y[i] for i in visits], self.problem.parameters).having(epochs=1)

    def slips(self) -> Iterable[Mistake]:
        if self.batch:
            return skipped_examples(len(self.X))

        def skipping(skipped: int) -> Mistake:
            return SKIPPED_ROW.swapping(
                visit=lambda m, right, step: right(step + (step >= skipped)),
                length=lambda m, right: right() - 1,
                epoch_ended=lambda m, right, past: right([*past, past[-1]] if len(past) >= skipped else past),
            )

        return [skipping(step) for step in range(1, min(self.length(), 30))]

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        problem = super().draw(rng, shape, fixed)
        if shape.for_code:
            return problem.having(epochs=rng.randint(2, 3) if cls.batch else rng.randint(1, 2))
        per_epoch = 1 if cls.batch else shape.examples
        steps = shape.steps or fixed.get("epochs", 3 if cls.batch else 1) * per_epoch
        problem = problem.having(epochs=-(-steps // per_epoch))
        return problem.having(steps=steps) if steps % per_epoch else problem

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        if problem.parameters["w0"] is None:
            problem = problem.having(w0=[Fraction(0)] * (len(problem.attributes[0]) + 1))
        size = len(problem.attributes)
        order = problem.parameters.get("order", "table")
        if not isinstance(order, str) and sorted(order) != list(range(1, size + 1)):
            text = Text("List each number from 1 to {n} once.", "Wymień każdą liczbę od 1 do {n} dokładnie raz.")
            raise Unusable(text.fill(n=size), "parameters", "order")
        if size * problem.parameters["epochs"] > MOST_STEPS:
            text = Text(
                "Epochs times examples may be at most {n}.",
                "Iloczyn liczby epok i przykładów może wynosić najwyżej {n}.",
            )
            raise Unusable(text.fill(n=MOST_STEPS), "parameters", "epochs")
        return super().prepared(problem)

    def arguments(self) -> dict[str, Any]:
        given = super().arguments()
        first = [name for name in ("X", "y", "w0", "beta", "epochs") if name in given]
        return {name: given[name] for name in (*first, *given) if name != "order"}

    def givens(self) -> dict[str, Value]:
        given = super().givens()
        if given.get("order") == "table":
            given["order"] = Text("down the table", "według tabeli")
        elif given.get("order") == "any":
            given["order"] = Text("any, each once an epoch", "dowolna, każdy raz na epokę")
        return given
