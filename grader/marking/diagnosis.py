"""Naming the mistake behind a hand computation, by replaying the table as that mistake would fill it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reference.core import Algorithm, Iterative, Row, Value, Vector

from ..answers import Answer
from ..problems.task import Task, columns_for
from ..problems.variants import BROKEN_REPLAY, hand_mistakes
from .explanations import Explanation, distinct, pairs
from .replay import Redone, Replay, Track
from .rounding import Allowance


@dataclass(frozen=True)
class Fit:
    explanation: Explanation
    steps: dict[int, Redone]
    """The student's steps that the mistaken algorithm gives."""
    slips: int
    """How many wrong steps it leaves unexplained."""
    gap: float


class Diagnosis:
    def __init__(self, task: Task, answer: Answer, allowance: Allowance, marked: Sequence[Redone]) -> None:
        self.task, self.answer, self.allowance = task, answer, allowance
        self.wrong = [redone for redone in marked if redone.wrong]
        self.failed = {redone.step for redone in marked if redone.verdict and not redone.passed}

    def consistent(self) -> list[Fit]:
        """The best mistakes that run through the whole table: alone if one will do, else two together."""
        mistakes = hand_mistakes(self.task.model)
        fits = self._fits((m,) for m in (*mistakes, *self.task.model.slips()))
        if not any(fit.slips == 0 for fit in fits) and self.wrong:
            both = [fit for fit in self._fits(filter(self._roughly_fits, pairs(mistakes))) if fit.slips == 0]
            # Among so many pairs, one may match a single step by chance.
            fits = [fit for fit in both if len(self.wrong) > 1 or fit.gap < 0.6] or fits
        if not fits:
            return []
        best = min(fits, key=lambda fit: (fit.slips, fit.gap))
        fits = [fit for fit in fits if fit.slips == best.slips and fit.gap <= best.gap + 1]
        kept = distinct(fit.explanation for fit in fits)
        return [fit for fit in fits if fit.explanation in kept]

    def one_off(self) -> list[Fit]:
        """The mistakes that give the first wrong step exactly, though the rest of the table is free of them."""
        first, fits = self.wrong[0], []
        if len(first.wrong) == 1 or len(self.wrong) > 2:
            return []
        for mistake in (*hand_mistakes(self.task.model), *self.task.model.slips()):
            try:
                replay = Replay(self.task, self.answer, self.allowance)
                redone, _ = replay.redo(self.task.symbolic.mistaken(mistake), Track(first.past))
            except BROKEN_REPLAY:
                continue
            if redone.passed and all(cell.gap < 1 for cell in redone.cells) and mistake.kind != "slip":
                fits.append(Fit((mistake,), {first.step: redone}, 0, 0))
        return fits

    def _fits(self, explanations: Iterable[Explanation]) -> list[Fit]:
        fits = []
        for explanation in explanations:
            model = self.task.symbolic.mistaken(*explanation)
            # A student either goes on from the given steps, or redoes them in their own way.
            for leading in (self.task.symbolic, model)[: 1 + bool(self.task.given)]:
                try:
                    if fit := self._fit(explanation, model, leading):
                        fits.append(fit)
                except BROKEN_REPLAY:
                    continue
        return fits

    def _fit(self, explanation: Explanation, model: Algorithm, leading: Algorithm) -> Fit | None:
        own_steps = self._own_steps(model)
        answer = {step: self.answer[own] for step, own in own_steps.items() if own in self.answer}
        replay = Replay(self.task, answer if own_steps else self.answer, self.allowance)
        passed: dict[int, Redone] = {}
        slips = 0
        for redone in replay.steps(model, leading):
            slips += bool(redone.wrong)
            if slips > (len(self.wrong) > 2):
                return None
            if redone.passed:
                passed[own_steps.get(redone.step, redone.step)] = redone
        explained = self.failed & passed.keys()
        stops_early = not self.wrong and replay.ended(model) and "finished" in explanation[0].swaps
        if not stops_early and (len(explained) <= slips or len(self.wrong) - len(explained) > slips):
            return None
        gap = max((cell.gap for redone in passed.values() for cell in redone.cells), default=0)
        if len(explained) == 1 and gap >= 1 and len(passed) > 1:
            return None
        return Fit(explanation, passed, slips, gap)

    def _own_steps(self, model: Algorithm) -> dict[int, int]:
        """Where a mistake makes the matrices smaller: the student's step for each of its steps."""
        if isinstance(model, Iterative) or model.length() == self.task.length:
            return {}
        rows = defaultdict(list)
        for step, row in enumerate(self.task.trace[1:], 1):
            rows[tuple(row)].append(step)
        return {step: rows[tuple(row)].pop(0) for step, row in enumerate(model.run()[1:], 1)}

    def _roughly_fits(self, explanation: Explanation) -> bool:
        """A quick look in floats, which spares most pairs the exact replay."""
        model = self.task.in_floats.mistaken(*explanation)
        leaders = (self.task.in_floats, model)[: 1 + bool(self.task.given)]
        return any(all(self._rough_steps(model, leading)) for leading in leaders)

    def _rough_steps(self, model: Algorithm, leading: Algorithm) -> Iterator[bool]:
        past = [(leading if self.task.given else model).start()]
        try:
            while len(past) <= max(self.answer) and not model.finished(past):
                given = len(past) <= self.task.given
                row = _RoughRow(self, {} if given else self.answer.get(len(past), {}))
                (leading if given else model).step(row, past)
                past.append(row)
                yield row.close
        except BROKEN_REPLAY:
            yield False


class _RoughRow(Row):
    def __init__(self, diagnosis: Diagnosis, written: dict[str, Value]) -> None:
        self.quantities = {quantity.name: quantity for quantity in diagnosis.task.model.quantities}
        self.margin = 30 * float(diagnosis.allowance.unit)
        self.written = written
        self.close = True

    def put(self, name: str, value: Value) -> Value:
        items = list(value) if isinstance(value, Vector) else [value]
        for index, column in enumerate(columns_for(self.quantities[name], value)):
            if (cell := self.written.get(column.key)) and cell.value is not None:
                self.close &= abs(float(cell.value) - items[index]) <= self.margin + abs(items[index]) / 10
                items[index] = float(cell.value)
        self[name] = Vector(items) if isinstance(value, Vector) else items[0]
        return self[name]
