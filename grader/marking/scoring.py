"""The share of a hand exercise's points that its redone steps earn.

Some steps can be got right by copying: a perceptron's step without an update, or the inverse of a made-up
identity matrix. When they are only carried, they count only in a table that shows real work.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from reference.core import Iterative, value_of
from reference.core.algorithm import flat

from ..problems.task import Task
from .replay import Judged, Redone, written_value
from .result import FAULTS


def missing_steps(task: Task, reached: int) -> list[int]:
    """The required steps that are still due from a table that stops after step `reached`."""
    steps = range(reached + 1, max(task.length, reached + 1) + 1)
    return [step for step in steps if any(task.is_required(column.quantity) for column in task.columns(step))]


def is_one_value(marked: Sequence[Redone]) -> bool:
    """A table of zeros, say. What it gets right, it gets right by luck."""
    values = [value for redone in marked for value in _written(redone)]
    return len(values) > 1 and len(set(values)) == 1


def share(task: Task, marked: Sequence[Redone], named: Mapping[int, Fraction], unwritten: Sequence[int]) -> Fraction:
    """`named` is the credit of the steps that a known mistake explains."""
    failed = [redone for redone in marked if redone.verdict in FAULTS]
    if not failed and not unwritten:
        return Fraction(any(redone.passed for redone in marked))
    if is_one_value(marked) and (len(marked) > 1 or failed):
        return Fraction(0)
    reached = marked[-1].step if marked else task.given
    spared = max(0, task.length - reached) if task.open_ended and not unwritten else 0
    one_slip = _is_one_slip(task, marked, failed)
    rows = [values for redone in marked if (values := _written(redone))]
    repeated = len(rows) > 1 and all(row == rows[0] for row in rows) and not one_slip
    earnest = not repeated and (one_slip or len(failed) <= sum(r.passed and not _is_copied(task, r) for r in marked))
    if spared:  # A jump to weights that were found some other way ends a run early too.
        earnest &= all(len(r.wrong) <= 1 or r.step in named or _left_unchanged(r) for r in failed)

    def credit(redone: Redone) -> Fraction:
        if repeated:
            return Fraction(
                redone.verdict == "correct" and isinstance(task.model, Iterative) and not _is_copied(task, redone)
            )
        counts = redone.verdict == "correct" or (redone.passed and (earnest or not _is_copied(task, redone)))
        return Fraction(1) if counts else named.get(redone.step, Fraction(0))

    earned = possible = weight = Fraction(0)
    for redone in marked:
        # An optional step that was left out stands or falls with the next one.
        weight += Fraction(task.model.worth(redone.step))
        if redone.verdict:
            earned, possible, weight = earned + credit(redone) * weight, possible + weight, Fraction(0)
    if unwritten:
        possible += weight + sum(Fraction(task.model.worth(step)) for step in range(reached + 1, unwritten[-1] + 1))
    # A slip that ends the run early costs one step of the run as it should have been.
    return (earned + spared * earnest) / (possible + spared)


def _written(redone: Redone) -> list[Fraction]:
    return [value for cell in redone.cells if (value := written_value(cell)) is not None]


def _state(redone: Redone) -> list[Judged]:
    return [c for c in redone.cells if c.column.quantity.required and c.column.quantity.name in redone.past[-1]]


def _left_unchanged(redone: Redone) -> bool:
    return all(written_value(cell) == value_of(cell.column.of(redone.past[-1])) for cell in _state(redone))


def _is_copied(task: Task, redone: Redone) -> bool:
    """Whether this step's values needed no arithmetic."""
    if not isinstance(task.model, Iterative):
        values = _written(redone)
        return not any(values) or any(values == flat(row.values()) for row in redone.past)
    unit = Fraction(1, 10**task.exercise.spec.decimals)
    return all(abs(cell.computed.value - value_of(cell.column.of(redone.past[-1]))) < unit for cell in _state(redone))


def _is_one_slip(task: Task, marked: Sequence[Redone], failed: Sequence[Redone]) -> bool:
    if not isinstance(task.model, Iterative) or len(marked) < 2 or [len(redone.wrong) for redone in failed] != [1]:
        return False
    return failed[0].wrong[0] not in _state(failed[0]) or not _left_unchanged(failed[0])
