"""Joining submissions to the people on the roster. A name joins them only where it can mean nobody else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..files.roster import Person
from ..text import Words, msg
from .archives import Entry
from .directory import Directory, name_words
from .gradebook import Gradebook
from .intake import Submission, id_candidates

Identify = Mapping[str, Sequence[str]]
"""The ids of a submission's authors, by its label."""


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
    team: list[str] = field(default_factory=list)
    """The ids of all its authors, where the work is a group's."""
    team_name: str = ""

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


class _Matcher:
    def __init__(self, roster: Sequence[Person], directory: Directory, gradebook: Gradebook | None) -> None:
        self._directory = directory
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
        if submission.platform == "moodle" and not name_words(name) <= name_words(submission.name):
            self.notices.append(
                msg(
                    "The worksheet gives the number in “{label}” to {name}. Is it this assignment's worksheet?",
                    label=submission.label,
                    name=name,
                )
            )
            return None
        return submission.number

    def _identified(self, submission: Submission, row: str | None) -> Person | None:
        directory = self._directory
        by_user_id = submission.platform == "canvas" and not directory.by_name(submission.name)
        return (
            self._row_owners.get(row or "")
            or directory.by_key([submission.label.rpartition("/")[2]])
            or directory.by_key([submission.number] if by_user_id else id_candidates(submission.name))
        )

    def _stated_authors(self, submissions: Sequence[Submission], identify: Identify) -> dict[str, list[Person]]:
        """As the instructor names them, or as Moodle's worksheet lists a group's members."""
        authors: dict[str, list[Person]] = {}
        namesakes = Counter(submission.name for submission in submissions)
        for s in submissions:
            if ids := identify.get(s.label):
                authors[s.label] = [self._directory.by_key([id]) or Person(id, s.name) for id in ids]
            elif self._gradebook and s.platform == "moodle" and namesakes[s.name] == 1:
                for number in self._gradebook.members(s.name):
                    if (member := self._row_owners[number]) and member.id:
                        authors.setdefault(s.label, []).append(member)
                    else:
                        self._doubt(s.label, self._rows[number].name)
        return authors

    def add(self, submissions: Sequence[Submission], identify: Identify) -> None:
        stated = self._stated_authors(submissions, identify)
        teams = {label: people for label, people in stated.items() if len(people) > 1 or label not in identify}
        alone = [s for s in submissions if s.label not in teams]
        rows = {s.label: self._row_of(s) for s in alone}
        known = {
            s.label: stated[s.label][0] if s.label in stated else self._identified(s, rows[s.label]) for s in alone
        }
        # Where the gradebook could not tell by a name, neither can a submission.
        names = {s.label: "" if rows[s.label] else s.name for s in alone}
        owners = self._completed(known, names, (s.label for s in alone if s.is_loose_file))
        for submission in submissions:
            if team := list(dict.fromkeys(person.id for person in teams.get(submission.label, ()))):
                for id in team:
                    student = self._given(id, submission)
                    student.team, student.team_name = team, submission.name
                continue
            person = owners[submission.label]
            if person is None and self._has_roster:
                self._report_unmatched(submission)
            student = self._given(person.id if person and person.id else submission.label, submission)
            student.gradebook_number = rows[submission.label] or student.gradebook_number
        for student in self.students.values():
            if len(student.labels) > 1:
                self.notices.append(
                    msg(
                        "{id}: the files of {labels} were taken together.",
                        id=student.id,
                        labels=", ".join(student.labels),
                    )
                )

    def _given(self, id: str, submission: Submission) -> Student:
        student = self.students.setdefault(id, Student(id, submission.name if submission.name != id else ""))
        student.entries += submission.entries
        student.labels.append(submission.label)
        if submission.platform == "moodle":
            student.moodle = submission.name, submission.number
        return student

    def add_strays(self, names: Sequence[str]) -> None:
        self.all_matched = False
        self.notices.append(msg("Files that belong to no student: {names}.", names=", ".join(names)))
        for name in names:
            if name.count("/") < 2:  # Deeper ones lie outside the class's folder, as Teams's drafts do.
                self._doubt(name, PurePosixPath(name).stem)

    def _doubt(self, label: str, name: str) -> set[Person]:
        candidates = {person for id in id_candidates(name) if (person := self._directory.by_key([id]))}
        candidates |= self._directory.by_name(name) or self._directory.by_rare_word(name)
        for person in candidates:
            if person.id in self.students and label not in self.students[person.id].may_be_author_of:
                self.students[person.id].may_be_author_of.append(label)
        return candidates

    def _report_unmatched(self, submission: Submission) -> None:
        self.all_matched = False
        names = {submission.name, *(PurePosixPath(entry.parts[0]).stem for entry in submission.entries)}
        candidates = {person for name in names for person in self._doubt(submission.label, name)}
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
    strays: Sequence[str],
    roster: Sequence[Person],
    directory: Directory,
    gradebook: Gradebook | None,
    identify: Identify,
) -> Matched:
    """The `directory` also holds those who have withdrawn."""
    matcher = _Matcher(roster, directory, gradebook)
    matcher.add(submissions, identify)
    matcher.add_other_rows()
    if strays:
        matcher.add_strays(strays)
    return Matched(
        sorted(matcher.students.values(), key=lambda student: student.id), matcher.notices, matcher.all_matched
    )
