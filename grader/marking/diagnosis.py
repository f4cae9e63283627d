"""Naming the mistake behind a hand computation, by replaying the table as that mistake would fill it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from reference.core import Algorithm, Iterative, Row, Value, Vector

from ..answers import Answer
from ..problems.task import Task
from ..problems.variants import BROKEN_REPLAY, hand_mistakes
from .explanations import Explanation, ids, pairs
from .replay import Redone, Replay, Track
from .rounding import Allowance

_ROUGH_UNITS = 15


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
        self._after_given = Replay(task, answer, allowance).after_given(task.symbolic)
        self._floats = {
            step: {key: float(cell.value) for key, cell in row.items() if cell.value is not None}
            for step, row in answer.items()
            if step > task.given
        }
        self._given_in_floats = next(islice(task.in_floats.steps(), task.given - 1, None)) if task.given else []
        self.failed = {redone.step for redone in marked if redone.verdict and not redone.passed}

    def consistent(self) -> list[Fit]:
        """The best mistakes that run through the whole table: alone if one will do, else two together."""
        mistakes = hand_mistakes(self.task.model)
        fits = self._fits(((m,) for m in (*mistakes, *self.task.model.slips())), int(len(self.wrong) > 2))
        if not any(fit.slips == 0 for fit in fits) and sum(len(redone.wrong) for redone in self.wrong) > 1:
            both = self._fits(pairs(mistakes), 0)
            # Among so many pairs, one may match a single step by chance.
            fits = [fit for fit in both if len(self.wrong) > 1 or fit.gap < 0.6] or fits
        if not fits:
            return []
        best = min(fits, key=lambda fit: (fit.slips, fit.gap))
        good = (fit for fit in fits if fit.slips == best.slips and fit.gap <= best.gap + 1)
        return list({frozenset(ids([fit.explanation])): fit for fit in good}.values())

    def one_off(self) -> list[Fit]:
        """The mistakes that give the first wrong step exactly, though the rest of the table is free of them."""
        first, fits = self.wrong[0], []
        if len(first.wrong) == 1 or len(self.wrong) > 2:
            return []
        for mistake in hand_mistakes(self.task.model):
            try:
                replay = Replay(self.task, self.answer, self.allowance)
                redone, _ = replay.redo(self.task.symbolic.mistaken(mistake), Track(first.past))
            except BROKEN_REPLAY:
                continue
            if redone.passed and all(cell.gap < 1 for cell in redone.cells):
                fits.append(Fit((mistake,), {first.step: redone}, 0, 0))
        return fits

    def _fits(self, explanations: Iterable[Explanation], most_slips: int) -> list[Fit]:
        fits = []
        # A student either goes on from the given steps, or redoes them in their own way.
        for explanation, goes_on in product(explanations, (True, False) if self.task.given else (False,)):
            with suppress(*BROKEN_REPLAY):
                if self._roughly_fits(explanation, goes_on, most_slips):
                    fits.append(self._fit(explanation, self._after_given if goes_on else None, most_slips))
        return [fit for fit in fits if fit]

    def _fit(self, explanation: Explanation, given: Track | None, most_slips: int) -> Fit | None:
        model = self.task.symbolic.mistaken(*explanation)
        own_steps = self._own_steps(model)
        answer = {step: self.answer[own] for step, own in own_steps.items() if own in self.answer}
        replay = Replay(self.task, answer if own_steps else self.answer, self.allowance)
        passed: dict[int, Redone] = {}
        slips = 0
        for redone in replay.steps(model, given):
            slips += bool(redone.wrong)
            if slips > most_slips:
                return None
            if redone.passed:
                passed[own_steps.get(redone.step, redone.step)] = redone
        explained = self.failed & passed.keys()
        stops_early = not self.failed and max(self.answer) in passed and replay.ended(model)
        if not stops_early and (len(explained) <= slips or len(self.wrong) - len(explained) > slips):
            return None
        gap = max((cell.gap for redone in passed.values() for cell in redone.cells), default=0)
        one_cell = sum(len(redone.wrong) for redone in self.wrong) == 1
        if len(explained) == 1 and (gap >= 1 or (one_cell and explanation[0].kind == "slip")):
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

    def _roughly_fits(self, explanation: Explanation, goes_on: bool, most_slips: int) -> bool:
        """A quick look in floats, which spares most candidates the exact replay."""
        if self.allowance.tolerance or (len(explanation) == 1 and not isinstance(self.task.model, Iterative)):
            return True
        model = self.task.in_floats.mistaken(*explanation)
        past, far = list(self._given_in_floats) if goes_on else [model.start()], 0
        while len(past) <= max(self._floats) and not model.finished(past):
            model.step(row := _RoughRow(self.task, self._floats.get(len(past), {})), past)
            past.append(row)
            # A miscopied value spoils the next step too.
            if (far := far + row.far) > 2 * most_slips:
                return False
        return True


class _RoughRow(Row):
    def __init__(self, task: Task, written: dict[str, float]) -> None:
        self.task, self.written = task, written
        self.far = False

    def put(self, name: str, value: Value) -> Value:
        items = list(value) if isinstance(value, Vector) else [value]
        margin = _ROUGH_UNITS / 10**self.task.exercise.spec.decimals
        for index, column in enumerate(self.task.columns_for(name, value)):
            written = self.written.get(column.key, items[index])
            self.far |= abs(written - items[index]) > margin + abs(written) / 20
            items[index] = written
        self[name] = Vector(items) if isinstance(value, Vector) else items[0]
        return self[name]
