"""Stochastic gradient ascent on the log-likelihood."""

from .core import Quantity, Row, Text, Trace
from .core import mistakes as common
from .core.descent import EACH_EXAMPLE, Descent, StochasticParameters
from .core.linear import BIAS_LAST, PROBABILITY, SIGMOID_RULE, WEIGHTS


class LogisticSGD(Descent):
    id = "logistic-sgd"
    position = 11
    title = Text(
        "Logistic regression: stochastic gradient ascent", "Regresja logistyczna: stochastyczny wzrost gradientu"
    )
    task = Text(
        "Run stochastic gradient ascent. One step is one example: compute $g$ and $\\pi$, "
        "then give the weights after the update.",
        "Wykonaj stochastyczny wzrost gradientu. Jeden krok to jeden przykład: oblicz $g$ i $\\pi$, "
        "a potem podaj wagi po aktualizacji.",
    )
    code_task = EACH_EXAMPLE
    formulas = (SIGMOID_RULE, r"\mathbf{w} := \mathbf{w} + \beta \, (c(x) - \pi(x)) \, \mathbf{a}(x)")
    conventions = (BIAS_LAST,)
    Parameters = StochasticParameters
    target = "binary"
    batch = False
    quantities = (Quantity("g"), PROBABILITY, WEIGHTS)
    mistakes = (*common.GRADIENT, *common.INCREMENTAL, *common.LOGISTIC)

    def step(self, row: Row, past: Trace) -> None:
        a, c = self.example(past)
        g = row.put("g", self.combine(self.predicting(past), a))
        p = row.put("p", self.probability(g))
        row.put("w", self.move(past[-1]["w"], self.beta() * self.error(c, p) * self.direction(a)))


ALGORITHM = LogisticSGD
