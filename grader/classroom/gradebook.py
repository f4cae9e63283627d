"""The teacher's own Moodle worksheet or Canvas gradebook, with only the grades filled in."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from reference.core import Text, Unusable
from reference.core.settings import parse_number

from ..files.roster import MOODLE_IDS, Person, platform_of, read_roster
from ..files.tables import folded
from ..files.writing import csv_bytes
from ..text import Refusal, msg, nearest, shown

_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)")


class Gradebook:
    def __init__(self, path: Path, title: Text, column: str | None) -> None:
        self.path = path
        roster = read_roster(path, (*MOODLE_IDS, "id"))
        self._table, self._header = roster.table, roster.table.rows[roster.header]
        platform = platform_of(self._header)
        if platform is None or len(self._table.separator) != 1:
            raise Refusal(
                msg("{path} is neither a Moodle grading worksheet nor a Canvas gradebook, as CSV.", path=str(path))
            )
        self.platform = platform
        self.people: dict[str, Person] = {re.sub(r"\D", "", person.id): person for person in roster.people}
        """By participant number or user id."""
        self._column = self._named("grade", "ocena") if platform == "moodle" else self._canvas_column(title, column)

    def _named(self, *names: str) -> int:
        return next((at for at, cell in enumerate(self._header) if folded(cell) in names), -1)

    def _canvas_column(self, title: Text, wanted: str | None) -> int:
        titles = {at: match[1] for at, cell in enumerate(self._header) if (match := _CANVAS_COLUMN.fullmatch(cell))}
        names = {folded(name) for name in ([wanted] if wanted else [title.en, title.pl])}
        found = [at for at in titles if {folded(titles[at]), folded(self._header[at])} & names]
        if len(found := found or ([] if wanted else list(titles))) != 1:
            fix = nearest(wanted or "", [self._header[at] for at in titles])
            raise Refusal(msg("Say which column of {path} to fill, with --column. {fix}", path=str(self.path), fix=fix))
        return found[0]

    def _maximum(self, row: list[str]) -> float | None:
        at = self._named("maximumgrade", "maksymalnaocena") if self.platform == "moodle" else self._column
        if self.platform == "canvas":
            row = next((r for r in self._table.rows if r and folded(r[0]) == "pointspossible"), [])
        try:
            return float(parse_number(row[at])) if 0 <= at < len(row) else None
        except Unusable:
            return None

    @cached_property
    def _groups(self) -> dict[str, dict[str, list[str]]]:
        """The members' numbers, by a group's folded name and then by its exact one."""
        groups: dict[str, dict[str, list[str]]] = {}
        at = self._named("group", "grupa")
        for number, person in self.people.items():
            if at >= 0 and (name := "".join(self._table.rows[person.row][at:][:1])):
                groups.setdefault(folded(name), {}).setdefault(name, []).append(number)
        return groups

    def members(self, group: str) -> list[str]:
        """The numbers in the group that a download's folder is named after, if the assignment is for groups."""
        # The download drops the marks that a file's name cannot hold.
        alike = self._groups.get(folded(group), {})
        return next(iter(alike.values())) if len(alike) == 1 else alike.get(group, [])

    def is_graded(self, number: str) -> bool:
        return any(cell.strip() for cell in self._table.rows[self.people[number].row][self._column :][:1])

    def filled(self, scores: Mapping[str, float | None], full: float) -> bytes:
        """Scores are by number, and are scaled to the platform's maximum. A row without one is left alone."""
        rows = [list(row) for row in self._table.rows]
        for number, score in scores.items():
            if score is not None:
                row = rows[self.people[number].row]
                row += [""] * (self._column + 1 - len(row))
                maximum = self._maximum(row)
                row[self._column] = shown(score * maximum / full if maximum and full else score, 2)
        return csv_bytes(rows, self._table.separator, "utf-8-sig" if self.platform == "moodle" else "utf-8")
