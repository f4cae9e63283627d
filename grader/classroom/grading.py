"""One run of `grade`."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..files.roster import platform_of, read_roster
from ..files.writing import distinct_names, file_name, staged
from ..marking.result import points
from ..parallel import Progress, spread
from ..reports.pages import Section, environment, feedback_page, total
from ..sandbox import protection
from ..specs import Assignment, load_assignment
from ..specs.assignment import OVERRIDES_FILE
from ..text import Refusal, Words, msg, number
from . import cache, overview
from .archives import list_entries
from .gradebook import Gradebook, moodle_feedback
from .intake import submissions
from .marker import StudentMarker
from .matching import Matched, Student, match
from .overrides import ExerciseOverride, Overrides, StudentOverride, starter
from .overview import Mark, Marked


@dataclass(frozen=True)
class Options:
    submissions: Path
    out: Path
    lang: str = "en"
    jobs: int = 1
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    overrides: Path | None = None
    confined: bool = True
    fresh: bool = False


@dataclass(frozen=True)
class Report:
    students: Sequence[Marked]
    notices: Sequence[Words]
    moved: Sequence[Words]
    for_platform: Sequence[Path]


class _Worker:
    def __init__(self, assignment: Assignment | Path, options: Options, stage: Path) -> None:
        self._assignment = assignment if isinstance(assignment, Assignment) else load_assignment(assignment)
        self._options, self._stage = options, stage
        self.marker = StudentMarker(self._assignment, options.confined)
        for template in ("feedback.html", "result.html", "page.html", "style.css"):
            environment(options.lang).get_template(template)  # Compiled once, before workers fork.

    def close(self) -> None:
        self.marker.code_marker.close()

    def __call__(self, job: tuple[Student, str, StudentOverride]) -> Marked:
        (student, page, override), lang = job, self._options.lang
        earlier = cache.StudentCache(self._options.out, student.id, self._options.fresh)
        results, flags = self.marker.mark(student, earlier)
        earlier.save()
        sections, entries = [], []
        for result in results:
            given = override.exercises.get(result.exercise) or ExerciseOverride()
            score = result.score if given.score is None else given.score
            section = Section(result, None if score is None else points(score), given.score is not None, given.comment)
            sections.append(section)
            entries.append(result.as_json(lang) | {"score": section.score})
            entries[-1] |= {"automatic_score": result.as_json()["score"]} if section.overridden else {}
            entries[-1] |= {"comment": given.comment} if given.comment else {}
        who = f"{student.name} · {student.id}" if student.name else student.id
        html = feedback_page(self._assignment.title, who, sections, lang, override.comment)
        (self._stage / "feedback" / page).write_text(html, "utf-8", "replace")
        earned = None if (summed := total(sections)) is None else points(summed)
        record = {
            "id": student.id,
            "name": student.name,
            "score": earned,
            "max_score": overview.full_score(self._assignment),
        }
        marks = [
            Mark(
                r.status,
                s.score,
                r.mistakes,
                r.first_error.step if r.first_error else None,
                r.fingerprint,
                next(iter(r.hints), None) if r.mistakes else None,
            )
            for r, s in zip(results, sections)
        ]
        flagged = [("", flag) for flag in flags] + [
            (s.result.exercise, flag) for s in sections if not s.overridden for flag in _flags(s)
        ]
        return Marked(
            student.id,
            student.name,
            page,
            earned,
            marks,
            flagged,
            json.dumps(record | {"results": entries}),
            earlier.misses > 0,
        )


def _flags(section: Section) -> tuple[Words, ...]:
    result = section.result
    return (*result.flags, *result.notes[:1]) if result.status == "unreadable" else result.flags


def _students(assignment: Assignment, options: Options, overrides: Overrides) -> tuple[Matched, Gradebook | None]:
    listing = options.roster or options.gradebook
    roster = read_roster(listing) if listing else None
    book = options.gradebook or (listing if roster and platform_of(roster.table.rows[roster.header]) else None)
    gradebook = Gradebook(book, assignment.title, options.column) if book else None
    people, withdrawn = (roster.people, roster.withdrawn) if roster else ([], [])
    known = {key for person in people for key in person.keys}
    ids = [exercise.id for exercise in assignment.exercises]
    found, strays = submissions(list_entries(options.submissions, options.out), ids, known)
    if not found:
        raise Refusal(msg("{path} holds no submissions.", path=str(options.submissions)))
    matched = match(found, people, withdrawn, gradebook, overrides.identify)
    matched.notices += overrides.unused({s.id for s in matched.students}, {submission.label for submission in found})
    if strays:
        matched.all_matched = False
        matched.notices.append(msg("Files that belong to no student: {names}.", names=", ".join(strays)))
    if silent := [str(s) for s in matched.students if not s.may_be_author_of and not s.sent_files]:
        matched.notices.append(msg("Sent nothing: {ids}.", ids=", ".join(silent)))
    return matched, gradebook


def _sandbox_notices(assignment: Assignment, confined: bool) -> list[Words]:
    if not any(exercise.is_code for exercise in assignment.exercises):
        return []
    if not confined:
        return [msg("Students' code ran without a sandbox: it could read and change your files.")]
    if lack := protection().lack:
        raise Refusal(
            msg(
                "Students' code cannot be confined here: {reason}. To run it all the same, pass --no-sandbox.",
                reason=lack,
            )
        )
    return []


def grade(assignment: Assignment, options: Options, progress: Progress = lambda done, of: None) -> Report:
    out, lang = options.out, options.lang
    notices = _sandbox_notices(assignment, options.confined)
    own_file = out / OVERRIDES_FILE
    overrides = Overrides(options.overrides or (own_file if own_file.exists() else None), assignment)
    matched, gradebook = _students(assignment, options, overrides)
    students, notices = matched.students, notices + matched.notices
    pages = [f"{name}.html" for name in distinct_names([student.id for student in students])]
    jobs = [(s, page, overrides.students.get(s.id) or StudentOverride()) for s, page in zip(students, pages)]
    before = overview.earlier_scores(out)

    with staged(out) as stage, closing(_Worker(assignment, options, stage)) as worker:
        (stage / "feedback").mkdir()
        (out / cache.FOLDER).mkdir(exist_ok=True)
        if unrecorded := ", ".join(worker.marker.unrecorded()):
            notices.append(
                msg("No record of sheets was found for {ids}, so the numbers were drawn from the seed.", ids=unrecorded)
            )
        marked: list[Marked] = []
        for student in spread(worker, partial(_Worker, assignment.path, options, stage), jobs, options.jobs):
            marked.append(student)
            progress(len(marked), len(jobs))
        moved: list[Words] = [
            msg("{id}: {before} → {after}", id=s.id, before=number(before[s.id]), after=number(s.score))
            for s in marked
            if before.get(s.id, s.score) != s.score
        ]
        overview.write_overview(stage, assignment, marked, notices, moved, lang)
        overview.write_results(stage, assignment, marked, options.confined)
        for_platform = _write_for_platform(stage, assignment, gradebook, matched, marked)
        if not own_file.exists() and not options.overrides:
            (stage / OVERRIDES_FILE).write_text(starter(assignment, lang), "utf-8")
    for gone in {f"{file_name(id)}.html" for id in before} - {*pages}:
        (out / "feedback" / gone).unlink(missing_ok=True)
    return Report(marked, notices, moved, [out / name for name in for_platform])


def _may_upload(gradebook: Gradebook, number: str, marked: Marked, all_matched: bool) -> bool:
    """A zero for no answer goes only into an empty cell, and only if no file could be this student's answer."""
    if any(mark.score or mark.status != "missing" for mark in marked.marks):
        return True
    return all_matched and not marked.flags and not gradebook.is_graded(number)


def _write_for_platform(
    stage: Path, assignment: Assignment, gradebook: Gradebook | None, matched: Matched, results: Sequence[Marked]
) -> list[str]:
    files, students = {}, list(zip(matched.students, results))
    if gradebook:
        scores = {
            number: marked.score
            for student, marked in students
            if (number := student.gradebook_number) and _may_upload(gradebook, number, marked, matched.all_matched)
        }
        name = "moodle-worksheet.csv" if gradebook.platform == "moodle" else "canvas-gradebook.csv"
        files[name] = gradebook.filled(scores, overview.full_score(assignment))
    if pages := {student.moodle: stage / "feedback" / marked.page for student, marked in students if student.moodle}:
        files["moodle-feedback.zip"] = moodle_feedback(pages)
    for name, data in files.items():
        (stage / name).write_bytes(data)
    return list(files)
