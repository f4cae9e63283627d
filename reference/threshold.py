"""Linear threshold classification, and distances from the decision boundary."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any

from .core import (
    Mistake,
    Problem,
    Quantity,
    Row,
    Shape,
    Text,
    Trace,
    Unusable,
    Value,
    Vector,
    differ,
    sqrt,
    total,
    value_of,
    when,
)
from .core import mistakes as common
from .core.linear import BIAS_LAST, THRESHOLD_RULE, TIES, GivenWeights, Linear


class Threshold(Linear):
    id = "threshold"
    position = 5
    title = Text("Linear threshold classification", "Klasyfikacja liniowo-progowa")
    task = Text(
        "For each example compute $g$, the class $h$ and the signed distance $\\delta$ from the boundary "
        "$g = 0$. The distance $d$ of a misclassified example is $-c_{-} \\delta$; for the others write 0.",
        "Dla każdego przykładu oblicz $g$, klasę $h$ i odległość ze znakiem $\\delta$ od granicy decyzyjnej "
        "$g = 0$. Odległość $d$ przykładu źle sklasyfikowanego to $-c_{-} \\delta$; dla pozostałych wpisz 0.",
    )
    code_task = Text(
        "Return two arrays: the predicted classes and the signed distances.",
        "Zwróć dwie tablice: przewidziane klasy i odległości ze znakiem.",
    )
    formulas = (
        THRESHOLD_RULE,
        r"\delta(x) = \frac{g(x)}{\sqrt{w_1^2 + \ldots + w_n^2}}, \quad c_{-}(x) = 2c(x) - 1",
    )
    conventions = (BIAS_LAST, TIES)
    Parameters = GivenWeights
    target = "binary"
    shape = Shape(examples=5, separable=False)
    quantities = (
        Quantity("g", required=True),
        Quantity("h", required=True),
        Quantity("delta", "δ", required=True),
        Quantity("d"),
    )
    returns = ("h", "delta")

    def step(self, row: Row, past: Trace) -> None:
        w, (a, c) = Vector(self.p.w), self.examples()[len(past) - 1]
        g = row.put("g", self.combine(w, a))
        h = row.put("h", self.classify(g))
        delta = row.put("delta", g / self.root(total(self.normal(w) ** 2)))
        row.put("d", when(differ(h, c), -(2 * c - 1) * delta, 0))

    def normal(self, w: Vector) -> Value:
        return w[:-1]

    def root(self, squares: Value) -> Value:
        return sqrt(squares)

    def boundary(self, row: Row) -> Sequence[Value]:
        return list(value_of(Vector(self.p.w)))

    def arguments(self) -> dict[str, Any]:
        return {"X": self.problem.attributes, "w": self.p.w}

    @classmethod
    def draw_weights(cls, rng: Random, shape: Shape) -> list[Fraction]:
        return [Fraction(rng.choice([-3, -2, -1, 1, 2, 3])) for _ in range(shape.attributes + 1)]

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        if not any(super().prepared(problem).parameters["w"][:-1]):
            text = Text(
                "With all attribute weights zero there is no boundary. Change one of them.",
                "Gdy wagi wszystkich atrybutów są zerowe, nie ma granicy decyzyjnej. Zmień jedną z nich.",
            )
            raise Unusable(text, "parameters", "w")
        return problem

    mistakes = (
        Mistake(
            "bias-in-norm",
            Text(
                "You included the bias in the norm. Only w₁…wₙ belong under the root.",
                "Wyraz wolny trafił do normy. Pod pierwiastkiem stoją tylko w₁…wₙ.",
            ),
            normal=lambda m, right, w: w,
        ),
        Mistake(
            "no-square-root",
            Text(
                "You divided by the sum of squares. The norm is its square root.",
                "Dzielisz przez sumę kwadratów. Norma to pierwiastek z tej sumy.",
            ),
            root=lambda m, right, squares: squares,
        ),
        common.STRICT_THRESHOLD,
        *common.BIAS,
    )


ALGORITHM = Threshold
