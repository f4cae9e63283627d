"""The perceptron, one example at a time."""

from .core import Mistake, Problem, Quantity, Row, Text, Trace, Unusable, value_of, when
from .core import mistakes as common
from .core.correction import MISTAKES, Correction, CorrectionParameters
from .core.learner import ExampleOrder
from .core.linear import THRESHOLD_RULE, WEIGHTS


class PerceptronParameters(ExampleOrder, CorrectionParameters):
    pass


class Perceptron(Correction):
    id = "perceptron"
    position = 7
    title = Text("Perceptron", "Prosty perceptron")
    task = Text(
        "Run the perceptron. One step is one example: compute $g$ and $h$, then give the weights after it, "
        "changed or not.",
        "Wykonaj algorytm prostego perceptronu. Jeden krok to jeden przykład: oblicz $g$ i $h$, a potem podaj "
        "wagi po tym kroku, także gdy się nie zmieniły.",
    )
    code_task = Text(
        "Return the weights after each example, or after each update only.",
        "Zwróć wagi po każdym przykładzie albo tylko po każdej aktualizacji.",
    )
    formulas = (
        THRESHOLD_RULE,
        r"h(x) \neq c(x) \; \Rightarrow \; \mathbf{w} := \mathbf{w} + c_{-}(x) \, \mathbf{a}(x), "
        r"\quad c_{-}(x) = 2c(x) - 1",
    )
    Parameters = PerceptronParameters
    batch = False
    quantities = (Quantity("g"), Quantity("h", minus_one_is_zero=True), WEIGHTS)

    def step(self, row: Row, past: Trace) -> None:
        w, (a, c) = past[-1]["w"], self.example(past)
        g = row.put("g", self.combine(self.predicting(past), a))
        h = row.put("h", self.classify(g))
        row["errors"] = wrong = self.misclassified(g, h, c)
        row.put("w", when(wrong, self.move(w, self.sign(c) * self.direction(a)), w))

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        if problem.parameters["order"] == "any":
            text = Text("The perceptron needs a stated order.", "Perceptron wymaga ustalonej kolejności.")
            raise Unusable(text, "parameters", "order")
        return super().prepared(problem)

    mistakes = (
        *MISTAKES,
        *common.INCREMENTAL,
        Mistake(
            "early-stop",
            Text(
                "You stopped at the first correctly classified example. "
                "Stop only after a whole epoch without an update.",
                "Obliczenia kończą się na pierwszym poprawnie sklasyfikowanym przykładzie. Zakończ dopiero "
                "po całej epoce bez aktualizacji.",
            ),
            finished=lambda m, right, past: right(past) or not value_of(past[-1].get("errors", 1)),
        ),
    )


ALGORITHM = Perceptron
