"""Marking a hand computation."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, islice

from reference.core import Row, Trace, Vector

from ..answers import Answer, read_file
from ..problems.task import Task
from ..specs.exercise import TOO_FEW_PLACES
from ..text import Maths, Refusal, Words, apart, counted, msg
from . import explanations
from .diagnosis import Diagnosis, Fit
from .pictures import picture
from .replay import Judged, Redone, Replay, written_value
from .result import Cell, Place, Result, Status, Step, Working, outcome
from .rounding import Allowance
from .scoring import missing_steps, share
from .slips import is_coarse, pen_slip
from .working import line

_FAULTS = ("wrong", "missing", "unreadable")
_MOST_ALTERNATIVES = 120
_MOST_MISSING_ROWS = 200


def mark_file(task: Task, name: str, data: bytes) -> Result:
    try:
        answer = read_file(task, name, data)
    except Refusal as refusal:
        return outcome(task.exercise, "unreadable", notes=(refusal.words,))
    return mark_table(task, answer)


def mark_table(task: Task, answer: Answer, diagnose: bool = True) -> Result:
    """Without `diagnose`, the verdicts are the same, but no mistake is named or credited."""
    if max(answer, default=0) <= task.given:
        return outcome(task.exercise, "missing", notes=(msg("The table is empty."),))
    best = _Marking(task, answer)
    for problem in islice(task.model.alternatives(), _MOST_ALTERNATIVES):
        if best.wrong:
            best = min(best, _Marking(Task(task.exercise, problem), answer), key=lambda marking: marking.wrong_cells)
    return best.result(diagnose)


class _Marking:
    def __init__(self, task: Task, answer: Answer) -> None:
        self.task, self.answer, self.decimals = task, answer, task.exercise.spec.decimals
        self.allowance = Allowance(self.decimals, task.exercise.spec.tolerance)
        # A stray large number in the step column must not start a run of that length.
        answer = {step: row for step, row in answer.items() if step <= task.length + 10 * _MOST_MISSING_ROWS}
        self.replay = Replay(task, answer, self.allowance, task.trace)
        self.marked = list(self.replay.steps(task.symbolic))
        self.reached = self.marked[-1].step if self.marked else task.given
        self.unwritten = [] if self.replay.ended(task.symbolic) else missing_steps(task, self.reached)
        self.wrong = [redone for redone in self.marked if redone.wrong]
        self.wrong_cells = sum(len(redone.wrong) for redone in self.wrong)

    def result(self, diagnose: bool) -> Result:
        task, exercise = self.task, self.task.exercise
        steps = (
            *(self._step(redone) for redone in self.marked if redone.verdict),
            *(self._unwritten(step) for step in self.unwritten[:_MOST_MISSING_ROWS]),
        )
        faulty = ((s.step, c) for s in steps for c in s.cells if c.verdict in _FAULTS)
        first = next((Place(step, cell.key, cell.label) for step, cell in faulty), None)
        unreadable = [c.written.problem for r in self.marked for c in r.cells if c.written and c.written.problem]
        status: Status = "correct" if first is None else "unreadable" if unreadable and not self.wrong else "incorrect"
        notes: list[Words] = [*unreadable[:5]]
        if self.reached < self.replay.last_written:
            notes.append(msg("The run ends at step {step}, so the rows after it are not marked.", step=self.reached))
        if self.unwritten:
            notes.append(msg("The table stops at step {step}, before the run is over.", step=self.reached))

        coarse = self._coarse_steps()
        partial = dict.fromkeys(coarse, exercise.credit(TOO_FEW_PLACES))
        details = Result("", "", status, 0, 0)
        if coarse:
            notes.append(
                counted(
                    "Some values are rounded too far. Give at least {n} decimal place.",
                    "Some values are rounded too far. Give at least {n} decimal places.",
                    self.decimals,
                )
            )
        if first and diagnose and (len(coarse) < len(self.wrong) or (self.unwritten and not coarse)):
            details, credited = self._explained(details)
            partial = credited | partial
        return outcome(
            exercise,
            status,
            share(task, self.marked, partial, not self.unwritten),
            first_error=first,
            steps=steps,
            notes=tuple(notes),
            mistakes=(*details.mistakes, *[TOO_FEW_PLACES] * bool(coarse)),
            hints=details.hints,
            working=(*self._working(), *details.working),
            picture=picture(task.in_floats, self._own_trace(), task.trace),
            fingerprint=self._fingerprint(),
        )

    def _coarse_steps(self) -> list[int]:
        if self.allowance.tolerance:
            return []
        places = max((c.written.places or 0 for r in self.marked for c in r.cells if c.written), default=0)
        return [r.step for r in self.wrong if all(is_coarse(cell, self.decimals, places) for cell in r.wrong)]

    def _explained(self, details: Result) -> tuple[Result, dict[int, Fraction]]:
        if self.wrong and self.wrong[0].objection:
            return replace(details, hints=(self.wrong[0].objection,)), {}
        diagnosis = Diagnosis(self.task, self.answer, self.allowance, self.marked)
        consistent = diagnosis.consistent()
        if not self.wrong and not consistent:
            return details, {}
        fits = consistent or diagnosis.one_off()
        found = [fit.explanation for fit in fits]
        credit = explanations.credit(self.task.exercise, found) if consistent else Fraction(0)
        if self.wrong and len(self.wrong[0].wrong) == 1 and len(self.wrong) <= (1 if found else 2):
            found += [(slip,) for slip in [pen_slip(self.wrong[0].wrong[0], self.decimals)] if slip]
        explained = replace(
            details,
            mistakes=explanations.ids(found),
            hints=explanations.hints(found),
            working=self._mistaken_working(fits[0]) if fits and self.wrong else (),
        )
        return explained, {step: credit for fit in consistent for step in fit.steps}

    def _places(self, cell: Judged) -> int:
        written, due = written_value(cell), cell.computed.value
        return self.task.places if written is None or due is None else apart(written, due, self.task.places)

    def _step(self, redone: Redone) -> Step:
        def cell(judged: Judged) -> Cell:
            column, text = judged.column, judged.written.text if judged.written else ""
            is_number = written_value(judged) is not None and not column.quantity.options
            due = judged.verdict in _FAULTS and judged.computed.value == judged.computed.value
            expected = column.shown(judged.computed.value, self._places(judged)) if due else None
            written = Maths(text.replace(",", ".").replace("-", "−")) if is_number else text
            return Cell(column.key, column.label, judged.verdict, written, expected)

        assert redone.verdict
        return Step(redone.step, redone.verdict, self.task.model.caption(redone.step), tuple(map(cell, redone.cells)))

    def _unwritten(self, step: int) -> Step:
        cells = (Cell(c.key, c.label, "missing" if self.task.is_required(c.quantity) else None) for c in self.task.columns(step))
        return Step(step, "missing", self.task.model.caption(step), tuple(cells))

    def _lines(self, redone: Redone, wrong: Sequence[Judged]) -> tuple[Maths, ...]:
        """The wrong cells, after the unwritten values that they rest on."""
        keys = {cell.column.key for cell in wrong}
        last = max((i for i, cell in enumerate(redone.cells) if cell.column.key in keys), default=-1)
        shown = [c for c in redone.cells[: last + 1] if c.column.key in keys or not c.written]
        return tuple(line(c.column, c.computed, self._places(c)) for c in shown if c.computed.value is not None)

    def _working(self) -> tuple[Working, ...]:
        first = next((redone for redone in self.marked if redone.verdict and not redone.passed), None)
        if first is None or first.objection:
            return ()
        lines = self._lines(first, [cell for cell in first.cells if cell.verdict in _FAULTS])
        return (Working(msg("Step {step} by the rule, with your numbers", step=first.step), lines),)

    def _mistaken_working(self, fit: Fit) -> tuple[Working, ...]:
        first = self.wrong[0]
        lines = self._lines(fit.steps[first.step], first.wrong) if first.step in fit.steps else ()
        return (Working(msg("What you seem to have computed"), lines),) if lines else ()

    def _own_trace(self) -> Trace:
        """The given steps, then the vectors that the student wrote, up to the first gap."""
        rows = list(self.task.trace[: self.task.given + 1])
        for redone in self.marked:
            cells = [cell for cell in redone.cells if cell.column.quantity.required and cell.column.index is not None]
            if any(written_value(cell) is None for cell in cells):
                break
            vectors = groupby(cells, lambda cell: cell.column.quantity.name)
            rows.append(Row({name: Vector(map(written_value, items)) for name, items in vectors}))
        return rows

    def _fingerprint(self) -> str:
        values = [(step, key, cell.value) for step, row in self.answer.items() for key, cell in sorted(row.items())]
        return hashlib.sha256(repr(sorted(v for v in values if v[0] > self.task.given)).encode()).hexdigest()[:16]
