"""Grading a class's code, beside a fresh interpreter and a bare fork that only run it."""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

from grader.marking.bench import Bench
from grader.specs import load_exercise

from .timing import GRADER, timed

_ROUNDS = 3
_EXERCISES = ("linear-sgd-code", "perceptron-code")
_RIGHT = (Path(__file__).parents[1] / "submissions/ada-allright/solution.py").read_text()
_BUGS = (
    ("f - w @ a", "w @ a - f"),
    ("beta * ", ""),
    ("np.append(x, 1)", "np.append(1, x)"),
    (">= 0", "> 0"),
    ("(2 * c - 1)", "c"),
    ("range(epochs)", "range(epochs + 1)"),
    ("beta * (f - w @ a) * a", "2 * beta * (f - w @ a)"),
    ("beta * ", "beta * {odd} * "),
    ("w @ a >= 0", "w @ a >= {odd}"),
    ("np.append(x, 1)", "x"),
)
_CALL = """
import json, os, sys
import numpy as np
calls = json.load(open("calls.json"))
def run(path):
    names = {}
    exec(open(path).read(), names)
    for function, arguments in calls:
        try:
            names[function](*[np.array(x) if isinstance(x, list) else x for x in arguments])
        except Exception:
            pass
"""
_FORKS = """
for path in sys.argv[1:]:
    if os.fork() == 0:
        run(path)
        os._exit(0)
    os.wait()
"""
_FRESH = """
import os, subprocess, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for path in sys.argv[2:]:
    subprocess.run([sys.executable, "-c", sys.argv[1], path], check=True)
"""


def write_class(folder: Path, size: int) -> list[str]:
    """All different, and every other one wrong."""
    rng, paths = Random(size), []
    for number in range(size):
        right, wrong = rng.choice(_BUGS) if number % 2 else ("", "")
        source = _RIGHT.replace(right, wrong.format(odd=round(rng.uniform(1.1, 1.9), 4))).replace(
            "history", f"steps_{number}"
        )
        path = folder / f"{number:05}" / "solution.py"
        path.parent.mkdir(parents=True)
        path.write_text(source)
        paths.append(str(path))
    return paths


def main(size: int = 500, large: int = 5000) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "code.yaml").write_text(f"seed: speed\nexercises: [{', '.join(_EXERCISES)}]\n")
        benches = [Bench(load_exercise(id), "speed") for id in _EXERCISES]
        calls = [
            (b.exercise.function, list(case.arguments.values())) for b in benches for case in (*b.visible, *b.hidden)
        ]
        (folder / "calls.json").write_text(json.dumps(calls))
        paths = write_class(folder / "class", size)

        def grade(submissions: str, cores: int, watch_memory: bool = False) -> tuple[float, float]:
            return timed(
                [*GRADER, "grade", "code.yaml", submissions, "--out", "out", "--jobs", str(cores)],
                cores,
                folder,
                watch_memory,
            )

        baselines = {"fresh interpreter": [_FRESH, _CALL + "run(sys.argv[1])"], "bare fork": [_CALL + _FORKS]}
        runs: defaultdict[str, list[float]] = defaultdict(list)
        for _ in range(_ROUNDS):
            for label, arguments in baselines.items():
                runs[label].append(timed([sys.executable, "-c", *arguments, *paths], 1, folder)[0])
            for label, cores in (("grader, one core", 1), ("grader, two cores", 2)):
                shutil.rmtree(folder / "out", ignore_errors=True)
                runs[label].append(grade("class", cores)[0])
            runs["rerun with nothing changed"].append(grade("class", 2)[0])
        students = json.loads((folder / "out/results.json").read_text())["students"]
        perfect = sum(student["score"] == student["max_score"] for student in students)
        print(f"{size} submissions with {len(calls)} calls each, {perfect} with full marks")
        for label, times in runs.items():
            print(f"{label}: {1000 * median(times) / size:.1f} ms each")
        fresh, fork, one, two, _ = map(median, runs.values())
        print(f"{fresh / one:.1f} times the fresh interpreter's rate, at {one / fork:.1f} times the bare fork's cost")
        print(f"two cores give {one / two:.2f} times one")
        if large:
            shutil.rmtree(folder / "out")
            write_class(folder / "large", large)
            seconds, memory = grade("large", 2, watch_memory=True)
            print(f"{large} submissions, two cores: {1000 * seconds / large:.1f} ms each, {memory:.0f} MB in all")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
