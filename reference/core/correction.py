"""What both forms of the perceptron share: learning from misclassified examples until none is left."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any, ClassVar

from pydantic import Field

from . import mistakes
from .algorithm import Mistake, Problem, Row, Shape, Trace
from .formula import Value, at_least, differ, value_of
from .learner import MOST_STEPS, Learner, LearnerParameters
from .linear import BIAS_LAST, TIES
from .separator import NOT_SEPARABLE, separating_weights
from .text import Text

MISTAKES = (
    Mistake(
        "wrong-sign",
        Text(
            "You moved the weights away from the right class. Add a for class 1, and subtract it for class 0.",
            "Wagi zmieniają się w złą stronę. Dla klasy 1 dodaj a, dla klasy 0 odejmij.",
        ),
        move=lambda m, right, w, change: right(w, -change),
    ),
    Mistake(
        "zero-one-labels",
        Text(
            "You multiplied by c, so class 0 never moves the weights. Use c₋ = 2c − 1, which is −1 or +1.",
            "Mnożysz przez c, więc klasa 0 nigdy nie zmienia wag. Użyj c₋ = 2c − 1, równego −1 lub +1.",
        ),
        sign=lambda m, right, c: c,
    ),
    Mistake(
        "updates-on-boundary",
        Text(
            "You update whenever c₋·g ≤ 0, as some books do. Here g = 0 gives h = 1, which is right for class 1.",
            "Aktualizujesz wagi zawsze, gdy c₋·g ≤ 0, jak w części podręczników. Tutaj g = 0 daje h = 1, "
            "co dla klasy 1 jest poprawne.",
        ),
        "convention",
        misclassified=lambda m, right, g, h, c: at_least(0, (2 * c - 1) * g),
    ),
    Mistake(
        "updates-when-correct",
        Text(
            "You update on every example. Leave the weights as they are when h = c.",
            "Aktualizujesz wagi po każdym przykładzie. Gdy h = c, wagi pozostają bez zmian.",
        ),
        misclassified=lambda m, right, g, h, c: 1,
    ),
    mistakes.PLUS_MINUS_LABELS.swapping(misclassified=lambda m, right, g, h, c: differ(h, 2 * c - 1)),
    mistakes.STRICT_THRESHOLD,
    mistakes.MISSING_ATTRIBUTE,
    *mistakes.LEARNING,
)


class CorrectionParameters(LearnerParameters):
    epochs: int = Field(default=20, ge=1, le=MOST_STEPS, description="The cap on epochs.")


class Correction(Learner):
    """Each row also keeps `errors`, the number of examples that its step found misclassified."""

    target = "binary"
    rests = True
    drawn_by = ("range", "separable", "steps", "updates")
    labels: ClassVar[Mapping[str, Text | str]] = {**Learner.labels, "epochs": Text("cap on epochs", "limit epok")}
    shape = Shape(range=(-2, 3))
    conventions: Sequence[Text] = (
        BIAS_LAST,
        TIES,
        Text(
            "There is no step size. Stop after the first epoch without an update, or at the cap on epochs.",
            "Nie ma rozmiaru kroku. Zakończ po pierwszej epoce bez aktualizacji albo po osiągnięciu limitu epok.",
        ),
    )
    usual_updates: ClassVar[tuple[int, int]] = (3, 5)

    def sign(self, c: int) -> int:
        return 2 * c - 1

    def misclassified(self, g: Value, h: Value, c: int) -> Value:
        return differ(h, c)

    def _last_epoch(self, past: Trace) -> tuple[bool, bool]:
        """Whether it found no error, and whether it left the weights alone. Only a slip parts the two."""
        if not self.epoch_ended(past):
            return False, False
        rows = past[-self.epoch_length() - 1 :]
        return not any(value_of(row.get("errors", 0)) for row in rows[1:]), updates(rows) == 0

    def finished(self, past: Trace) -> bool:
        return super().finished(past) or all(self._last_epoch(past))

    def may_stop(self, past: Trace) -> bool:
        return any(self._last_epoch(past))

    def loss(self, row: Row) -> int:
        return sum(int(value_of(self.combine(row["w"], a)) >= 0) != c for a, c in self.examples())

    def remarks(self, trace: Trace) -> list[Text]:
        if self.loss(trace[-1]) == 0:
            text = Text(
                "Every example is classified correctly. Updates: {n}.",
                "Wszystkie przykłady są klasyfikowane poprawnie. Liczba aktualizacji: {n}.",
            )
            return [text.fill(n=updates(trace))]
        capped = Text(
            "The perceptron reached the cap on epochs without converging.",
            "Perceptron osiągnął limit epok, nie uzyskując zbieżności.",
        )
        separable = separating_weights([value_of(a) for a, _ in self.examples()], self.y)
        return [capped] if separable else [capped, NOT_SEPARABLE]

    @classmethod
    def draw_weights(cls, rng: Random, shape: Shape) -> list[Fraction]:
        # Whole numbers, so that a tie at g = 0 is a tie for pencils and for floats alike.
        return [Fraction(rng.randint(-2, 2)) for _ in range(shape.attributes + 1)]

    @classmethod
    def _planned_epochs(cls, shape: Shape, cap: int) -> int:
        if shape.steps:
            return -(-shape.steps // (1 if cls.batch else shape.examples))
        low, high = shape.updates or cls.usual_updates
        return min(cap, 1 + (low if cls.batch else -(-(low + high) // max(shape.examples, 4))))

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        # Two spare epochs leave room for a run that a slip makes longer.
        epochs = rng.randint(2, 4) if shape.for_code else cls._planned_epochs(shape, MOST_STEPS) + 2 * shape.separable
        drawn = super().draw(rng, shape, fixed)
        return Problem(drawn.attributes, drawn.target, {"w0": drawn.parameters["w0"], "epochs": epochs})

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if shape.for_code:
            return None if updates(trace) > 1 else Text("the weights change", "wagi się zmieniają")
        low, high = shape.updates or self.usual_updates
        if shape.separable and not self.may_stop(trace):
            return Text("it converges inside the table", "zbieżność następuje w obrębie tabeli")
        if (shape.updates or (shape.separable and not shape.steps)) and not low <= updates(trace) <= high:
            text = Text("there are {low} to {high} updates", "liczba aktualizacji wynosi od {low} do {high}")
            return text.fill(low=low, high=high)
        steps = shape.steps or self._planned_epochs(shape, self.epochs()) * self.epoch_length()
        if len(trace) - 1 != (steps if shape.separable or shape.steps else self.length()):
            return Text(
                "the run ends with an epoch, at step {n}", "algorytm kończy się wraz z epoką, w kroku {n}"
            ).fill(n=steps)
        return super().flaw(trace, shape)


def updates(trace: Trace) -> int:
    return sum(a != b for a, b in pairwise(value_of(row["w"]) for row in trace))
