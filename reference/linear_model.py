"""A linear model's predictions, its loss and the gradient of the loss."""

from .core import Mistake, Quantity, Row, Text, Trace, Value, Vector, total
from .core import mistakes as common
from .core.linear import BIAS_LAST, LINEAR_RULE, SUMS, GivenWeights, Linear


class LinearModel(Linear):
    id = "linear-model"
    position = 1
    title = Text("Linear model", "Model liniowy")
    task = Text(
        "Compute the prediction $h$ for each example, then the loss $E$ and its gradient.",
        "Oblicz predykcję $h$ dla każdego przykładu, a następnie stratę $E$ i jej gradient.",
    )
    code_task = Text(
        "Return three things: the predictions, the loss and its gradient.",
        "Zwróć trzy wyniki: predykcje, stratę i jej gradient.",
    )
    formulas = (
        LINEAR_RULE,
        r"E = \frac{1}{2} \sum_{x \in T} (f(x) - h(x))^2, \quad "
        r"\nabla E = -\sum_{x \in T} (f(x) - h(x)) \, \mathbf{a}(x)",
    )
    conventions = (BIAS_LAST, SUMS)
    Parameters = GivenWeights
    quantities = (
        Quantity("h", required=True),
        Quantity("E", required=True, aliases=("loss", "strata")),
        Quantity("grad", "∇E", required=True, aliases=("gradient",)),
    )
    returns = ("h", "E", "grad")

    def length(self) -> int:
        return len(self.X) + 2

    def step(self, row: Row, past: Trace) -> None:
        step, examples = len(past), self.examples()
        if step <= len(examples):
            row.put("h", self.combine(Vector(self.p.w), examples[step - 1][0]))
            return
        errors = [self.error(f, earlier["h"]) for (_, f), earlier in zip(examples, past[1:])]
        if step == len(examples) + 1:
            row.put("E", self.halved(self.summed([e**2 for e in errors])))
        else:
            row.put("grad", -self.summed([e * self.direction(a) for e, (a, _) in zip(errors, examples)]))

    def summed(self, terms: list[Value]) -> Value:
        return total(terms)

    def halved(self, squares: Value) -> Value:
        return squares / 2

    mistakes = (
        Mistake(
            "half-lost",
            Text("You left out the ½ in the loss.", "W funkcji straty brakuje czynnika ½."),
            halved=lambda m, right, squares: squares,
        ),
        Mistake(
            "wrong-sign",
            Text(
                "Your gradient has the opposite sign. It points uphill: −Σ (f − h)·a.",
                "Gradient ma przeciwny znak. Wskazuje on kierunek wzrostu straty: −Σ (f − h)·a.",
            ),
            error=lambda m, right, f, h: right(h, f),
        ),
        common.MEAN_GRADIENT.swapping(summed=lambda m, right, terms: right(terms) / len(terms)),
        common.MISSING_ATTRIBUTE,
        *common.BIAS,
    )


ALGORITHM = LinearModel
