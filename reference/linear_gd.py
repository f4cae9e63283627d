"""Batch gradient descent for linear regression."""

from .core import Quantity, Row, Text, Trace, Value, Vector, dot, sqrt
from .core import mistakes as common
from .core.descent import EACH_EPOCH, Descent, DescentParameters
from .core.linear import LINEAR_RULE, WEIGHTS


class LinearGD(Descent):
    id = "linear-gd"
    position = 2
    title = Text("Gradient descent", "Spadek gradientu")
    task = Text(
        "Run batch gradient descent. One step is one epoch: predict every example with the same weights, "
        "then give the weights after the update.",
        "Wykonaj spadek gradientu w trybie wsadowym. Jeden krok to jedna epoka: oblicz predykcje dla "
        "wszystkich przykładów przy tych samych wagach, a potem podaj wagi po aktualizacji.",
    )
    code_task = EACH_EPOCH
    formulas = (
        LINEAR_RULE,
        r"\mathbf{w} := \mathbf{w} + \beta \sum_{x \in T} (f(x) - h(x)) \, \mathbf{a}(x)",
    )
    Parameters = DescentParameters
    quantities = (Quantity("h"), WEIGHTS)
    mistakes = (*common.GRADIENT, *common.BATCH)

    def step(self, row: Row, past: Trace) -> None:
        w = past[-1]["w"]
        h = row.put("h", Vector(self.combine(w, a) for a, _ in self.examples()))
        row.put("w", self.move(w, self.batch_change(self.errors(h))))

    def remarks(self, trace: Trace) -> list[Text]:
        remarks = super().remarks(trace)
        if self.p.beta >= (limit := 2 / self._curvature()):
            text = Text(
                "On this data, batch descent converges only for β < {limit}.",
                "Dla tych danych spadek wsadowy jest zbieżny tylko przy β < {limit}.",
            )
            remarks.append(text.fill(limit=limit))
        return remarks

    def _curvature(self) -> float:
        """The largest eigenvalue of AᵀA, by repeated multiplication."""
        A = [[float(x) for x in a] for a, _ in self.examples()]
        AtA = [[dot(u, v) for v in zip(*A)] for u in zip(*A)]
        v: Value = Vector(1 + sqrt(i + 2.0) for i in range(len(AtA)))
        for _ in range(200):
            v = Vector(dot(line, v) for line in AtA) / sqrt(dot(v, v))
        return float(sqrt(dot(v, v)))


ALGORITHM = LinearGD
