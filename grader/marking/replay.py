"""Redoing each step of a table from the student's own earlier values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reference.core import Algorithm, Row, Text, Trace, Value, Vector, value_of
from reference.core.formula import Expr, as_expr, shortened

from ..answers import Answer, Written
from ..problems.task import Column, Task, quick
from .habits import SLIPPED, UNWRITTEN, WRITTEN
from .result import FAULTS, Verdict
from .rounding import Allowance

_MOST_TRACKS = 4


@dataclass
class Judged:
    column: Column
    written: Written | None
    computed: Expr
    verdict: Verdict | None = None
    gap: float = 0


@dataclass
class Redone:
    """One step, redone on one reading of the steps before it."""

    step: int
    past: Trace
    cells: list[Judged] = field(default_factory=list)
    objection: Text | None = None

    @cached_property
    def wrong(self) -> list[Judged]:
        return [cell for cell in self.cells if cell.verdict == "wrong"]

    @cached_property
    def verdict(self) -> Verdict | None:
        """None for an optional step that was left out."""
        verdicts = {cell.verdict for cell in self.cells}
        worst_first: tuple[Verdict, ...] = (*FAULTS, "carried", "correct")
        return next((verdict for verdict in worst_first if verdict in verdicts), None)

    @property
    def passed(self) -> bool:
        return self.verdict in ("correct", "carried")


@dataclass(frozen=True)
class Track:
    """A reading of the table so far. A wrong cell was either gone on from, or only miscopied."""

    rows: Trace
    slipped: bool = False


class _CheckingRow(Row):
    def __init__(self, replay: "Replay", redone: Redone, believe: bool, slipped: bool) -> None:
        self.replay, self.redone, self.believe, self.slipped = replay, redone, believe, slipped
        self.written = replay.answer.get(redone.step, {})

    def put(self, name: str, value: Value) -> Value:
        columns = self.replay.task.columns_for(name, value)
        quantity = columns[0].quantity
        items = value if isinstance(value, Vector) else [value]
        cells = [Judged(c, self.written.get(c.key), as_expr(x)) for c, x in zip(columns, items)]
        for cell in cells:
            if cell.written is None:
                cell.verdict = "missing" if self.replay.task.is_required(quantity) else None
            elif cell.written.value is None:
                cell.verdict = "unreadable"
        if not quantity.free:
            self._judge([cell for cell in cells if cell.written and not cell.verdict])
        kept = [self._kept(cell) for cell in cells]
        self.redone.cells += cells
        while quantity.counted and (surplus := Column(quantity, len(cells))).key in self.written:
            cells.append(Judged(surplus, self.written[surplus.key], Expr(None), "wrong"))
            self.redone.cells.append(cells[-1])
        self[name] = Vector(kept) if isinstance(value, Vector) else kept[0]
        return self[name]

    def _judge(self, cells: Sequence[Judged]) -> None:
        if not cells:
            return
        allowance = self.replay.allowance
        expected = [self.replay.expected(self.redone.step, cell.column) for cell in cells]
        numbers = [(written_value(cell), cell.computed, due) for cell, due in zip(cells, expected)]
        if cells[0].column.quantity.options:
            gaps = [0.0 if x == due or is_best(int(x), own) else None for x, own, due in numbers]
        else:
            gaps = allowance.gaps(numbers)
        for cell, gap, (x, _, due) in zip(cells, gaps, numbers):
            if gap is None:
                cell.verdict = "wrong"
                self.slipped |= self.believe
            else:
                cell.gap, cell.verdict = gap, "carried" if self.slipped and allowance.gap(x, due) >= 1 else "correct"

    def _kept(self, cell: Judged) -> Value:
        if cell.verdict in ("correct", "carried"):
            return Expr(quick(written_value(cell)), WRITTEN, (cell.computed,))
        if cell.verdict == "wrong" and self.believe:
            return Expr(written_value(cell), SLIPPED, (cell.computed,))
        jotted = Expr(shortened(cell.computed.value), UNWRITTEN, (cell.computed,))
        if self.redone.step <= self.replay.task.given:  # Some round the printed values, and some do not.
            return Expr(jotted.value, "either", (jotted, Expr(jotted.value)))
        return jotted


def written_value(cell: Judged) -> Value:
    return cell.written and cell.written.value


def is_best(index: int, computed: Expr) -> bool:
    if computed.op == "argmax":
        return bool(computed.args[index].value == computed.args[computed.value].value)
    return bool(index == computed.value)


class Replay:
    def __init__(self, task: Task, answer: Answer, allowance: Allowance, expected: Trace = ()) -> None:
        """Values of the `expected` trace pass, whatever came before them."""
        self.task, self.answer, self.allowance, self._expected = task, answer, allowance, expected
        self.last_written = max(answer, default=0)
        self.tracks: list[Track] = []

    def expected(self, step: int, column: Column) -> Value:
        return column.of(self._expected[step]) if step < len(self._expected) else None

    def redo(self, model: Algorithm, track: Track, believe: bool = True) -> tuple[Redone, Track]:
        redone = Redone(len(track.rows), track.rows)
        row = _CheckingRow(self, redone, believe, track.slipped)
        model.step(row, track.rows)
        if free := [cell for cell in redone.cells if cell.column.quantity.free]:
            _judge_freely(model, redone, free, row)
        return redone, Track([*track.rows, Row(row)], row.slipped)

    def after_given(self, model: Algorithm) -> Track:
        """The given steps are not marked, but a student's own rounding of them is gone on from."""
        track = Track([model.start()])
        for _ in range(self.task.given):
            track = self.redo(model, track, believe=False)[1]
        return track

    def steps(self, model: Algorithm, given: Track | None = None) -> Iterator[Redone]:
        """Each marked step up to the last one written. It goes on from `given`, or does those steps too."""
        self.tracks = [given or self.after_given(model)]
        for _ in range(self.task.given, self.last_written):
            if not (running := [track for track in self.tracks if not model.finished(track.rows)]):
                return
            readings = []
            for track in running:
                readings.append(self.redo(model, track))
                if readings[-1][0].wrong:
                    readings.append(self.redo(model, track, believe=False))
            fewest = min(len(redone.wrong) for redone, _ in readings)
            best = [reading for reading in readings if len(reading[0].wrong) == fewest]
            if len(best) > _MOST_TRACKS:
                best = [*best[: _MOST_TRACKS - 1], best[-1]]
            self.tracks = [track for _, track in best]
            yield next((redone for redone, track in best if not track.slipped), best[0][0])

    def ended(self, model: Algorithm) -> bool:
        """Whether the table may stop where the replay did."""
        return any(
            model.finished(t.rows) or model.may_stop(t.rows) or (not t.slipped and len(t.rows) == len(self._expected))
            for t in self.tracks
        )


def _judge_freely(model: Algorithm, redone: Redone, cells: Sequence[Judged], row: Mapping[str, Value]) -> None:
    if not any(cell.written for cell in cells):
        return
    answer: dict[str, Value] = {}
    for name in dict.fromkeys(cell.column.quantity.name for cell in cells):
        values = [written_value(cell) for cell in cells if cell.column.quantity.name == name]
        answer[name] = Vector(values) if isinstance(row[name], Vector) else values[0]
    objection = model.objection(answer)
    if objection and any(cell.verdict == "unreadable" for cell in cells):
        return  # Words in place of values are fine only where no values are needed.
    redone.objection = objection
    for cell in cells:
        agreed = cell.column.quantity.options and written_value(cell) == value_of(cell.computed)
        cell.verdict = None if cell.written is None else "wrong" if redone.objection and not agreed else "correct"
    if redone.objection and not any(cell.verdict == "wrong" for cell in cells):
        cells[-1].verdict = "missing"
