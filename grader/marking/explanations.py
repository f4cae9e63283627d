"""Known mistakes that fit an answer: which to try, and how to word those that do."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod

from reference.core import Mistake

from ..specs import Exercise
from ..text import Words, msg

MOST_ALTERNATIVES = 120
"""How many equally right forms of an answer are tried."""
Explanation = tuple[Mistake, ...]
"""Mistakes made together."""


def pairs(mistakes: Sequence[Mistake]) -> Iterator[Explanation]:
    return (pair for pair in combinations(mistakes, 2) if pair[0].id != pair[1].id)


def distinct(explanations: Iterable[Explanation]) -> list[Explanation]:
    """One mistake may have several forms, and counts once."""
    return list({frozenset(mistake.id for mistake in each): each for each in explanations}.values())


def ids(explanations: Sequence[Explanation]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mistake.id for each in explanations for mistake in each))


def credit(exercise: Exercise, explanations: Sequence[Explanation]) -> Fraction:
    """Where several fit, the student gets the benefit of the doubt."""
    shares = (prod(0 if m.kind == "slip" else exercise.credit(m.id) for m in each) for each in explanations)
    return Fraction(max(shares, default=0))


def hints(explanations: Sequence[Explanation]) -> tuple[Words, ...]:
    if not explanations:
        return (msg("No known mistake explains this. Redo the first wrong step."),)
    texts: list[Words] = [
        each[0].text
        if len(each) == 1
        else msg("Two mistakes together. {one} {other}", one=each[0].text, other=each[1].text)
        for each in explanations
    ]
    return (msg("Each of these would give your numbers:"), *texts) if len(texts) > 1 else tuple(texts)
