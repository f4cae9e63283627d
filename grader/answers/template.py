"""The answer table as a file that the reader takes back."""

from collections.abc import Callable, Sequence
from itertools import groupby

from reference.core import Algorithm, Trace, Value

from ..files.workbooks import Heading
from ..files.writing import csv_bytes, inert
from ..problems.task import Column, Task, columns_in
from ..text import Maths, Words, msg, number, say

Rows = list[list[object]]
"""Cells are words, or None where the student is to write."""


def _cell(column: Column, value: Value, places: int) -> Words | None:
    # Always decimals, since a spreadsheet would make a date of 2/3.
    return None if value is None else column.shown(value, 0) if column.quantity.options else number(value, places)


def _block(
    model: Algorithm, columns: Sequence[Column], steps: Sequence[int], lang: str, cell: Callable[[int, Column], object]
) -> Rows:
    captioned = any(model.caption(step) for step in steps)
    header = [say(msg("step"), lang), *[say(msg("example"), lang)] * captioned, *(column.key for column in columns)]
    rows: Rows = [[step, *[model.caption(step)] * captioned, *(cell(step, c) for c in columns)] for step in steps]
    return [[*map(Heading, header)], *rows, []]


def template_rows(
    task: Task, lang: str, filled: Callable[[int, Column], Words | None] = lambda step, column: None
) -> Rows:
    def cell(step: int, column: Column) -> Words | None:
        return _cell(column, column.of(task.trace[step]), task.places) if step <= task.given else filled(step, column)

    return [row for block in task.blocks for row in _block(task.model, block.columns, block.steps, lang, cell)][:-1]


def trace_rows(model: Algorithm, trace: Trace, places: int, lang: str) -> Rows:
    """What a student who computed this trace would write."""
    rows: Rows = []
    for _, grouped in groupby(range(1, len(trace)), lambda step: tuple(trace[step])):
        steps = list(grouped)
        columns = columns_in(model, trace[steps[0]])
        rows += _block(model, columns, steps, lang, lambda step, c: _cell(c, c.of(trace[step]), places))
    return rows[:-1]


def as_csv(rows: Rows, lang: str) -> bytes:
    """As a spreadsheet in this language would save it."""

    def text(cell: Value) -> str:
        return (
            say(cell, lang).replace("−", "-")
            if isinstance(cell, Maths)
            else ""
            if cell is None
            else inert(say(cell, lang))
        )

    return csv_bytes([[*map(text, row)] for row in rows], ";" if lang == "pl" else ",")


def for_workbook(rows: Rows, lang: str) -> Rows:
    def value(cell: Value) -> object:
        if isinstance(cell, Maths):
            return float(cell.text.replace("−", "-"))
        return cell if cell is None or isinstance(cell, str | int) else say(cell, lang)

    return [[*map(value, row)] for row in rows]
