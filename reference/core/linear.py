"""What all linear models share: a(x) with its trailing 1, and w·a(x)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, ClassVar

from pydantic import AliasChoices, Field

from .algorithm import Algorithm, Problem, Quantity, Shape, Trace
from .formula import Value, Vector, at_least, dot, ln, sigmoid, total, value_of
from .settings import Number, Settings
from .text import Text, Unusable

WEIGHTS = Quantity(
    "w", required=True, aliases=("weight", "waga", "theta", "θ"), last_aliases=("b", "bias", "wyraz wolny")
)
PROBABILITY = Quantity("p", "π", aliases=("pi",))

BIAS_LAST = Text(
    "Append a 1 to each example's attributes: the bias is the **last** weight.",
    "Do atrybutów każdego przykładu dopisz 1: wyraz wolny jest **ostatnią** wagą.",
)
SUMS = Text("Gradients are sums, not means.", "Gradienty są sumami, a nie średnimi.")
TIES = Text("$g = 0$ counts as class 1.", "Dla $g = 0$ przyjmujemy klasę 1.")
THRESHOLD_RULE = r"g(x) = \mathbf{w} \cdot \mathbf{a}(x), \quad h(x) = 1 \Leftrightarrow g(x) \geq 0"
SIGMOID_RULE = r"g(x) = \mathbf{w} \cdot \mathbf{a}(x), \quad \pi(x) = \frac{1}{1 + e^{-g(x)}}"
LINEAR_RULE = r"h(x) = \mathbf{w} \cdot \mathbf{a}(x)"


class GivenWeights(Settings):
    w: list[Number] | None = Field(
        default=None, description="The model's weights, bias last.", validation_alias=AliasChoices("w", "w0")
    )


class Linear(Algorithm):
    """Its small methods are the formulas that mistakes swap."""

    conventions: Sequence[Text] = (BIAS_LAST,)
    drawn_by: ClassVar[Collection[str]] = ("range", "separable")
    weights_key: ClassVar[str] = "w"

    def extended(self, x: Vector) -> Vector:
        return Vector([*x, 1])

    def examples(self) -> list[tuple[Vector, Value]]:
        """a(x) and the target, for each example of the training set."""
        return [(self.extended(x), y) for x, y in zip(self.X, self.y)]

    def combine(self, w: Vector, a: Vector) -> Value:
        return dot(w, a)

    def classify(self, g: Value) -> Value:
        return at_least(g, 0)

    def probability(self, g: Value) -> Value:
        return sigmoid(g)

    def error(self, wanted: Value, predicted: Value) -> Value:
        return wanted - predicted

    def direction(self, a: Vector) -> Vector:
        return a

    def squared_loss(self, w: Vector) -> Value:
        weights = value_of(w)
        return total((value_of(f) - dot(weights, value_of(a))) ** 2 for a, f in self.examples()) / 2

    def log_loss(self, w: Vector) -> Value:
        """−LL, in a form that stays finite however sure the model is."""
        weights = value_of(w)
        return -total(ln(sigmoid((2 * c - 1) * dot(weights, value_of(a)))) for a, c in self.examples())

    @classmethod
    def shape_for(cls, fixed: Mapping[str, Any]) -> Shape:
        weights = fixed.get(cls.weights_key)
        return replace(cls.shape, attributes=max(1, len(weights) - 1)) if weights else cls.shape

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        X = shape.points(rng)
        hidden = [rng.randint(-2, 2) for _ in range(shape.attributes + 1)]
        scores = [dot(hidden, [*x, 1]) for x in X]
        if cls.target == "number":
            y = [g + rng.randint(-2, 2) for g in scores]
        elif shape.separable:
            split = sorted(scores)[len(X) // 2]
            y = [int(g >= split) for g in scores]
        else:
            y = [rng.randint(0, 1) for _ in X]
        if cls.weights_key not in cls.Parameters.model_fields:
            return Problem(X, y, {})
        return Problem(X, y, {cls.weights_key: cls.draw_weights(rng, shape)})

    @classmethod
    def draw_weights(cls, rng: Random, shape: Shape) -> list[Fraction]:
        return [Fraction(rng.choice([-2, -1, 1, 2]), 2) for _ in range(shape.attributes + 1)]

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        if cls.weights_key in problem.parameters:
            check_weights(problem, problem.parameters[cls.weights_key], cls.weights_key)
        return problem

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if self.target == "binary" and len(set(self.y)) < 2:
            return Text("both classes occur", "występują obie klasy")
        return None


def check_weights(problem: Problem, weights: Sequence[Value] | None, *key: str | int) -> None:
    needed = len(problem.attributes[0]) + 1
    if weights is None or len(weights) != needed:
        text = Text(
            "Give {needed} weights here, not {found}: one for each attribute, then the bias. "
            "Inside [ ], write decimals with a point, since a comma separates numbers.",
            "Podaj tu wagi w liczbie {needed}, a nie {found}: po jednej dla atrybutu i wyraz wolny. "
            "Wewnątrz [ ] pisz ułamki z kropką, bo przecinek rozdziela liczby.",
        )
        raise Unusable(text.fill(needed=needed, found=len(weights or ())), "parameters", *key)
