"""The files that go back to the platform."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..specs import Assignment
from ..text import Words, msg
from .gradebook import Gradebook
from .matching import Matched
from .overview import Marked, full_score

_GRADEBOOKS = {"moodle": "moodle-worksheet.csv", "canvas": "canvas-gradebook.csv"}
_FEEDBACK = "moodle-feedback.zip"


def _may_upload(gradebook: Gradebook, number: str, marked: Marked, all_matched: bool) -> bool:
    """A zero for no answer goes only into an empty cell, and only if no file could be this student's answer."""
    if any(mark.score or mark.status != "missing" for mark in marked.marks):
        return True
    return all_matched and not marked.flags and not gradebook.is_graded(number)


def _moodle_feedback(pages: Mapping[tuple[str, str], Path]) -> bytes:
    """From each (name, participant number) to a page. Moodle splits the folder's name at underscores."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for (name, number), page in pages.items():
            plain = re.sub(r"[_/\\]", " ", name).strip(". ")
            archive.write(page, f"{plain}_{number}_assignsubmission_file_/feedback.html")
    return data.getvalue()


def write_for_platform(
    stage: Path, assignment: Assignment, gradebook: Gradebook | None, matched: Matched, results: Sequence[Marked]
) -> tuple[list[str], list[Words]]:
    """The files' names, and what they leave out."""
    files, students = {}, list(zip(matched.students, results))
    if gradebook:
        scores = {
            number: marked.score
            for student, marked in students
            if (number := student.gradebook_number) and _may_upload(gradebook, number, marked, matched.all_matched)
        }
        files[_GRADEBOOKS[gradebook.platform]] = gradebook.filled(scores, full_score(assignment))
    pages = defaultdict(list)
    for student, marked in students:
        if student.moodle:
            pages[student.moodle].append(stage / "feedback" / marked.page)
    # Moodle shows a group's file to every member, so one member's own score or comment must not be in it.
    personal = [key for key, each in pages.items() if len(each) > 1 and len({*map(Path.read_bytes, each)}) > 1]
    if pages:
        files[_FEEDBACK] = _moodle_feedback({k: each[0] for k, each in pages.items() if k not in personal})
    for name, data in files.items():
        (stage / name).write_bytes(data)
    return list(files), [
        msg("The members of “{group}” have different feedback, so the zip for Moodle leaves it out.", group=name)
        for name, _ in personal
    ]


def outdated_uploads(out: Path, written: Sequence[str]) -> list[Words]:
    return [
        msg("{name} is from an earlier run, and its marks may be out of date.", name=name)
        for name in (*_GRADEBOOKS.values(), _FEEDBACK)
        if name not in written and (out / name).exists()
    ]
