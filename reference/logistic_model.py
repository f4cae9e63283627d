"""A logistic model's probabilities and its log-likelihood."""

import math
from collections.abc import Sequence

from .core import Mistake, Problem, Quantity, Row, Shape, Text, Trace, Unusable, Value, Vector, dot, ln, total, value_of
from .core import mistakes as common
from .core.linear import SIGMOID_RULE, GivenWeights, Linear


class LogisticModel(Linear):
    id = "logistic-model"
    position = 9
    title = Text("Logistic model", "Model logistyczny")
    task = Text(
        "For each example compute $g$ and the probability $\\pi$ of class 1; its logit should give $g$ back. "
        "Then compute the log-likelihood.",
        "Dla każdego przykładu oblicz $g$ i prawdopodobieństwo $\\pi$ klasy 1; jego logit powinien dać z powrotem "
        "$g$. Następnie oblicz logarytm wiarygodności.",
    )
    code_task = Text(
        "Return two things: the probabilities of class 1 and the log-likelihood.",
        "Zwróć dwa wyniki: prawdopodobieństwa klasy 1 i logarytm wiarygodności.",
    )
    formulas = (
        SIGMOID_RULE + r", \quad \text{logit}(\pi) = \ln \frac{\pi}{1 - \pi}",
        r"\text{LL} = \sum_{x \in T} c(x) \ln \pi(x) + (1 - c(x)) \ln(1 - \pi(x))",
    )
    Parameters = GivenWeights
    target = "binary"
    quantities = (
        Quantity("g"),
        Quantity("p", "π", required=True, aliases=("pi",)),
        Quantity("logit"),
        Quantity("LL", required=True),
    )
    returns = ("p", "LL")

    def length(self) -> int:
        return len(self.X) + 1

    def step(self, row: Row, past: Trace) -> None:
        if len(past) <= len(self.X):
            g = row.put("g", self.combine(Vector(self.p.w), self.extended(self.X[len(past) - 1])))
            p = row.put("p", self.probability(g))
            row.put("logit", self.logit(p))
        else:
            terms = [self.log(earlier["p"] if c else 1 - earlier["p"]) for c, earlier in zip(self.y, past[1:])]
            row.put("LL", self.likelihood(terms))

    def log(self, p: Value) -> Value:
        return ln(p)

    def logit(self, p: Value) -> Value:
        return self.log(p / (1 - p))

    def likelihood(self, terms: list[Value]) -> Value:
        return total(terms)

    def boundary(self, row: Row) -> Sequence[Value]:
        return list(value_of(Vector(self.p.w)))

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        w = super().prepared(problem).parameters["w"]
        if any(abs(dot(w, [*x, 1])) > 20 for x in problem.attributes):
            text = Text(
                "With |g| above 20, π cannot be told from 0 or 1. Use smaller weights.",
                "Gdy |g| przekracza 20, π nie da się odróżnić od 0 lub 1. Użyj mniejszych wag.",
            )
            raise Unusable(text, "parameters", "w")
        return problem

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if not shape.for_code and any(abs(row.get("g", 0)) > 3 for row in trace):
            return Text("no π rounds to 0 or 1", "żadne π nie zaokrągla się do 0 ani 1")
        return super().flaw(trace, shape)

    mistakes = (
        Mistake(
            "log10",
            Text("You used log₁₀. Use the natural logarithm, ln.", "Używasz log₁₀. Użyj logarytmu naturalnego, ln."),
            log=lambda m, right, p: right(p) / math.log(10),
        ),
        Mistake(
            "negated-likelihood",
            Text(
                "You gave the cross-entropy, −LL. The log-likelihood itself is never positive.",
                "Podano entropię krzyżową, czyli −LL. Sam logarytm wiarygodności nigdy nie jest dodatni.",
            ),
            "convention",
            likelihood=lambda m, right, terms: -right(terms),
        ),
        common.MEAN_GRADIENT.swapping(likelihood=lambda m, right, terms: right(terms) / len(terms)),
        common.SIGMOID_SIGN,
        *common.BIAS,
    )


ALGORITHM = LogisticModel
