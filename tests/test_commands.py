"""The fixed interface, the Python API, and both languages."""

import subprocess
import sys
from string import Formatter

import pandas
import pytest

import grader as api

from . import catalogue, solutions
from .helpers import COMMAND, SGD_TABLE, F, grader, on_lecture_data, write


def test_list_solve_and_version():
    assert all(
        id in grader("list").out for id in ("lecture-sgd", "lecture-perceptron", "lecture-least-squares", "lecture-10")
    )
    assert "w₁ = 1.04 + 0.1·(8 − 5.62)·1 = 1.278" in grader("solve", "lecture-sgd").out
    assert "w₁ = 1,04 + 0,1·(8 − 5,62)·1 = 1,278" in grader("solve", "lecture-sgd", "--lang", "pl").out
    assert grader("solve", "lecture-sgd", "--json").json["weights"][::5] == [[0.9] * 3, [0.299928, 1.143732, 0.788964]]
    assert grader("solve", "lecture-least-squares", "--json").json["weights"] == [[-1, 2, 2]]
    assert api.__version__ in grader("--version").out


def test_a_long_run_is_shown_by_its_ends():
    exercise = on_lecture_data("linear-sgd", F, parameters={"beta": 0.01, "epochs": 1000})
    assert len(grader("solve", exercise, "--json").json["weights"]) == 6000
    assert "Step 6000" in (out := grader("solve", exercise).out) and "Step 3000" not in out


def test_exit_statuses():
    right, wrong = write("right.csv", SGD_TABLE), write("wrong.csv", SGD_TABLE.replace("1.62", "4"))
    files = (right, wrong, write("empty.csv", ""), "absent.csv", write("a.py", ""))
    assert [grader("check", "lecture-sgd", file).status for file in files] == [0, 1, 1, 2, 2]
    assert [
        grader(*call).status
        for call in (["check"], ["solve", "lecture-sgd", "--variant", 2], ["init", "c"], ["init", "c"])
    ] == [2, 2, 0, 2]


def test_check_loads_only_what_it_needs():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", "lecture-sgd", write("a.csv", SGD_TABLE)]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "yaml" in loaded and not loaded & {"numpy", "jinja2", "typst", "flask", "python_calamine", "xlsxwriter"}


def test_help_in_polish():
    text = subprocess.run([*COMMAND, "check", "--lang", "pl", "--help"], capture_output=True, text=True).stdout
    assert "Użycie:" in text and "Oceń jedną tabelę" in text


def test_every_message_has_a_compiled_translation_with_the_same_arguments():
    def arguments(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    stored = catalogue.stored()
    assert {message.id for message in stored if message.id} == {*catalogue.messages_in_source()}
    for message in (message for message in stored if message.id):
        id, forms = (message.id[0], message.string) if message.pluralizable else (message.id, [message.string])
        assert all(form and arguments(form) == arguments(id) for form in forms), id
    assert catalogue.COMPILED.read_bytes() == catalogue.compiled(stored)


def test_the_python_api():
    weights = api.solve("lecture-sgd").weights
    frame = pandas.DataFrame(api.solve("lecture-sgd").steps)
    for rows in (
        weights,
        weights[2:],
        [["w1", "w2", "w3"], *weights],
        frame,
        frame.to_numpy(),
        write("a.csv", SGD_TABLE),
    ):
        assert api.check("lecture-sgd", rows).score == 6
    assert api.check("lecture-least-squares", [-1, 2, 2]).status == "correct"
    assert api.check("linear-sgd-code", solutions.linear_sgd).score == 10
    doubled = api.check(
        api.load("linear-gd-code", lang="pl"), lambda X, y, w, b, n: solutions.linear_gd(X, y, w, 2 * b, n)
    )
    assert doubled.mistakes == ["doubled-update"] and "dwa razy za duża" in doubled._repr_html_()
    assert api.check("linear-gd-code", lambda *_: 1 / 0).status == "crashed"
    with pytest.raises(api.Refusal, match="Did you mean"):
        api.load("lecture-sdg")
