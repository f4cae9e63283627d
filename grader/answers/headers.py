"""Which column of the exercise a header names."""

import re
from collections.abc import Sequence

from reference.core import Quantity

from ..files.tables import folded
from ..problems.task import Column, Task

_STEP_HEADERS = (
    ("step", "krok", "stepno", "stepnumber", "nrkroku", "numerkroku", "iteration", "iteracja", "iter", "t", "k"),
    ("nr", "no", "lp", "i", "n", "row", "wiersz", "x", "example", "przyklad"),
    ("epoch", "epoka"),
)
"""In order of preference."""


class Headers:
    def __init__(self, task: Task) -> None:
        self.columns = {column.key: column for block in task.blocks for column in block.columns}
        self._spellings: dict[str, Column] = {}
        self._vectors: dict[str, list[Column]] = {}
        for column in self.columns.values():
            for name in self._names(column.quantity):
                self._spellings.setdefault(folded(column.named(name)), column)
                if column.index is None:
                    self._spellings.setdefault(folded(f"{name}(x)"), column)
                elif column not in (whole := self._vectors.setdefault(folded(name), [])):
                    whole.append(column)
                    self._spellings.setdefault(folded(f"{name}(x{column.index + 1})"), column)
        for columns in self._vectors.values():
            for alias in columns[-1].quantity.last_aliases:
                self._spellings.setdefault(folded(alias), columns[-1])

    @staticmethod
    def _names(quantity: Quantity) -> list[str]:
        return [name for name in (quantity.name, quantity.symbol, *quantity.aliases) if name]

    def column(self, header: str) -> Column | None:
        """Also a column beyond a vector's ends, with an index below 0 or past the last."""
        if header in self.columns:
            return self.columns[header]
        for name in (folded(header), folded(re.sub(r"(?i)\(.*\)|\b(after|new|po|now[ae])\b", "", header))):
            if name in self._spellings:
                return self._spellings[name]
            if (numbered := re.fullmatch(r"(\D+)(\d{1,2})", name)) and numbered[1] in self._vectors:
                whole, index = self._vectors[numbered[1]], int(numbered[2]) - 1
                if whole[0].quantity.parts:
                    return whole[index] if 0 <= index < len(whole) else None
                return Column(whole[0].quantity, index) if index < 0 or whole[0].quantity.counted else None
        return None

    def vector(self, header: str) -> list[Column]:
        """The columns of a vector that is written in one cell."""
        return self._vectors.get(folded(header), [])

    @staticmethod
    def step_position(row: Sequence[str], taken: Sequence[int]) -> int | None:
        names = ["nr" if cell.strip() == "#" else folded(cell) for cell in row]
        free = [(at, name) for at, name in enumerate(names) if at not in taken]
        return next((at for group in _STEP_HEADERS for at, name in free if name in group), None)

    def fit(self, row: Sequence[str]) -> int:
        """How much this row looks like a header."""
        cells = [cell.strip() for cell in row if len(cell) < 40 and not re.search(r"[;\t|]", cell)]
        named = sum(2 if self.column(cell) else bool(self.vector(cell)) for cell in cells)
        return named + (named > 0 and self.step_position(cells, ()) is not None)
