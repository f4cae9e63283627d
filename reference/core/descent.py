"""Gradient methods: the step size, the three stopping rules and divergence."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from pydantic import Field

from .algorithm import Problem, Row, Shape, Trace
from .formula import Value, Vector, either, total, value_of
from .learner import ExampleOrder, Learner, LearnerParameters
from .linear import BIAS_LAST, SUMS
from .mistakes import NO_STOPPING_RULE
from .settings import Number, StepSize
from .text import Text

_ROUND_STEP_SIZES = [Fraction(digit, 10**power) for power in range(1, 9) for digit in (5, 2, 1)]

EACH_EPOCH = Text("Return the weights after each epoch.", "Zwróć wagi po każdej epoce.")
EACH_EXAMPLE = Text(
    "Return the weights after each example, through all epochs.",
    "Zwróć wagi po każdym przykładzie, ze wszystkich epok.",
)

_RULES = {
    "stop_error": Text(
        "Stop after the first epoch that leaves the loss {loss} at `stop_error` or below.",
        "Zakończ po pierwszej epoce, po której strata {loss} wynosi najwyżej `stop_error`.",
    ),
    "stop_drop": Text(
        "Stop after the first epoch that lowers the loss {loss} by less than `stop_drop`.",
        "Zakończ po pierwszej epoce, która zmniejsza stratę {loss} o mniej niż `stop_drop`.",
    ),
}


class StoppingParameters(LearnerParameters):
    stop_error: Number | None = Field(default=None, description="Stop after an epoch whose loss is at most this.")
    stop_drop: Number | None = Field(default=None, description="Stop after an epoch that lowers the loss by less.")


class DescentParameters(StoppingParameters):
    beta: StepSize = Field(default=Fraction(1, 10), description="The step size.")


class StochasticParameters(ExampleOrder, DescentParameters):
    steps: int | None = Field(default=None, ge=1, description="Stop after this many steps, even inside an epoch.")


class Descent(Learner):
    conventions: Sequence[Text] = (BIAS_LAST, SUMS)
    drawn_by = ("range", "separable", "steps", "diverge")

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if rules := [text for name, text in _RULES.items() if getattr(self.p, name) is not None]:
            loss = "E = ½ Σ (f − h)²" if self.target == "number" else "−LL"
            self.conventions = (*self.conventions, *(text.fill(loss=loss) for text in rules))
            self.mistakes = (*self.mistakes, NO_STOPPING_RULE)

    def beta(self) -> Value:
        return self.p.beta

    def loss(self, row: Row) -> Value:
        return self.squared_loss(row["w"]) if self.target == "number" else self.log_loss(row["w"])

    def errors(self, predictions: Vector) -> list[Value]:
        return [self.error(y, h) for (_, y), h in zip(self.examples(), predictions)]

    def summed(self, errors: Sequence[Value]) -> Vector:
        """Σ error·a, the direction in which the loss falls fastest."""
        return Vector(total(e * self.direction(a) for e, (a, _) in zip(errors, self.examples())))

    def batch_change(self, errors: Sequence[Value]) -> Vector:
        """β Σ error·a. Some multiply each term by β before they add up."""
        beta = self.beta()
        return either(beta * self.summed(errors), lambda: self.summed([beta * e for e in errors]))

    def finished(self, past: Trace) -> bool:
        return super().finished(past) or self.stopping_rule(past) is not None

    def stopping_rule(self, past: Trace) -> Text | None:
        small_error, small_drop = value_of(self.p.stop_error), value_of(self.p.stop_drop)
        if (small_error is None and small_drop is None) or not self.epoch_ended(past):
            return None
        loss = self.loss(past[-1])
        if small_error is not None and loss <= small_error:
            return Text("Stopped: the loss is small enough.", "Stop: strata jest dostatecznie mała.")
        before = past[max(0, len(past) - 1 - self.epoch_length())]
        if small_drop is not None and self.loss(before) - loss < small_drop:
            return Text("Stopped: the loss fell by too little.", "Stop: strata zmalała zbyt mało.")
        return None

    def _losses(self, trace: Trace) -> list[Value]:
        """At the start, and after each of the last two epochs."""
        steps = {0, max(0, len(trace) - 1 - self.epoch_length()), len(trace) - 1}
        return [self.loss(trace[step]) for step in sorted(steps)]

    def _diverges(self, losses: Sequence[Value]) -> bool:
        # From example to example, the loss goes up and down even when all is well.
        return bool(losses[-1] > max(losses[:-1]) and (self.batch or losses[-1] > 10 * losses[0]))

    def remarks(self, trace: Trace) -> list[Text]:
        losses = self._losses(trace)
        remarks = [rule] if (rule := self.stopping_rule(trace)) else []
        if self._diverges(losses):
            text = Text(
                "The run diverges: the loss grew from {first} to {last}, because the steps overshoot "
                "the minimum. Choose a smaller step size.",
                "Algorytm jest rozbieżny: strata wzrosła z {first} do {last}, bo kroki przeskakują "
                "minimum. Wybierz mniejszy rozmiar kroku.",
            )
            remarks.append(text.fill(first=float(losses[0]), last=float(losses[-1])))
        return remarks

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        problem = super().draw(rng, shape, fixed)
        if "beta" in cls.Parameters.model_fields:
            problem = problem.having(beta=cls.draw_step_size(rng, shape))
        if shape.for_code and (rules := [name for name in _RULES if name in fixed]):
            return cls._stopping_early(problem, rules, rng, fixed)
        return problem

    @classmethod
    def draw_step_size(cls, rng: Random, shape: Shape) -> Fraction:
        # From the shape and not from the data, so that a whole class gets one step size.
        low, high = shape.range
        square = (low * low + low * high + high * high + high - low) / 3
        curvature = (shape.attributes * square + 1) * (shape.examples / 1.5 if cls.batch else 1)
        limit = (1.2 if cls.target == "number" else 4.8) / curvature * (5 if shape.diverge else 1)
        beta = next((b for b in _ROUND_STEP_SIZES if b <= limit), _ROUND_STEP_SIZES[-1])
        return beta * Fraction(rng.randint(3, 10), 10) if shape.for_code else beta

    @classmethod
    def _stopping_early(cls, problem: Problem, rules: Sequence[str], rng: Random, fixed: Mapping[str, Any]) -> Problem:
        """A test case in which one of the rules ends the run an epoch before the cap, or more."""
        parameters = dict(cls.Parameters()) | dict(fixed) | dict(problem.parameters) | dict.fromkeys(_RULES)
        model = cls(Problem(problem.attributes, problem.target, parameters).having(epochs=3, steps=None))
        _, first, second, third = [float(model.loss(row)) for row in model.run()[:: model.epoch_length()]]
        between = {"stop_error": (second + third) / 2, "stop_drop": (first - third) / 2}
        firing = rng.choice(rules)
        bounds = {name: Fraction(f"{between[name] / (1 if name == firing else 1000):.4g}") for name in rules}
        return problem.having(epochs=rng.randint(4, 5), **bounds)

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if value_of(trace[1]["w"]) == value_of(trace[0]["w"]):
            return Text("the first step changes the weights", "pierwszy krok zmienia wagi")
        losses = [self.loss(row) for row in trace] if self.batch else self._losses(trace)
        falls = all(after < before for before, after in pairwise(losses))
        if shape.diverge and not self._diverges(losses):
            return Text("the run diverges", "algorytm jest rozbieżny")
        if not shape.diverge and not falls:
            return Text("the loss falls (try a smaller beta)", "strata maleje (spróbuj mniejszego beta)")
        if not shape.for_code and len(trace) - 1 != (shape.steps or self.length()):
            return Text(
                "all variants have the number of steps that `steps` says",
                "wszystkie warianty mają tyle kroków, ile podaje `steps`",
            )
        return super().flaw(trace, shape)

    def extreme(self) -> Problem | None:
        return self.problem.having(w0=[1000 * w for w in self.p.w0]) if self.target == "binary" else None
