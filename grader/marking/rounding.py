"""Whether rounding explains the gap between a written value and the computed one.

A value passes if it is less than one unit of the last asked place from what the student's own numbers give.
Beyond that it must pass two tests: rounding at every operation could reach it (an interval), and some
real way of rounding comes close to it (a habit). The interval alone would hide slips in a long sum; habits
alone would forgive small errors in arithmetic that needs no rounding.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from reference.core import Value
from reference.core.formula import OPERATIONS, Expr, fold

from ..specs.schema import Tolerance

Interval = tuple[float, float]
WRITTEN = "written"
"""The operation of a value that the student wrote and that passed. Its operand is the computed value."""
SLIPPED = "slipped"
"""The same for a wrong value that the student went on from."""

_UNITS_FROM_A_HABIT = 4
_ANYTHING = (-math.inf, math.inf)
_INEXACT = frozenset({"mul", "div", "power", "exp", "ln", "sqrt", "det", "noted"})


class Habit(NamedTuple):
    places: int
    mode: str
    rounds: frozenset[str]
    route: int
    """Which of two ways to the same value the student takes."""
    reuses_written: bool

    def rounded(self, value: Value) -> Value:
        top, bottom = abs(value).as_integer_ratio()
        scale = 10**self.places
        if scale % bottom == 0:
            return value
        whole, rest = divmod(top * scale, bottom)
        if self.mode != "cut":
            whole += 2 * rest > bottom or (2 * rest == bottom and (self.mode == "up" or whole % 2 == 1))
        return Fraction(whole if value > 0 else -whole, scale)


class Allowance:
    def __init__(self, decimals: int, tolerance: Tolerance | None) -> None:
        self.decimals = decimals
        self.unit = Fraction(1, 10**decimals)
        self.tolerance = tolerance
        self._intervals: dict[Expr, Interval] = {}
        self._habits: dict[Habit, dict[Expr, Value]] = {}

    def _all_habits(self) -> dict[Habit, dict[Expr, Value]]:
        if not self._habits:
            noted = frozenset({"noted"})
            exact = [Habit(0, "", frozenset(), 0, reuses) for reuses in (False, True)]
            rest = product((self.decimals, self.decimals + 1), ("up", "cut", "even"), (noted, _INEXACT), (0, 1), (True, False))
            self._habits = {habit: {} for habit in (*exact, *(Habit(*choice) for choice in rest))}
        return self._habits

    def gap(self, written: Fraction, value: Value) -> float:
        """In units of the last asked place."""
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            return math.inf
        # Exact up to here, so that a gap of one unit is one on either side. No file keeps over 15 digits.
        return float(min(abs(written - Fraction(value)) / max(self.unit, abs(written) / 10**13), 10**9))

    def gaps(self, cells: Sequence[tuple[Fraction, Expr, Value]]) -> list[float | None]:
        """For one quantity's (written, computed, expected) cells: the gap of each that passes, else None."""
        if self.tolerance:
            return [0 if self._tolerated(w, own.value) or self._tolerated(w, due) else None for w, own, due in cells]
        near = [self.gap(written, own.value) for written, own, _ in cells]
        if max(near) >= 1:
            near = [min(gap, self.gap(written, due)) for gap, (written, _, due) in zip(near, cells)]
        reachable = [gap >= 1 and self._reaches(own, written) for gap, (written, own, _) in zip(near, cells)]
        fitted = self._best_habit(cells) if any(reachable) else near
        return [
            gap if gap < 1 else fit if reached and fit <= _UNITS_FROM_A_HABIT else None
            for gap, fit, reached in zip(near, fitted, reachable)
        ]

    def drift(self, computed: Expr) -> float:
        """How far from the exact value honest rounding may lead, where no earlier step can be seen."""
        if self.tolerance:
            return float(self.tolerance.absolute + self.tolerance.relative * abs(computed.value))
        values = [self._by_habit(computed, habit, known) for habit, known in self._all_habits().items()]
        farthest = max(float(abs(value - computed.value)) for value in values if value == value)
        return farthest + float(self.unit) / 2 if farthest else 0

    def _tolerated(self, written: Fraction, value: Value) -> bool:
        assert self.tolerance
        if self.gap(written, value) == math.inf:
            return False
        return bool(abs(written - Fraction(value)) <= self.tolerance.absolute + self.tolerance.relative * abs(value))

    def _best_habit(self, cells: Sequence[tuple[Fraction, Expr, Value]]) -> list[float]:
        """One habit has to explain a whole vector, which leaves a slip in one cell nowhere to hide."""
        best: list[float] = []
        least = math.inf
        for habit, known in self._all_habits().items():
            gaps = [self.gap(written, self._by_habit(own, habit, known)) for written, own, _ in cells]
            if (misfit := sum(min(gap, 2 * _UNITS_FROM_A_HABIT) for gap in gaps)) < least:
                best, least = gaps, misfit
            if max(gaps) < 1:
                return gaps
        return best

    @staticmethod
    def _by_habit(root: Expr, habit: Habit, known: dict[Expr, Value]) -> Value:
        def parts(node: Expr) -> Sequence[Expr]:
            if node.op == SLIPPED or (node.op == WRITTEN and habit.reuses_written):
                return ()
            return node.args[habit.route : habit.route + 1] if node.op == "either" else node.args

        def join(node: Expr, values: list[Value]) -> Value:
            if not values:
                return node.value
            try:
                value = values[0] if node.op in (WRITTEN, "either") else OPERATIONS[node.op](*values)
                return habit.rounded(value) if node.op in habit.rounds else value
            except (ArithmeticError, ValueError):
                return math.nan

        return fold(root, known, join, parts)

    def _reaches(self, own: Expr, written: Fraction) -> bool:
        low, high = self._widened(fold(own, self._intervals, self._interval))
        slack = 1e-9 * (float(self.unit) + abs(float(written)))
        return low - slack <= written <= high + slack

    def _widened(self, interval: Interval) -> Interval:
        scale = 10**self.decimals
        low, high = interval[0] * scale, interval[1] * scale
        if not math.isfinite(low + high):
            return _ANYTHING
        return math.floor(low + 1e-7) / scale, math.ceil(high - 1e-7) / scale

    def _interval(self, node: Expr, operands: list[Interval]) -> Interval:
        try:
            if not operands:
                return float(node.value), float(node.value)
            if node.op in (WRITTEN, SLIPPED):
                return self._behind(node, operands[0])
            bounds = _bounds(node.op, operands)
        except (ArithmeticError, ValueError):
            return _ANYTHING
        return self._widened(bounds) if node.op in _INEXACT or node.op in ("add", "sub") else bounds

    def _behind(self, node: Expr, computed: Interval) -> Interval:
        """What the student may have gone on from: the written value, or a longer one that rounds to it."""
        value, unit = float(node.value), float(self.unit)
        if node.op == WRITTEN and computed[0] <= value + unit and value - unit <= computed[1]:
            return min(value, max(computed[0], value - unit)), max(value, min(computed[1], value + unit))
        whole = value.is_integer() and computed[0] == computed[1] and computed[0].is_integer()
        return (value, value) if whole else (value - unit, value + unit)


def _bounds(op: str, operands: list[Interval]) -> Interval:
    lows, highs = zip(*operands)
    if op == "sum":
        return sum(lows), sum(highs)
    if op == "when" and lows[0] == highs[0]:
        return operands[1 if lows[0] else 2]
    if op in ("when", "either"):
        return min(lows[-2:]), max(highs[-2:])
    if lows == highs:
        return (value := float(OPERATIONS[op](*lows))), value
    if op in ("at_least", "differ"):
        return (0, 1) if lows[0] <= highs[1] and lows[1] <= highs[0] else (float(OPERATIONS[op](*lows)),) * 2
    if op in ("det", "argmax") or (op == "div" and lows[1] <= 0 <= highs[1]) or not math.isfinite(sum(lows + highs)):
        return _ANYTHING
    corners = [OPERATIONS[op](*corner) for corner in product(*operands)]
    if op == "power" and lows[0] < 0 < highs[0]:
        corners.append(0)
    return min(corners), max(corners)
