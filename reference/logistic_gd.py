"""Batch gradient ascent on the log-likelihood."""

from .core import Quantity, Row, Text, Trace, Vector
from .core import mistakes as common
from .core.descent import EACH_EPOCH, Descent, DescentParameters
from .core.linear import PROBABILITY, SIGMOID_RULE, WEIGHTS


class LogisticGD(Descent):
    id = "logistic-gd"
    position = 10
    title = Text("Logistic regression: gradient ascent", "Regresja logistyczna: wzrost gradientu")
    task = Text(
        "Run batch gradient ascent. One step is one epoch: compute $\\pi$ for every example with the same "
        "weights, then give the weights after the update.",
        "Wykonaj wzrost gradientu w trybie wsadowym. Jeden krok to jedna epoka: oblicz $\\pi$ dla wszystkich "
        "przykładów przy tych samych wagach, a potem podaj wagi po aktualizacji.",
    )
    code_task = EACH_EPOCH
    formulas = (
        SIGMOID_RULE,
        r"\mathbf{w} := \mathbf{w} + \beta \sum_{x \in T} (c(x) - \pi(x)) \, \mathbf{a}(x)",
    )
    Parameters = DescentParameters
    target = "binary"
    quantities = (Quantity("g"), PROBABILITY, WEIGHTS)
    mistakes = (*common.GRADIENT, *common.BATCH, *common.LOGISTIC)

    def step(self, row: Row, past: Trace) -> None:
        w = past[-1]["w"]
        scores = row.put("g", Vector(self.combine(w, a) for a, _ in self.examples()))
        p = row.put("p", Vector(self.probability(g) for g in scores))
        row.put("w", self.move(w, self.batch_change(self.errors(p))))


ALGORITHM = LogisticGD
