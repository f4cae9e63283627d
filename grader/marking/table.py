"""A replayed table, laid out for feedback."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import groupby

from reference.core import Row, Trace, Vector

from ..problems.task import Task
from ..text import Maths, apart, msg
from .replay import Judged, Redone, written_value
from .result import FAULTS, Cell, Step, Working
from .working import line


def _places(task: Task, cell: Judged) -> int:
    written, due = written_value(cell), cell.computed.value
    return task.places if written is None or due is None else apart(written, due, task.places)


def _cell(task: Task, judged: Judged) -> Cell:
    column, text, due = judged.column, judged.written.text if judged.written else "", judged.computed.value
    is_number = written_value(judged) is not None and not column.quantity.options
    written = Maths(text.replace(",", ".").replace("-", "−")) if is_number else text
    is_defined = due == due and not (column.quantity.free and column.index is not None)
    expected = column.shown(due, _places(task, judged)) if judged.verdict in FAULTS and is_defined else None
    return Cell(column.key, column.label, judged.verdict, written, expected)


def steps(task: Task, marked: Sequence[Redone], unwritten: Sequence[int]) -> tuple[Step, ...]:
    def blank(step: int) -> tuple[Cell, ...]:
        return tuple(
            Cell(c.key, c.label, "missing" if task.is_required(c.quantity) else None) for c in task.columns(step)
        )

    caption = task.caption
    return (
        *(
            Step(r.step, r.verdict, caption(r.step), tuple(_cell(task, c) for c in r.cells))
            for r in marked
            if r.verdict
        ),
        *(Step(step, "missing", caption(step), blank(step)) for step in unwritten),
    )


def _lines(task: Task, redone: Redone, faulty: Sequence[Judged]) -> tuple[Maths, ...]:
    """The faulty cells, after the unwritten values that they rest on."""
    keys = {cell.column.key for cell in faulty}
    last = max((i for i, cell in enumerate(redone.cells) if cell.column.key in keys), default=-1)
    shown = [cell for cell in redone.cells[: last + 1] if cell.column.key in keys or not cell.written]
    return tuple(line(c.column, c.computed, _places(task, c)) for c in shown if c.computed.value is not None)


def by_the_rule(task: Task, marked: Sequence[Redone]) -> tuple[Working, ...]:
    first = next((redone for redone in marked if redone.verdict in FAULTS), None)
    if first is None or first.objection:
        return ()
    lines = _lines(task, first, [cell for cell in first.cells if cell.verdict in FAULTS])
    return (Working(msg("Step {step} by the rule, with your numbers", step=first.step), lines),)


def as_mistaken(task: Task, first: Redone, mistaken: Mapping[int, Redone]) -> tuple[Working, ...]:
    lines = _lines(task, mistaken[first.step], first.wrong) if first.step in mistaken else ()
    return (Working(msg("What you seem to have computed"), lines),) if lines else ()


def own_trace(task: Task, marked: Sequence[Redone]) -> Trace:
    """The given steps, then the vectors that the student wrote, up to the first gap."""
    rows = list(task.trace[: task.given + 1])
    for redone in marked:
        cells = [cell for cell in redone.cells if cell.column.quantity.required and cell.column.index is not None]
        if any(written_value(cell) is None for cell in cells):
            break
        vectors = groupby(cells, lambda cell: cell.column.quantity.name)
        rows.append(Row({name: Vector(map(written_value, items)) for name, items in vectors}))
    return rows


def fingerprint(marked: Sequence[Redone]) -> str:
    values = [[written_value(c) for c in redone.cells if c.column.quantity.required] for redone in marked]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
