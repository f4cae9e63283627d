"""One run of `grade`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..files.roster import platform_of, read_roster
from ..files.writing import distinct_names, file_name, staged
from ..parallel import Progress, spread
from ..sandbox import protection
from ..specs import Assignment
from ..specs.assignment import OVERRIDES_FILE
from ..text import Refusal, Words, msg, number
from . import cache, overview
from .archives import list_entries
from .gradebook import Gradebook, moodle_feedback
from .intake import submissions
from .matching import Matched, match
from .overrides import Overrides, StudentOverride, starter
from .overview import Marked
from .worker import Job, Setting, Worker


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
    jobs = [Job(s, page, overrides.students.get(s.id) or StudentOverride()) for s, page in zip(students, pages)]
    before = overview.earlier_scores(out)

    with staged(out) as stage, ExitStack() as stack:
        setting = Setting(out, stage, lang, options.confined, options.fresh)
        ahead = 0 if before and not options.fresh else min(options.jobs, len(jobs))  # A rerun may need no sandbox.
        worker = stack.enter_context(closing(Worker(assignment, setting, ahead)))
        (stage / "feedback").mkdir()
        (out / cache.FOLDER).mkdir(exist_ok=True)
        if unrecorded := ", ".join(worker.marker.unrecorded()):
            notices.append(
                msg("No record of sheets was found for {ids}, so the numbers were drawn from the seed.", ids=unrecorded)
            )
        marked: list[Marked] = []
        for student in spread(worker, partial(Worker, assignment.path, setting), jobs, options.jobs, lost=worker.lost):
            if not marked:
                overview.prepare(lang)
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
