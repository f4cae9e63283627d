"""Numbers as a lecturer writes them."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from .messages import Maths

Real = int | float | Fraction


def shown(value: Real | None, places: int = 6) -> str:
    """Rounded half up to at most `places` places, with a true minus sign."""
    if value is None:
        return "—"
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    top, bottom = (-value if value < 0 else value).as_integer_ratio()
    if top >= bottom * 10**12:
        digits = f"{Decimal(top) / bottom:.{places}e}"
    else:
        whole, part = divmod((2 * top * 10**places + bottom) // (2 * bottom), 10**places)
        digits = f"{whole}.{part:0{places}}".rstrip("0").rstrip(".")
    return f"−{digits}" if value < 0 and digits != "0" else digits


def exactly(value: Real | None, places: int = 6) -> str:
    """A simple fraction such as 2/3 where no decimal is exact, and otherwise `shown`."""
    if isinstance(value, Fraction) and value.denominator < 1000 and 10**10 % value.denominator:
        return str(value).replace("-", "−")
    return shown(value, places)


def number(value: Real | None, places: int = 6) -> Maths:
    return Maths(shown(value, places))


def listed(values: Iterable[Real | None], places: int = 6) -> Maths:
    return Maths("[" + ", ".join(shown(x, places) for x in values) + "]")


def apart(one: Real, other: Real, places: int) -> int:
    """The fewest places, from `places` on, at which two different numbers look different."""
    return next((p for p in range(places, 30) if shown(one, p) != shown(other, p)), places)
