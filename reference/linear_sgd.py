"""Stochastic gradient descent for linear regression."""

from .core import Quantity, Row, Text, Trace
from .core import mistakes as common
from .core.descent import EACH_EXAMPLE, Descent, StochasticParameters
from .core.linear import BIAS_LAST, LINEAR_RULE, WEIGHTS


class LinearSGD(Descent):
    id = "linear-sgd"
    position = 3
    title = Text("Stochastic gradient descent", "Stochastyczny spadek gradientu")
    task = Text(
        "Run stochastic gradient descent. One step is one example: compute its prediction $h$, "
        "then give the weights after the update.",
        "Wykonaj stochastyczny spadek gradientu. Jeden krok to jeden przykład: oblicz dla niego "
        "predykcję $h$, a potem podaj wagi po aktualizacji.",
    )
    code_task = EACH_EXAMPLE
    formulas = (LINEAR_RULE, r"\mathbf{w} := \mathbf{w} + \beta \, (f(x) - h(x)) \, \mathbf{a}(x)")
    conventions = (BIAS_LAST,)
    Parameters = StochasticParameters
    batch = False
    quantities = (Quantity("h"), WEIGHTS)
    mistakes = (*common.GRADIENT, *common.INCREMENTAL)

    def step(self, row: Row, past: Trace) -> None:
        a, f = self.example(past)
        h = row.put("h", self.combine(self.predicting(past), a))
        row.put("w", self.move(past[-1]["w"], self.beta() * self.error(f, h) * self.direction(a)))


ALGORITHM = LinearSGD
