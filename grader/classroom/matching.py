"""Joining submissions to the people on the roster. A name joins them only if nobody else has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from ..files.roster import Person
from ..files.tables import folded
from ..text import Words, msg
from .archives import Entry
from .gradebook import Gradebook
from .intake import Submission


@dataclass
class Student:
    id: str
    name: str = ""
    entries: list[Entry] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    moodle: tuple[str, str] | None = None
    """The name and participant number in Moodle's download."""
    gradebook_number: str | None = None
    doubt: Words | None = None
    """Why having no files may not mean having sent nothing."""


def _spellings(name: str) -> set[str]:
    """A name in any order, and run together as Canvas writes it."""
    words = [word for word in map(folded, re.split(r"[\s,_]+", name)) if word]
    return {"".join(order) for order in permutations(words)} if 0 < len(words) < 5 else {"".join(words)} - {""}


class _Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self._ids: dict[str, Person] = {}
        self._keys: defaultdict[str, set[Person]] = defaultdict(set)
        self._names: defaultdict[str, set[Person]] = defaultdict(set)
        for person in people:
            self._ids[person.id.casefold()] = person
            for key in person.keys:
                self._keys[key].add(person)
            for spelling in _spellings(person.name):
                self._names[spelling].add(person)

    def by_key(self, keys: Iterable[str]) -> Person | None:
        wanted = [key.casefold() for key in keys]
        found = {self._ids[key] for key in wanted if key in self._ids}
        found = found or {person for key in wanted for person in self._keys.get(key, ())}
        return found.pop() if len(found) == 1 else None

    def by_name(self, name: str) -> set[Person]:
        return self._names.get(folded(name), set())


def match(
    submissions: Sequence[Submission],
    roster: Sequence[Person],
    gradebook: Gradebook | None,
    identify: Mapping[str, str],
) -> tuple[list[Student], list[Words]]:
    directory = _Directory(roster)
    students = {person.id: Student(person.id, person.name) for person in roster}
    rows = gradebook.people if gradebook else {}
    namesakes = Counter(min(_spellings(s.name), default="") for s in submissions)
    row_names = Counter(min(_spellings(row.name), default="") for row in rows.values())
    notices: list[Words] = []

    def by_sole_name(name: str, *counts: Counter[str]) -> Person | None:
        alone = all(count[min(_spellings(name), default="")] < 2 for count in counts)
        return next(iter(found)) if len(found := directory.by_name(name)) == 1 and alone else None

    def of_row(row: Person) -> Person | None:
        return (
            next((p for p in roster if p.keys == row.keys), None)
            or directory.by_key(row.keys - {row.id.casefold()})
            or by_sole_name(row.name, row_names)
        )

    def owner(submission: Submission) -> Person | None:
        if submission.label in identify:
            return directory.by_key([identify[submission.label]]) or Person(identify[submission.label], submission.name)
        row = rows.get(submission.number) if gradebook and gradebook.platform == submission.platform else None
        # A participant number is no student's id, even where it looks like one.
        tokens = re.split(r"[\s_-]+", submission.name) if submission.platform != "canvas" else []
        return (
            (row and of_row(row))
            or directory.by_key([submission.label])
            or by_sole_name(submission.name, namesakes, row_names)
            or directory.by_key(token for token in tokens if re.search(r"\d{3}", token))
            or (
                directory.by_key([submission.number])
                if submission.platform == "canvas" and not directory.by_name(submission.name)
                else None
            )
        )

    for submission in submissions:
        person = owner(submission)
        if person is None and roster:
            notices.append(_unmatched(submission, directory.by_name(submission.name)))
            for candidate in directory.by_name(submission.name):
                students[candidate.id].doubt = msg("This may be the author of “{label}”.", label=submission.label)
        id = person.id if person else submission.label
        student = students.setdefault(id, Student(id, submission.name if submission.name != id else ""))
        student.entries += submission.entries
        student.labels.append(submission.label)
        if submission.platform == "moodle":
            student.moodle = submission.name, submission.number
        if gradebook and gradebook.platform == submission.platform and submission.number in rows:
            student.gradebook_number = submission.number
        if len(student.labels) == 2:
            notices.append(
                msg("{id}: the files of {labels} were taken together.", id=id, labels=", ".join(student.labels))
            )

    taken = {student.gradebook_number for student in students.values()}
    for number, row in rows.items():
        if number not in taken:
            listed = of_row(row) if roster else None
            id = (
                listed.id
                if listed
                else next((key for key in sorted(row.keys) if key in students), f"{row.name}_{number}")
            )
            if (roster and not listed) or students.setdefault(id, Student(id, row.name)).gradebook_number:
                notices.append(
                    msg(
                        "{name} is in the gradebook but could not be matched; that row is left as it was.",
                        name=row.name,
                    )
                )
            else:
                students[id].gradebook_number = number
    return sorted(students.values(), key=lambda student: student.id), notices


def _unmatched(submission: Submission, candidates: set[Person]) -> Words:
    if candidates:
        return msg(
            "“{label}” could belong to {ids}, and is marked under its own name. "
            "Say whose it is under “identify” in overrides.yaml.",
            label=submission.label,
            ids=", ".join(sorted(person.id for person in candidates)),
        )
    return msg(
        "“{label}” matches nobody on the roster, and is marked under its own name. "
        "Say whose it is under “identify” in overrides.yaml.",
        label=submission.label,
    )
