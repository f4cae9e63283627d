"""An exercise as its reader meets it: plain data that the sheets, the keys and the practice page all draw."""

from collections.abc import Iterable
from typing import Any

from reference.core import Text, Value
from reference.core.algorithm import flat

from ..marking.working import worked_step
from ..problems.task import Block, Task, subscripted
from ..specs.schema import as_text
from ..text import Maths, Words, counted, exactly, msg, say

_EXACT_PLACES = 10


def _written(value: Value, lang: str) -> str:
    if isinstance(value, list | tuple):
        return "[" + ("; " if lang == "pl" else ", ").join(_written(item, lang) for item in value) + "]"
    return say(value if isinstance(value, str | Text) else Maths(exactly(value, _EXACT_PLACES)), lang)


def data_table(task: Task, lang: str) -> list[list[str]]:
    problem = task.problem
    target = ["f" if task.model.target == "number" else "c"] * bool(problem.target)
    header = ["x", *(subscripted(f"a{n + 1}") for n in range(len(problem.attributes[0]))), *target]
    rows = [[n + 1, *row, *problem.target[n : n + 1]] for n, row in enumerate(problem.attributes)]
    return [header, *([_written(x, lang) for x in row] for row in rows)]


def givens(task: Task, lang: str) -> list[str]:
    def stated(name: str, value: Value) -> str:
        label = task.model.labels.get(name, name if "(" in name else subscripted(name))
        return f"{say(label, lang)}{':' if isinstance(label, Text) else ' ='} {_written(value, lang)}"

    return [stated(name, value) for name, value in task.model.givens().items()]


def worked(task: Task, steps: Iterable[int], lang: str, places: int | None = None) -> list[dict[str, Any]]:
    def caption(step: int) -> str:
        about = task.caption(step)
        return say(msg("Step {step}", step=step), lang) + (f" ({about})" if about else "")

    return [
        {
            "caption": caption(step),
            "lines": [say(line, lang) for line in worked_step(task, step, places or task.places, lang)],
        }
        for step in steps
    ]


def answer_tables(task: Task, lang: str, solved: bool = False) -> list[dict[str, Any]]:
    """Blank after the given steps, unless `solved`."""

    def table(block: Block) -> dict[str, Any]:
        steps = [step for step in block.steps if not solved or step <= task.length]
        rows = [
            {
                "step": step,
                "caption": task.caption(step),
                "given": step <= task.given,
                "cells": [
                    say(column.shown(column.of(task.trace[step]), task.places), lang)
                    if solved or step <= task.given
                    else ""
                    for column in block.columns
                ],
            }
            for step in steps
        ]
        columns = [
            {"key": c.key, "label": c.label, "options": [say(option, lang) for option in c.quantity.options]}
            for c in block.columns
        ]
        return {"columns": columns, "captioned": any(row["caption"] for row in rows), "rows": rows}

    return [table(block) for block in task.blocks]


def instructions(task: Task) -> list[Words]:
    decimals = task.exercise.spec.decimals
    found: list[Words] = []
    if decimals and any(x != int(x) for row in task.trace for x in flat(row.values())):
        found.append(
            counted(
                "Where a value is not exact, give at least {n} decimal place, or a fraction.",
                "Where a value is not exact, give at least {n} decimal places, or a fraction.",
                decimals,
            )
        )
    quantities = dict.fromkeys(column.quantity for block in task.blocks for column in block.columns)
    if optional := [q.symbol or q.name for q in quantities if not task.is_required(q) and not q.free]:
        found.append(msg("Optional, and marked if you fill them in: {names}.", names=", ".join(optional)))
    if task.open_ended:
        found.append(msg("You may not need every row."))
    return found


def heading(task: Task, lang: str) -> dict[str, Any]:
    exercise = task.exercise
    points = msg("{points} pts", points=Maths(exactly(exercise.spec.points)))
    return {"id": exercise.id, "title": say(exercise.title, lang), "points": say(points, lang)}


def statement(task: Task, lang: str) -> dict[str, Any]:
    """All that the hand and the code form of an exercise have in common."""
    from .markup import formula, markdown  # Slow to import, and a terminal has no use for it.

    exercise, model = task.exercise, task.model
    own_text = as_text(exercise.spec.text)
    return heading(task, lang) | {
        "text": markdown(say(own_text or "", lang)),
        "task": markdown(say(model.code_task if exercise.is_code else model.task, lang)),
        "formulas": [[formula(part) for part in latex.split(r", \quad")] for latex in model.formulas],
        "conventions": [markdown(say(text, lang), inline=True) for text in model.conventions],
        "data": data_table(task, lang),
        "givens": givens(task, lang),
        "worked": worked(task, range(1, task.given + 1), lang),
        "tables": [] if exercise.is_code else answer_tables(task, lang),
        "instructions": "" if exercise.is_code else " ".join(say(words, lang) for words in instructions(task)),
    }
