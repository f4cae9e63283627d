"""Gradient methods that give each weight a step size of its own, here for linear regression."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import ClassVar

from pydantic import Field

from . import mistakes
from .algorithm import Mistake, Quantity, Row, Shape, Trace
from .descent import EACH_EPOCH, Descent, DescentParameters
from .formula import Value, Vector, sqrt
from .learner import Learner
from .settings import StepSize
from .text import Text

GRADIENT = Quantity("grad", "∇E", aliases=("gradient", "g"))
GRADIENT_RULE = r"\nabla E = -\sum_{x \in T} (f(x) - \mathbf{w} \cdot \mathbf{a}(x)) \, \mathbf{a}(x)"
MISTAKES = (
    Mistake(
        "no-square-root",
        Text(
            "You divided by the squares themselves. Take their root first.",
            "Dzielisz przez same kwadraty. Najpierw wyciągnij pierwiastek.",
        ),
        root=lambda m, right, squares: squares,
    ),
    mistakes.WRONG_SIGN,
    mistakes.MISSING_BETA,
    *mistakes.LEARNING,
)


class AdaptiveParameters(DescentParameters):
    eps: StepSize = Field(default=Fraction(1, 10**8), description="Added to the root, so as never to divide by zero.")


class Adaptive(Descent):
    code_task = EACH_EPOCH
    labels: ClassVar[Mapping[str, Text | str]] = {**Learner.labels, "eps": "ε", "rho1": "ρ₁", "rho2": "ρ₂"}
    conventions: Sequence[Text] = (
        *Descent.conventions,
        Text(
            "Squares, roots and quotients are taken weight by weight.",
            "Kwadraty, pierwiastki i ilorazy liczymy osobno dla każdej wagi.",
        ),
    )

    def gradient(self, w: Vector) -> Vector:
        return -self.summed(self.errors(Vector(self.combine(w, a) for a, _ in self.examples())))

    def root(self, squares: Vector) -> Value:
        return sqrt(squares)

    def descend(self, row: Row, w: Vector, direction: Vector, squares: Vector) -> None:
        row.put("w", self.move(w, -(self.beta() * direction / (self.root(squares) + self.p.eps))))

    @classmethod
    def draw_step_size(cls, rng: Random, shape: Shape) -> Fraction:
        # A step is about β long whatever the data's scale, so β need not be small.
        return Fraction(rng.randint(1, 5) if shape.for_code else 5, 10)

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        # Near zero, dividing by the root would magnify any rounding.
        if any(abs(x) < 1 for x in trace[1]["grad"]):
            return Text(
                "no part of the first gradient is near 0", "żadna składowa pierwszego gradientu nie jest bliska 0"
            )
        return super().flaw(trace, shape)
