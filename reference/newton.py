"""Newton's method for logistic regression."""

from fractions import Fraction
from random import Random

from .core import Mistake, Quantity, Row, Shape, Text, Trace, Value, Vector, dot, inverse, noted, total
from .core import mistakes as common
from .core.descent import EACH_EPOCH, Descent, StoppingParameters
from .core.linear import PROBABILITY, SIGMOID_RULE, WEIGHTS
from .core.matrices import determinant


class Newton(Descent):
    id = "newton"
    position = 15
    title = Text("Logistic regression: Newton's method", "Regresja logistyczna: metoda Newtona")
    task = Text(
        "Run Newton's method. One step is one epoch: compute every $\\pi$, the gradient and the matrix $H$ "
        "(row by row), then give the weights after the update.",
        "Wykonaj metodę Newtona. Jeden krok to jedna epoka: oblicz wszystkie $\\pi$, gradient i macierz $H$ "
        "(wierszami), a potem podaj wagi po aktualizacji.",
    )
    code_task = EACH_EPOCH
    formulas = (
        SIGMOID_RULE + r", \quad \nabla \text{LL} = \sum_{x \in T} (c(x) - \pi(x)) \, \mathbf{a}(x)",
        r"H = \sum_{x \in T} \pi(x) (1 - \pi(x)) \, \mathbf{a}(x) \mathbf{a}(x)^T, \quad "
        r"\mathbf{w} := \mathbf{w} + H^{-1} \nabla \text{LL}",
    )
    Parameters = StoppingParameters
    target = "binary"
    shape = Shape(attributes=1, steps=2, separable=False)
    quantities = (PROBABILITY, Quantity("grad", "∇LL", aliases=("gradient",)), Quantity("H"), WEIGHTS)

    def step(self, row: Row, past: Trace) -> None:
        w, A = past[-1]["w"], [a for a, _ in self.examples()]
        p = row.put("p", Vector(self.probability(noted(self.combine(w, a))) for a in A))
        gradient = row.put("grad", self.summed(self.errors(p)))
        spread, size = [noted(self.variance(x)) for x in p], len(w)
        H = row.put(
            "H", Vector(total(s * (a[i] * a[j]) for s, a in zip(spread, A)) for i in range(size) for j in range(size))
        )
        rows = self.inverted([H[i * size : (i + 1) * size] for i in range(size)])
        row.put("w", self.move(w, Vector(dot(line, gradient) for line in rows)))

    def variance(self, p: Value) -> Value:
        return p * (1 - p)

    def inverted(self, H: list[Vector]) -> list[Vector]:
        return inverse(H)

    @classmethod
    def draw_weights(cls, rng: Random, shape: Shape) -> list[Fraction]:
        # From far away, Newton's method overshoots.
        return [Fraction(rng.choice([-2, -1, 1, 2]), 10 if shape.for_code else 4) for _ in range(shape.attributes + 1)]

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        size = len(self.p.w0)
        matrices = ([row["H"][i * size : (i + 1) * size] for i in range(size)] for row in trace[1:])
        if not shape.for_code and any(determinant(H) < 1 for H in matrices):
            return Text("H is far from singular", "macierz H jest daleka od osobliwej")
        return super().flaw(trace, shape)

    mistakes = (
        Mistake(
            "hessian-not-inverted",
            Text(
                "You multiplied the gradient by H. Multiply it by H⁻¹.",
                "Mnożysz gradient przez H. Pomnóż go przez H⁻¹.",
            ),
            inverted=lambda m, right, H: H,
        ),
        Mistake(
            "unweighted-hessian",
            Text(
                "Your H is AᵀA. Weight each example's term by π(1 − π).",
                "Twoja macierz H to AᵀA. Składnik każdego przykładu pomnóż przez π(1 − π).",
            ),
            variance=lambda m, right, p: 1,
        ),
        common.WRONG_SIGN,
        common.MEAN_GRADIENT,
        common.SIGMOID_SIGN,
        *common.LEARNING,
    )


ALGORITHM = Newton
