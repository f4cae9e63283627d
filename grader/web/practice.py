"""What the page is told about a half-finished table: only what has been asked for."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..answers import Answer, read_cell
from ..answers.template import as_csv, template_rows
from ..marking.hand import mark_table
from ..marking.pictures import picture
from ..marking.result import Result
from ..problems.task import Column, Task
from ..reports import labels
from ..reports.plots import figures
from ..text import Maths, Words, msg, say

RUNGS = (
    msg("Where is the error?"),
    msg("What is the likely mistake?"),
    msg("Show the formula with my numbers"),
    msg("Show the answer"),
)
RUNGS_ALLOWED = {"where": 1, "hint": 2, "solution": 4}


class Work(BaseModel):
    cells: dict[int, dict[str, Annotated[str, Field(max_length=200)]]]
    upto: int = Field(default=0, ge=0)
    """The last row that the student has asked to have checked."""
    finished: bool = False
    rung: int = Field(default=0, ge=0, le=len(RUNGS))
    frame: int | None = Field(default=None, ge=0)


def _answer(task: Task, work: Work) -> Answer:
    upto = min(work.upto, task.blocks[-1].steps[-1])
    answer: Answer = {step: {} for step in range(task.given + 1, upto + 1)}
    for step, row in answer.items():
        for column in task.columns(step):
            if cell := read_cell(work.cells.get(step, {}).get(column.key, ""), column.quantity, column.label):
                row[column.key] = cell
    return answer


def report(task: Task, work: Work, lang: str) -> dict[str, Any]:
    rung = min(work.rung, RUNGS_ALLOWED[task.exercise.spec.reveal])
    answer = _answer(task, work)
    claimed = work.finished if task.open_ended else work.upto >= task.length
    result = mark_table(task, answer, diagnose=rung > 1 or claimed)
    steps = [step for step in result.steps if step.step <= work.upto]
    faulty = result.first_error is not None and result.first_error.step <= work.upto
    over = claimed and len(steps) == len(result.steps)
    reply: dict[str, Any] = {
        "verdicts": {step.step: {cell.key: cell.verdict for cell in step.cells if cell.verdict} for step in steps},
        "message": " ".join(say(words, lang) for words in _message(task, result, answer, claimed, over)),
        "over": over,
        "solved": over and result.status == "correct",
        "help": [[say(line, lang) for line in lines] for lines in _help(result, rung)] if faulty else [],
    }
    drawn = result.picture if answer else picture(task.in_floats, task.trace[: task.given + 1], task.trace)
    if drawn and (len(drawn.own) > 1 or drawn.points):
        own = replace(drawn, right=(), right_loss=())
        moving = len(set(own.own)) > 1
        reply["frames"] = len(own.own) if moving else 1
        reply["figures"] = figures(own, lang, None if work.frame is None else min(work.frame, reply["frames"] - 1))
    return reply


def _message(task: Task, result: Result, answer: Answer, claimed: bool, over: bool) -> list[Words]:
    if over:
        score = labels.score(result.score, result.max_score)
        return [
            msg("All correct: {score}.", score=score)
            if result.status == "correct"
            else msg("Finished: {score}.", score=score)
        ]
    if claimed:
        return [msg("The run is not over yet.")]
    last = max(answer, default=0)
    step = next((step for step in result.steps if step.step == last), None)
    if step is None:
        return [msg("The run is already over.")] if answer.get(last) and task.open_ended else []
    problems = [cell.problem for cell in answer[last].values() if cell.problem]
    return [msg("Step {step}: {verdict}.", step=last, verdict=labels.VERDICTS[step.verdict][1]), *problems[:1]]


def _help(result: Result, rung: int) -> list[list[Words]]:
    lines = result.working[0].lines if result.working else ()
    formulas = [Maths(re.sub(r" [=≈] [^=≈]*$", " = ?", line.text)) for line in lines]
    rungs: list[list[Words]] = [
        [labels.headline(result) or ""],
        [*result.hints, *result.notes[:1] * ("too-few-places" in result.mistakes)]
        or [msg("No mistake so far. Fill in the row.")],
        [*formulas] or [msg("There is no formula for this step.")],
        [*lines] or [msg("There is no formula for this step.")],
    ]
    return rungs[:rung]


def answer_file(task: Task, work: Work, lang: str) -> bytes:
    def filled(step: int, column: Column) -> Words | None:
        text = work.cells.get(step, {}).get(column.key, "").strip()
        cell = read_cell(text, column.quantity, "")
        return (
            Maths(text)
            if cell and cell.value is not None and cell.text == text and not column.quantity.options
            else text
        )

    return as_csv(template_rows(task, lang, filled), lang)
