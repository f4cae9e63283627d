"""The instructor's own scores and comments. The grader reads this file, and never rewrites it."""

from collections.abc import Collection
from pathlib import Path

from pydantic import Field

from reference.core import Settings

from ..specs import Assignment
from ..specs.document import Document
from ..specs.schema import Amount, Versioned
from ..text import Words, msg, nearest, number, say

_EXAMPLE = """format: 1
# students:
#   "007":
#     comment: {comment}
#     exercises:
#       {exercise}: {{score: 1, comment: {comment}}}
# identify:
#   Jan Przykładowy_1234: "007"
"""


class ExerciseOverride(Settings):
    score: Amount | None = None
    comment: str = ""


class StudentOverride(Settings):
    comment: str = ""
    exercises: dict[str, ExerciseOverride] = Field(default_factory=dict)


class _File(Versioned):
    students: dict[str, StudentOverride] = Field(default_factory=dict)
    identify: dict[str, str | list[str]] = Field(default_factory=dict)


def starter(assignment: Assignment, lang: str) -> str:
    purpose = say(msg("Your own scores and comments. They survive every regrade. Remove a # to begin."), lang)
    return f"# {purpose}\n" + _EXAMPLE.format(comment=say(msg("Well done."), lang), exercise=assignment.exercises[0].id)


class Overrides:
    def __init__(self, path: Path | None, assignment: Assignment) -> None:
        self._document = Document(path) if path else None
        content = self._document.validated(_File) if self._document else _File()
        self.students = content.students
        self.identify = {label: [ids] if isinstance(ids, str) else ids for label, ids in content.identify.items()}
        full = {exercise.id: exercise.spec.points for exercise in assignment.exercises}
        for student, override in self.students.items():
            for id, given in override.exercises.items():
                assert self._document
                key = ("students", student, "exercises", id)
                if id not in full:
                    raise self._document.refusal(key, msg("Unknown exercise. {fix}", fix=nearest(id, full)))
                if given.score is not None and given.score > full[id]:
                    raise self._document.refusal(
                        key, msg("The largest value allowed is {bound}.", bound=number(full[id]))
                    )

    def check_identified(self, known: Collection[str]) -> None:
        """A mistyped id would leave the real author with nothing. `known` is in lower case."""
        for label, ids in self.identify.items():
            for id in ids:
                if self._document and id.casefold() not in known:
                    raise self._document.refusal(
                        ("identify", label), msg("“{id}” is not on the roster. Correct it, or add that student.", id=id)
                    )

    def unused(self, ids: Collection[str], labels: Collection[str]) -> list[Words]:
        unknown = [
            *(id for id in self.students if id not in ids),
            *(name for name in self.identify if name not in labels),
        ]
        return [msg("The overrides name “{id}”, who is not in this class.", id=name) for name in unknown]
