"""AdaGrad: each weight's step shrinks with the squares of all its gradients so far."""

from .core import Mistake, Quantity, Row, Text, Trace, Vector
from .core.adaptive import GRADIENT, GRADIENT_RULE, MISTAKES, Adaptive, AdaptiveParameters
from .core.linear import WEIGHTS


class AdaGrad(Adaptive):
    id = "adagrad"
    position = 16
    title = Text("AdaGrad", "AdaGrad")
    task = Text(
        "Run AdaGrad from $\\mathbf{s} = 0$. One step is one epoch: compute the gradient and the sums of "
        "squares $\\mathbf{s}$, then give the weights after the update.",
        "Wykonaj algorytm AdaGrad, zaczynając od $\\mathbf{s} = 0$. Jeden krok to jedna epoka: oblicz gradient "
        "i sumy kwadratów $\\mathbf{s}$, a potem podaj wagi po aktualizacji.",
    )
    formulas = (
        GRADIENT_RULE,
        r"\mathbf{s} := \mathbf{s} + (\nabla E)^2, \quad "
        r"\mathbf{w} := \mathbf{w} - \beta \, \frac{\nabla E}{\sqrt{\mathbf{s}} + \varepsilon}",
    )
    Parameters = AdaptiveParameters
    quantities = (GRADIENT, Quantity("s"), WEIGHTS)

    def start(self) -> Row:
        return Row(super().start(), s=Vector([0] * len(self.p.w0)))

    def step(self, row: Row, past: Trace) -> None:
        w = past[-1]["w"]
        gradient = row.put("grad", self.gradient(w))
        squares = row.put("s", self.accumulated(past[-1]["s"], gradient**2))
        self.descend(row, w, gradient, squares)

    def accumulated(self, earlier: Vector, latest: Vector) -> Vector:
        return earlier + latest

    mistakes = (
        Mistake(
            "no-accumulation",
            Text(
                "You used only the latest gradient's square. Add it to the sum from the step before.",
                "Używasz tylko kwadratu ostatniego gradientu. Dodaj go do sumy z poprzedniego kroku.",
            ),
            accumulated=lambda m, right, earlier, latest: latest,
        ),
        *MISTAKES,
    )


ALGORITHM = AdaGrad
