"""Files that a release wrote. They are never edited: every later release has to read them as they are."""

import json
import shutil
from pathlib import Path

import pytest

from .helpers import ROOT, graded, grader, scores, write


@pytest.mark.parametrize("version", sorted(path.name for path in (ROOT / "tests/formats").iterdir()))
def test_a_stored_course_is_still_graded_the_same(version):
    shutil.copytree(ROOT / "tests/formats" / version, ".", dirs_exist_ok=True)
    (stored,) = json.loads(Path("out/results.json").read_text())["students"]
    assert scores(graded("homework.yaml", "class")) == {"007": 7.5} == {stored["id"]: stored["score"]}


@pytest.mark.parametrize(("content", "message"), [('{"format": 99}', "newer release"), ('{"format": 1', "damaged")])
def test_a_record_that_cannot_be_read_is_left_alone(content, message):
    record = write("perceptron.issued.json", content)
    assert message in grader("sheet", "perceptron", "--out", "sheets").err and record.read_text() == content
