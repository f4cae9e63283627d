"""Slips of the pen in a single cell, and values given with too few places."""

import math
from fractions import Fraction

from reference.core import Mistake, Text

from ..text import shown
from .replay import Judged, written_value

LOST_SIGN = Mistake(
    "lost-sign",
    Text("The value is right but for its sign.", "Wartość jest dobra, ale ma zły znak."),
    "slip",
)
SWAPPED_DIGITS = Mistake(
    "swapped-digits",
    Text("Two neighbouring digits are swapped.", "Dwie sąsiednie cyfry są zamienione miejscami."),
    "slip",
)
SHIFTED_DECIMAL = Mistake(
    "shifted-decimal",
    Text(
        "The digits are right, but the decimal point is in the wrong place.",
        "Cyfry się zgadzają, ale przecinek stoi w złym miejscu.",
    ),
    "slip",
)


def _is_comparable(cell: Judged) -> bool:
    value = cell.computed.value
    return not cell.column.quantity.options and not cell.column.quantity.free and value is not None and (
        not isinstance(value, float) or math.isfinite(value)
    ) and written_value(cell) is not None


def pen_slip(cell: Judged, decimals: int) -> Mistake | None:
    if not _is_comparable(cell) or not (written := written_value(cell)):
        return None
    due, unit = Fraction(cell.computed.value), Fraction(1, 10**decimals)
    if abs(written + due) < unit:
        return LOST_SIGN
    if abs(due) >= 5 * unit and any(
        abs(written * Fraction(10) ** shift - due) < unit * min(10**shift, 1 + abs(due) * 5) for shift in (1, 2)
    ):
        return SHIFTED_DECIMAL
    if abs(due) >= 5 * unit and any(abs(written / 10**shift - due) < unit for shift in (1, 2)):
        return SHIFTED_DECIMAL
    places = max(decimals, (cell.written and cell.written.places) or 0)
    one, other = (str(int(Fraction(shown(abs(x), places)) * 10**places)) for x in (written, due))
    one, other = one.zfill(len(other)), other.zfill(len(one))
    differing = [i for i, (a, b) in enumerate(zip(one, other)) if a != b]
    if written * due > 0 and len(differing) == 2 and differing[1] == differing[0] + 1 and sorted(one) == sorted(other):
        return SWAPPED_DIGITS
    return None


def is_coarse(cell: Judged, decimals: int, table_places: int) -> bool:
    """Whether it is the right value, rounded to fewer places than were asked for."""
    if not _is_comparable(cell) or cell.written is None or cell.written.places is None:
        return False
    # A spreadsheet drops final zeros, so 1 may stand for 1.0; the rest of the table tells.
    places = max(cell.written.places, min(table_places, decimals - 1))
    due = Fraction(cell.computed.value)
    if places >= decimals or (due * 10**places).denominator == 1:
        return False
    # A table that is coarse throughout may have cut the digits off, or rounded on the way.
    reach = Fraction(1, 10**places) / (1 if table_places < decimals else 2)
    return bool(abs(written_value(cell) - due) <= reach)
