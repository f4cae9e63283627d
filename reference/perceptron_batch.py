"""The perceptron, one epoch at a time."""

from .core import Quantity, Row, Text, Trace, Vector, total, when
from .core import mistakes as common
from .core.correction import MISTAKES, Correction, CorrectionParameters
from .core.linear import THRESHOLD_RULE, WEIGHTS


class BatchPerceptron(Correction):
    id = "perceptron-batch"
    position = 8
    title = Text("Batch perceptron", "Perceptron w trybie wsadowym")
    task = Text(
        "Run the batch perceptron. One step is one epoch: compute $g$ for every example with the same weights, "
        "then give the weights after the update.",
        "Wykonaj algorytm perceptronu w trybie wsadowym. Jeden krok to jedna epoka: oblicz $g$ dla wszystkich "
        "przykładów przy tych samych wagach, a potem podaj wagi po aktualizacji.",
    )
    code_task = Text(
        "Return the weights after each epoch, or after each update only.",
        "Zwróć wagi po każdej epoce albo tylko po każdej aktualizacji.",
    )
    formulas = (
        THRESHOLD_RULE,
        r"\mathbf{w} := \mathbf{w} + \sum_{h(x) \neq c(x)} c_{-}(x) \, \mathbf{a}(x), \quad c_{-}(x) = 2c(x) - 1",
    )
    Parameters = CorrectionParameters
    usual_updates = (3, 3)
    quantities = (Quantity("g"), WEIGHTS)
    mistakes = (*MISTAKES, common.MEAN_GRADIENT)

    def step(self, row: Row, past: Trace) -> None:
        w, examples = past[-1]["w"], self.examples()
        scores = row.put("g", Vector(self.combine(w, a) for a, _ in examples))
        wrong = [self.misclassified(g, self.classify(g), c) for g, (_, c) in zip(scores, examples)]
        row["errors"] = total(wrong)
        nothing = Vector([0] * len(w))
        changes = [when(bad, self.sign(c) * self.direction(a), nothing) for bad, (a, c) in zip(wrong, examples)]
        row.put("w", self.move(w, total(changes)))


ALGORITHM = BatchPerceptron
