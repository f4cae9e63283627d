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
from .directory import Directory
from .gradebook import Gradebook
from .intake import refuse_wrapped_downloads, submissions
from .labs import out_of_lab_folders
from .matching import Matched, match
from .overrides import Overrides, StudentOverride, starter
from .overview import Marked
from .teams import one_teams_assignment
from .uploads import outdated_uploads, write_for_platform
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
    teams_assignment: Sequence[str] = ()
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
    refuse_wrapped_downloads(found, ids, known)
    directory = Directory([*people, *withdrawn])
    found, strays_in_labs = out_of_lab_folders(found, directory, ids, known)
    found, passed_over = one_teams_assignment(found, assignment.title, options.teams_assignment)
    if people:
        overrides.check_identified({key for person in (*people, *withdrawn) for key in person.keys})
    matched = match(found, strays + strays_in_labs, people, directory, gradebook, overrides.identify)
    matched.notices += overrides.unused({s.id for s in matched.students}, {submission.label for submission in found})
    if passed_over:
        matched.notices.append(msg("Passed over as other assignments: {names}.", names=", ".join(passed_over)))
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
        for_platform, left_out = write_for_platform(stage, assignment, gradebook, matched, marked)
        notices += [*left_out, *outdated_uploads(out, for_platform)]
        overview.write_overview(stage, assignment, marked, notices, moved, lang)
        overview.write_results(stage, assignment, marked, options.confined)
        if not own_file.exists() and not options.overrides:
            (stage / OVERRIDES_FILE).write_text(starter(assignment, lang), "utf-8")
    for gone in {f"{file_name(id)}.html" for id in before} - {*pages}:
        (out / "feedback" / gone).unlink(missing_ok=True)
    return Report(marked, notices, moved, [out / name for name in for_platform])
