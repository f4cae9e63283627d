"""The one exercise, with its numbers, that a command or a notebook means."""

from dataclasses import dataclass
from pathlib import Path

from ..files.tables import folded
from ..specs import Assignment, Exercise, load_assignment
from ..text import Refusal, msg
from .cases import public_case
from .issued import Issued, record_for
from .task import Task
from .variants import practice


@dataclass(frozen=True)
class Selection:
    task: Task
    seed: str
    """For hidden cases."""
    language: str | None


def select(
    name: str | Path,
    variant: int | None = None,
    student: str | None = None,
    assignment: str | Path | None = None,
    file: Path | None = None,
) -> list[Selection]:
    """Each exercise of `name`; given an answer `file`, those that it could answer."""
    if variant is not None and student is not None:
        raise Refusal(msg("Give either --variant or --student, not both."))
    named = load_assignment(name)
    exercises = list(named.exercises) if file is None or named.is_single else _answered_by(named, file)
    issued = None
    if assignment or student is not None:
        issued = Issued(load_assignment(assignment)) if assignment else record_for(named)
    return [
        _selected(exercise, issued.assignment if issued else named, issued, variant, student) for exercise in exercises
    ]


def _answered_by(assignment: Assignment, file: Path) -> list[Exercise]:
    is_code = file.suffix.lower() in (".py", ".ipynb")
    kind = [exercise for exercise in assignment.exercises if exercise.is_code == is_code]
    named = sorted((e for e in kind if folded(e.id) in folded(file.stem)), key=lambda e: len(e.id))[-1:]
    if len(found := named or kind) != 1:
        ids = ", ".join(exercise.id for exercise in kind or assignment.exercises)
        raise Refusal(msg("Name the exercise that {name} answers: one of {ids}.", name=file.name, ids=ids))
    return found


def _selected(
    exercise: Exercise, owner: Assignment, issued: Issued | None, variant: int | None, student: str | None
) -> Selection:
    if exercise.id not in [other.id for other in owner.exercises]:
        raise Refusal(msg("{path} has no exercise “{id}”.", path=str(owner.path), id=exercise.id))
    if exercise.is_code:
        problem = public_case(exercise).problem
    elif student is None or issued is None:
        problem = practice(exercise, variant)
    elif owner.is_single and owner.spec.seed is None and not exercise.problem and not issued.path.exists():
        raise Refusal(msg("Say which assignment gave this student “{id}”, with --assignment.", id=exercise.id))
    else:
        problem = issued.problem(exercise, student)
    seed = owner.seed if variant is None else f"\0practice{variant}"
    return Selection(Task(exercise, problem), seed, owner.spec.language)
