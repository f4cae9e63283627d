"""Finding an answer's headers and rows among whatever else the file holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..files.tables import SPACES, Table, folded, read_tables
from ..problems.task import Column, Task
from ..text import Refusal, msg
from .cells import Answer, Written, read_cell
from .headers import Headers
from .numbering import Line, by_step

_DITTO = re.compile(r"(?i)[-–— ]*(\"|''|\|\||//|〃)[-–— ]*|=|bez zmian|b/z|unchanged|no change|same")
_STEP_NUMBER = re.compile(r"\D{0,10}(\d{1,6})(?:[.,]0*)?\D{0,20}")


@dataclass(frozen=True)
class _Header:
    row: int
    width: int
    columns: dict[int, list[Column]]
    step: int | None


def sheets_for(exercise_id: str, tables: Sequence[Table]) -> list[Table]:
    return [table for table in tables if folded(table.name[:31]) == folded(exercise_id[:31])]


def read_file(task: Task, name: str, data: bytes) -> Answer:
    """From the sheet named after the exercise or, without one, the only sheet that holds an answer."""
    headers = Headers(task)
    tables = read_tables(name, data, headers.fit)
    tables = sheets_for(task.exercise.id, tables) or tables
    filled = [table for table in tables if any(_header(headers, table, r) for r in range(len(table.rows)))]
    if len(filled) > 1:
        raise Refusal(msg("Several sheets could be the answer. Name the right one “{id}”.", id=task.exercise.id[:31]))
    return read_answer(task, (filled or tables)[0]) if tables else {}


def read_answer(task: Task, table: Table) -> Answer:
    return by_step(task, list(_lines(Headers(task), table)))


def _header(headers: Headers, table: Table, row: int) -> _Header | None:
    cells = [cell.strip() for cell in table.rows[row][:200]]
    if not any(map(str.isalpha, "".join(cells))):
        return None
    columns = {at: [column] for at, cell in enumerate(cells) if (column := headers.column(cell))}
    named = {found[0].quantity for found in columns.values()}
    columns |= {
        at: whole
        for at, cell in enumerate(cells)
        if at not in columns and (whole := headers.vector(cell)) and whole[0].quantity not in named
    }
    step = headers.step_position(cells, list(columns))
    # A row of values may hold a class that is spelt like a header, and a title may hold a word that is one.
    numeric = sum(bool(re.fullmatch(r"[-−]?[\d.,/]+", cell)) for cell in cells)
    if not columns or numeric >= len(columns) or (step is None and 3 * len(columns) < sum(map(bool, cells))):
        return None
    return _Header(row, len(cells), columns, step)


def _check(header: _Header, headers: Headers) -> None:
    keys = [column.key for columns in header.columns.values() for column in columns]
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise Refusal(msg("Row {row} has two columns for {name}. Keep one.", row=header.row + 1, name=twice))
    for column, *_ in header.columns.values():
        wanted = [key for key, other in headers.columns.items() if other.quantity == column.quantity]
        if column.index == -1 and wanted[-1] not in keys:
            raise Refusal(
                msg(
                    "The column {name} could be the first or the last one. Name the columns {names}.",
                    name=column.key,
                    names=", ".join(wanted),
                )
            )


def _lines(headers: Headers, table: Table) -> Iterator[Line]:
    header: _Header | None = None
    above: dict[str, Written] = {}
    for row, texts in enumerate(table.rows):
        if found := _header(headers, table, row):
            header = found
        elif header and (line := _line(header, table, row, above)):
            _check(header, headers)
            _check_width(header, table, line, texts)
            above |= line.cells
            yield line
    if header is None and any(cell.strip() for texts in table.rows for cell in texts):
        example = ", ".join(["step", *headers.columns][:8])
        raise Refusal(msg("No header row was found. Above the numbers, write: {header}", header=example))


def _line(header: _Header, table: Table, row: int, above: dict[str, Written]) -> Line | None:
    texts = [*table.rows[row], *[""] * header.width]
    cells: dict[str, Written] = {}
    for at, columns in header.columns.items():
        text = texts[at].strip()
        parts = [text] * len(columns)
        if len(columns) > 1 and not _DITTO.fullmatch(text):
            inner = text.strip("[]()")
            splits = (re.split(mark, inner) for mark in (";", r",\s+", r"\s+", ","))
            parts = next((split for split in splits if len(split) == len(columns)), parts)
        for column, part in zip(columns, parts):
            ditto = above.get(column.key) if _DITTO.fullmatch(part) else None
            if column.index != -1 and (cell := ditto or read_cell(part, column.quantity, table.address(row, at))):
                cells[column.key] = cell
    label = "" if header.step is None else texts[header.step].strip()
    number = _STEP_NUMBER.fullmatch(label)
    readable = any(cell.value is not None for cell in cells.values())
    # Text below the table, such as a signature or a sum, is no step.
    if not cells or not (number or readable) or (not number and label and above):
        return None
    return Line(row, header.row, int(number[1]) if number else None if not label else 0, cells)


def _check_width(header: _Header, table: Table, line: Line, texts: Sequence[str]) -> None:
    if table.separator == "," and any(cell.strip().isdigit() for cell in texts[header.width :]):
        raise Refusal(
            msg(
                "Row {row} has more cells than the header, so its commas could be separators or decimal commas. "
                "Separate the cells with semicolons, or write decimal points.",
                row=line.row + 1,
            )
        )
    if table.separator in SPACES and len(texts) != header.width and line.number != 0:
        raise Refusal(
            msg(
                "Row {row} does not have one value for each header, and spaces do not show which is missing. "
                "Put “-” in empty cells, or separate the cells with semicolons.",
                row=line.row + 1,
            )
        )
