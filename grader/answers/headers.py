"""Which column of the exercise a header names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..files.tables import folded
from ..problems.task import Column, Task

_STEP_HEADERS = (
    ("step", "krok", "stepno", "stepnumber", "nrkroku", "numerkroku", "iteration", "iteracja", "iter", "t", "k"),
    ("nr", "no", "lp", "i", "n", "row", "wiersz", "x", "example", "przyklad"),
    ("epoch", "epoka"),
)
"""In order of preference."""
_AFTER = re.compile(r"(?i)\([^()]*\)|\b(after|new|next|updated?|the step|po|kroku|aktualizacji|now[aey])\b")
_BEFORE = re.compile(r"(?i)\b(before|old|previous|przed|star[aey])\b")


@dataclass(frozen=True)
class Header:
    row: int
    width: int
    columns: dict[int, list[Column]]
    """By position. A whole vector may stand under one header."""
    step: int | None
    unknown: list[str]

    @property
    def is_a_name_alone(self) -> bool:
        """Such as `AᵀA`, written above its matrix."""
        return self.step is None and not self.unknown and [len(c) > 1 for c in self.columns.values()] == [True]


class Headers:
    def __init__(self, task: Task) -> None:
        self.columns = {column.key: column for block in task.blocks for column in block.columns}
        self._spellings: dict[str, Column] = {}
        self._vectors: dict[str, list[Column]] = {}
        for column in self.columns.values():
            quantity = column.quantity
            for name in filter(None, (quantity.name, quantity.symbol, *quantity.aliases)):
                self._spellings.setdefault(folded(column.named(name)), column)
                if column.index is not None and column not in (whole := self._vectors.setdefault(folded(name), [])):
                    whole.append(column)
                    self._spellings.setdefault(folded(f"{name}(x{column.index + 1})"), column)
        for columns in self._vectors.values():
            for alias in columns[-1].quantity.last_aliases:
                self._spellings.setdefault(folded(alias), columns[-1])

    def _column(self, name: str) -> Column | None:
        """Also a column beyond a vector's ends, with an index below 0 or past the last."""
        if name in self._spellings:
            return self._spellings[name]
        if not (numbered := re.fullmatch(r"(\D+)(\d{1,2})", name)) or numbered[1] not in self._vectors:
            return None
        whole, index = self._vectors[numbered[1]], int(numbered[2]) - 1
        if whole[0].quantity.parts:
            return whole[index] if 0 <= index < len(whole) else None
        return Column(whole[0].quantity, index) if index < 0 or whole[0].quantity.counted else None

    def named_by(self, header: str) -> list[Column]:
        """One column, a whole vector's, or none."""
        if header in self.columns:
            return [self.columns[header]]
        words = header.replace("_", " ")
        if len(header) > 40 or _BEFORE.search(words) or re.search(r"[;\t|≠Δ∆]", header):
            return []
        for name in (folded(header), folded(_AFTER.sub("", words))):
            if found := [column] if (column := self._column(name)) else self._vectors.get(name):
                return found
        return []

    def read(self, row: int, texts: Sequence[str]) -> Header | None:
        cells = [cell.strip() for cell in texts[:200]]
        columns = {
            at: found for at, cell in enumerate(cells) if any(map(str.isalpha, cell)) and (found := self.named_by(cell))
        }
        singly = {found[0].quantity for found in columns.values() if len(found) == 1}
        columns = {at: found for at, found in columns.items() if len(found) == 1 or found[0].quantity not in singly}
        others = {
            at: "nr" if cell == "#" else folded(cell) for at, cell in enumerate(cells) if cell and at not in columns
        }
        step = next((at for group in _STEP_HEADERS for at, name in others.items() if name in group), None)
        # A row of values may hold a class that is spelt like a header, and a title may hold a word that is one.
        numeric = sum(bool(re.fullmatch(r"[-−]?[\d.,/]+", cell)) for cell in cells)
        if numeric >= len(columns) or (step is None and len(others) > 2 * len(columns)):
            return None
        unknown = [cells[at] for at, name in others.items() if not any(name in group for group in _STEP_HEADERS)]
        return Header(row, len(cells), columns, step, unknown)

    def fit(self, texts: Sequence[str]) -> int:
        """How much this row looks like a header."""
        header = self.read(0, texts)
        return sum(1 + (len(c) == 1) for c in header.columns.values()) + (header.step is not None) if header else 0
