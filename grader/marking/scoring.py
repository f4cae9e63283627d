"""The share of a hand exercise's points that its redone steps earn."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from reference.core import Iterative, value_of

from ..problems.task import Task
from .replay import Redone, written_value


def share(task: Task, marked: Sequence[Redone], partial: Mapping[int, Fraction], ended: bool) -> Fraction:
    """`partial` is the credit of steps that follow a named mistake; `ended`, that the student's run is over."""
    if ended and all(redone.passed or redone.verdict is None for redone in marked):
        return Fraction(any(redone.passed for redone in marked))
    earnest, filled_in = _is_earnest(task, marked), _is_filled_in(task, marked)
    earned = possible = left_out = Fraction(0)
    for redone in marked:
        # An optional step that was left out stands or falls with the next one.
        left_out += Fraction(task.model.worth(redone.step))
        if redone.verdict is None:
            continue
        idle = _is_idle(task, redone)
        if filled_in:
            credit = Fraction(redone.verdict == "correct" and idle is False)
        elif redone.passed and (earnest or not idle or redone.verdict == "correct"):
            credit = Fraction(1)
        else:
            credit = partial.get(redone.step, Fraction(0))
        earned, possible, left_out = earned + credit * left_out, possible + left_out, Fraction(0)

    reached = marked[-1].step if marked else task.given
    unwritten = left_out + sum(Fraction(task.model.worth(step)) for step in missing_steps(task, reached, False))
    if not ended:
        return earned / (possible + unwritten) if earned else earned
    # A slip that ends the run early costs one step of the run as it should have been.
    spared = max(0, task.length - reached) if task.open_ended else 0
    return (earned + spared * (earnest and not filled_in)) / (possible + spared)


def missing_steps(task: Task, reached: int, required_only: bool = True) -> list[int]:
    """The steps that are still due from a table that stops after step `reached`."""
    steps = range(reached + 1, max(task.length, reached + 1) + 1)
    due = [step for step in steps if any(task.is_required(column.quantity) for column in task.columns(step))]
    return due if required_only else list(range(reached + 1, max(due, default=0) + 1))


def _is_idle(task: Task, redone: Redone) -> bool | None:
    """Whether the rule leaves the weights as they were. None where there are no weights to copy down."""
    if not isinstance(task.model, Iterative):
        return None
    name = task.model.returns[0]
    cells = [cell for cell in redone.cells if cell.column.quantity.name == name]
    unit = Fraction(1, 10**task.exercise.spec.decimals)
    return all(abs(cell.computed.value - value_of(cell.column.of(redone.past[-1]))) < unit for cell in cells)


def _is_earnest(task: Task, marked: Sequence[Redone]) -> bool:
    """Copying a row down gets a step without an update right. Those count only beside real updates."""
    updates = sum(redone.passed and not _is_idle(task, redone) for redone in marked)
    failed = [redone for redone in marked if redone.verdict and not redone.passed]
    return len(failed) <= updates or _is_one_slip(task, marked)


def _is_one_slip(task: Task, marked: Sequence[Redone]) -> bool:
    failed = [redone for redone in marked if redone.verdict and not redone.passed]
    if len(failed) != 1 or len(failed[0].wrong) != 1 or not isinstance(task.model, Iterative):
        return False
    before = failed[0].past[-1]
    state = [cell for cell in failed[0].cells if cell.column.quantity.name in before and cell.column.quantity.required]
    return len(marked) > 1 and (
        failed[0].wrong[0] not in state or any(written_value(c) != value_of(c.column.of(before)) for c in state)
    )


def _is_filled_in(task: Task, marked: Sequence[Redone]) -> bool:
    """Whether the table is one value, or one row, repeated. What it gets right, it gets right by luck."""
    rows = [{c.column.key: written_value(c) for c in redone.cells if written_value(c) is not None} for redone in marked]
    rows = [row for row in rows if row]
    values = [value for row in rows for value in row.values()]
    repeated = len(rows) > 1 and all(row == rows[0] for row in rows)
    return (repeated or (len(values) > 1 and len(set(values)) == 1)) and not _is_one_slip(task, marked)
