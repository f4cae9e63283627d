"""Joining submissions to the people on the roster. A name joins them only where it can mean nobody else."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from ..files.roster import Person
from ..files.tables import folded
from ..text import Words, msg
from .archives import Entry
from .gradebook import Gradebook
from .intake import Submission, id_candidates


@dataclass
class Student:
    id: str
    name: str = ""
    entries: list[Entry] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    moodle: tuple[str, str] | None = None
    """The name and participant number in Moodle's download."""
    gradebook_number: str | None = None
    may_be_author_of: list[str] = field(default_factory=list)
    """With these unmatched, having no files may not mean having sent nothing."""

    @property
    def sent_files(self) -> bool:
        return any(entry.parts[-1] for entry in self.entries)

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


@dataclass
class Matched:
    students: list[Student]
    notices: list[Words]
    all_matched: bool


def _words(name: str) -> frozenset[str]:
    return frozenset(map(folded, re.split(r"[\s,_.-]+", name))) - {""}


def _run_together(name: str) -> set[str]:
    """As Canvas writes a name, in any order."""
    words = [word for word in map(folded, re.split(r"[\s,]+", name)) if word]
    return {"".join(order) for order in permutations(words)} if 0 < len(words) < 5 else set()


class _Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self._ids: dict[str, Person] = {}
        self._keys: defaultdict[str, set[Person]] = defaultdict(set)
        self._spellings: defaultdict[str, set[Person]] = defaultdict(set)
        self._words: defaultdict[str, set[Person]] = defaultdict(set)
        for person in people:
            self._ids.setdefault(person.id.casefold(), person)
            for index, names in (
                (self._keys, person.keys),
                (self._spellings, _run_together(person.name)),
                (self._words, _words(person.name)),
            ):
                for name in names:
                    index[name].add(person)

    def by_key(self, keys: Iterable[str]) -> Person | None:
        wanted = [key.casefold() for key in keys]
        found = {self._ids[key] for key in wanted if key in self._ids}
        found = found or {person for key in wanted for person in self._keys.get(key, ())}
        return found.pop() if len(found) == 1 else None

    def by_name(self, name: str) -> set[Person]:
        """Those with this name or else with their whole name in it, as beside a middle name or a group's."""
        if exact := self._spellings.get(folded(name)):
            return exact
        words = _words(name)
        sharing = {person for word in words for person in self._words.get(word, ())}
        return {person for person in sharing if len(own := _words(person.name)) > 1 and own <= words}

    def by_rare_word(self, name: str) -> set[Person]:
        """Such as a surname alone: enough for a doubt, but not for a match."""
        return {person for word in _words(name) if len(found := self._words.get(word, ())) < 3 for person in found}


class _Matcher:
    def __init__(self, roster: Sequence[Person], withdrawn: Sequence[Person], gradebook: Gradebook | None) -> None:
        self._directory = _Directory([*roster, *withdrawn])
        self._has_roster, self._gradebook = bool(roster), gradebook
        self.students = {person.id: Student(person.id, person.name) for person in roster}
        self.notices: list[Words] = []
        self.all_matched = True
        self._rows = gradebook.people if gradebook else {}
        # A Moodle participant number is no student's id, even where it looks like one.
        keys = {n: row.keys - {row.id.casefold()} or row.keys for n, row in self._rows.items()}
        by_key = {
            n: self._directory.by_key(keys[n]) or self._directory.by_key([row.id]) for n, row in self._rows.items()
        }
        self._row_owners = self._completed(by_key, {n: row.name for n, row in self._rows.items()})

    def _completed(
        self, owners: Mapping[str, Person | None], names: Mapping[str, str], may_share: Iterable[str] = ()
    ) -> dict[str, Person | None]:
        """Adds the owner of each name that fits one person, where nothing else is or could be that person's."""
        candidates = {
            key: self._directory.by_name(names[key]) if owner is None else {owner} for key, owner in owners.items()
        }
        claims: defaultdict[Person, int] = defaultdict(int)
        for key in candidates.keys() - {*may_share}:
            for person in candidates[key]:
                claims[person] += 1
        sole = {
            key: person
            for key, found in candidates.items()
            if len(found) == 1
            for person in found
            if claims[person] < 2
        }
        return {key: owner or sole.get(key) for key, owner in owners.items()}

    def _row_of(self, submission: Submission) -> str | None:
        if (
            not self._gradebook
            or self._gradebook.platform != submission.platform
            or submission.number not in self._rows
        ):
            return None
        name = self._rows[submission.number].name
        # Moodle numbers each assignment's participants afresh, and its groups too.
        if submission.platform == "moodle" and not _words(name) <= _words(submission.name):
            self.notices.append(
                msg(
                    "The worksheet gives the number in “{label}” to {name}. Is it this assignment's worksheet?",
                    label=submission.label,
                    name=name,
                )
            )
            return None
        return submission.number

    def _identified(self, submission: Submission, row: str | None, identify: Mapping[str, str]) -> Person | None:
        directory = self._directory
        if id := identify.get(submission.label):
            return directory.by_key([id]) or Person(id, submission.name)
        by_user_id = submission.platform == "canvas" and not directory.by_name(submission.name)
        return (
            self._row_owners.get(row or "")
            or directory.by_key([submission.label])
            or directory.by_key([submission.number] if by_user_id else id_candidates(submission.name))
        )

    def add(self, submissions: Sequence[Submission], identify: Mapping[str, str]) -> None:
        rows = {s.label: self._row_of(s) for s in submissions}
        known = {s.label: self._identified(s, rows[s.label], identify) for s in submissions}
        # Where the gradebook could not tell by a name, neither can a submission.
        names = {s.label: "" if rows[s.label] else s.name for s in submissions}
        owners = self._completed(known, names, (s.label for s in submissions if s.is_loose_file))
        for submission in submissions:
            person = owners[submission.label]
            if person is None and self._has_roster:
                self._report_unmatched(submission)
            id = person.id if person and person.id else submission.label
            student = self.students.setdefault(id, Student(id, submission.name if submission.name != id else ""))
            student.entries += submission.entries
            student.labels.append(submission.label)
            student.gradebook_number = rows[submission.label] or student.gradebook_number
            if submission.platform == "moodle":
                student.moodle = submission.name, submission.number
        for student in self.students.values():
            if len(student.labels) > 1:
                self.notices.append(
                    msg(
                        "{id}: the files of {labels} were taken together.",
                        id=student.id,
                        labels=", ".join(student.labels),
                    )
                )

    def _report_unmatched(self, submission: Submission) -> None:
        self.all_matched = False
        candidates = self._directory.by_name(submission.name) or self._directory.by_rare_word(submission.name)
        for person in candidates:
            if person.id in self.students:
                self.students[person.id].may_be_author_of.append(submission.label)
        fix = msg("Name its author under “identify” in overrides.yaml, or grade with --gradebook.")
        if ids := ", ".join(sorted(person.id for person in candidates)):
            self.notices.append(msg("“{label}” could belong to {ids}. {fix}", label=submission.label, ids=ids, fix=fix))
        else:
            self.notices.append(msg("“{label}” matches nobody on the roster. {fix}", label=submission.label, fix=fix))

    def add_other_rows(self) -> None:
        taken = {student.gradebook_number for student in self.students.values()}
        for number, row in self._rows.items():
            owner = self._row_owners[number]
            student = self.students.get(owner.id) if owner else None
            if number not in taken and student and not student.gradebook_number:
                student.gradebook_number = number
            elif number not in taken:
                self.notices.append(
                    msg(
                        "{name} is in the gradebook but could not be matched; that row is left as it was.",
                        name=row.name,
                    )
                )


def match(
    submissions: Sequence[Submission],
    roster: Sequence[Person],
    withdrawn: Sequence[Person],
    gradebook: Gradebook | None,
    identify: Mapping[str, str],
) -> Matched:
    matcher = _Matcher(roster, withdrawn, gradebook)
    matcher.add(submissions, identify)
    matcher.add_other_rows()
    return Matched(
        sorted(matcher.students.values(), key=lambda student: student.id), matcher.notices, matcher.all_matched
    )
