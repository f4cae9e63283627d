import contextlib
import io
import json
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from grader.cli import run
from grader.marking.hand import mark_file
from grader.problems.task import Task
from grader.problems.variants import practice
from grader.sandbox import protection
from grader.specs import bundled, load_exercise
from grader.text import say

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "submissions"
COMMAND = [sys.executable, "-m", "grader"]
X = [[1, 1], [1, 2], [1, 3], [2, 1], [2, 2], [2, 3]]
F = [2, 5, 8, 3, 4, 5]
C = [0, 1, 1, 0, 0, 1]
SGD_TABLE = (
    "step,h,w1,w2,w3\n3,5.62,1.28,1.89,1.28\n4,5.73,0.73,1.62,1.01\n5,5.71,0.39,1.28,0.83\n6,5.45,0.30,1.14,0.79\n"
)
RIGHT_CODE = (SAMPLES / "ada-allright/solution.py").read_text()
CODE_EXERCISES = [a.exercises[0] for a in bundled() if a.is_single and a.exercises[0].is_code]
CONFINED = not protection().lack
WHERE_NEEDED = () if CONFINED else ("--no-sandbox",)
needs_confinement = pytest.mark.skipif(not CONFINED, reason="this system cannot confine code")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def grader(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    assert "Traceback" not in err.getvalue(), err.getvalue()
    return Ran(status, out.getvalue(), err.getvalue())


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def spec(algorithm, name="task.yaml", **keys):
    """JSON is YAML."""
    return write(name, json.dumps({"algorithm": algorithm, **keys}, ensure_ascii=False))


def on_lecture_data(algorithm, target, **keys):
    return spec(algorithm, data={"attributes": X, "target": target}, **keys)


def task(name):
    exercise = load_exercise(name)
    return Task(exercise, practice(exercise))


def marked(name, content, file="answer.csv"):
    return mark_file(task(name), file, content if isinstance(content, bytes) else content.encode())


def verdicts(result):
    return [step.verdict for step in result.steps]


def graded(assignment, submissions, *options, out="out"):
    ran = grader("grade", assignment, submissions, "--out", out, "--jobs", 1, *WHERE_NEEDED, *options)
    assert ran.status == 0, ran.err
    return {student["id"]: student for student in json.loads(Path(out, "results.json").read_text())["students"]}


def scores(students):
    return {id: student["score"] for id, student in students.items()}


def mark(marker, source, id="linear-sgd-code", **others):
    files = {name.replace("_dot_", "."): text for name, text in others.items()} | ({"a.py": source} if source else {})
    return marker.mark({name: t if isinstance(t, bytes) else t.encode() for name, t in files.items()}, [id])[id]


def told(result):
    return " ".join(say(words, "en") for words in (*result.notes, *result.hints))


def checked(exercise, source):
    return grader("check", exercise, write("a.py", source), "--json").json
