"""Adam: running means of the gradient and of its square, corrected for their start at zero."""

from fractions import Fraction

from pydantic import Field

from .core import Mistake, Quantity, Row, Text, Trace, Value, Vector
from .core.adaptive import GRADIENT, GRADIENT_RULE, MISTAKES, Adaptive, AdaptiveParameters
from .core.linear import WEIGHTS
from .core.settings import StepSize


class AdamParameters(AdaptiveParameters):
    rho1: StepSize = Field(default=Fraction(9, 10), description="The decay of the gradient's mean.")
    rho2: StepSize = Field(default=Fraction(999, 1000), description="The decay of the mean of its square.")


class Adam(Adaptive):
    id = "adam"
    position = 17
    title = Text("Adam", "Adam")
    task = Text(
        "Run Adam from $\\mathbf{m} = \\mathbf{v} = 0$. Step $t$ is one epoch: compute the gradient, "
        "$\\mathbf{m}$ and $\\mathbf{v}$, then give the weights after the update.",
        "Wykonaj algorytm Adam, zaczynając od $\\mathbf{m} = \\mathbf{v} = 0$. Krok $t$ to jedna epoka: oblicz "
        "gradient, $\\mathbf{m}$ i $\\mathbf{v}$, a potem podaj wagi po aktualizacji.",
    )
    formulas = (
        GRADIENT_RULE,
        r"\mathbf{m} := \rho_1 \mathbf{m} + (1 - \rho_1) \nabla E, \quad "
        r"\mathbf{v} := \rho_2 \mathbf{v} + (1 - \rho_2) (\nabla E)^2",
        r"\mathbf{w} := \mathbf{w} - \beta \, \frac{\mathbf{m} / (1 - \rho_1^t)}"
        r"{\sqrt{\mathbf{v} / (1 - \rho_2^t)} + \varepsilon}",
    )
    Parameters = AdamParameters
    quantities = (GRADIENT, Quantity("m"), Quantity("v"), WEIGHTS)

    def start(self) -> Row:
        zeros = Vector([0] * len(self.p.w0))
        return Row(super().start(), m=zeros, v=zeros)

    def step(self, row: Row, past: Trace) -> None:
        t, w, rho1, rho2 = len(past), past[-1]["w"], self.p.rho1, self.p.rho2
        gradient = row.put("grad", self.gradient(w))
        m = row.put("m", rho1 * past[-1]["m"] + (1 - rho1) * gradient)
        v = row.put("v", rho2 * past[-1]["v"] + (1 - rho2) * gradient**2)
        self.descend(row, w, self.corrected(m, rho1, t), self.corrected(v, rho2, t))

    def corrected(self, mean: Vector, decay: Value, t: int) -> Value:
        return mean / (1 - decay**t)

    mistakes = (
        Mistake(
            "no-bias-correction",
            Text(
                "You left out the bias correction. Divide m by 1 − ρ₁ᵗ and v by 1 − ρ₂ᵗ before the update.",
                "Brakuje korekty obciążenia. Przed aktualizacją podziel m przez 1 − ρ₁ᵗ, a v przez 1 − ρ₂ᵗ.",
            ),
            corrected=lambda m, right, mean, decay, t: mean,
        ),
        Mistake(
            "stuck-step-count",
            Text(
                "Your bias correction keeps t = 1. Raise ρ to the number of the step.",
                "W korekcie obciążenia stale jest t = 1. Podnieś ρ do potęgi równej numerowi kroku.",
            ),
            corrected=lambda m, right, mean, decay, t: right(mean, decay, 1),
        ),
        *MISTAKES,
    )


ALGORITHM = Adam
