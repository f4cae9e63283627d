"""What every algorithm declares, and how the declaration runs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random
from types import SimpleNamespace
from typing import Any, ClassVar, Literal, Self, TypeAlias

from .formula import Value, Vector, noted, value_of
from .settings import Settings
from .text import Text

OVERFLOW = 1e100
_PLAIN = frozenset({int, float, Fraction})


@dataclass(frozen=True)
class Problem:
    """The concrete numbers of one exercise. Quantities are Fractions; counts and 0/1 classes are ints."""

    attributes: Sequence[Sequence[Value]]
    target: Sequence[Value]
    parameters: Mapping[str, Any]

    def converted(self, number: Callable[[Fraction], Value]) -> "Problem":
        def convert(x: Any) -> Any:
            if isinstance(x, list | tuple):
                return [convert(item) for item in x]
            return number(x) if type(x) is Fraction else x

        parameters = {name: convert(x) for name, x in self.parameters.items()}
        return Problem(convert(self.attributes), convert(self.target), parameters)

    def having(self, **parameters: Any) -> "Problem":
        return replace(self, parameters={**self.parameters, **parameters})


@dataclass(frozen=True)
class Shape:
    """What to draw: a spec's `generate` settings, or the size of one test case for code."""

    examples: int = 4
    attributes: int = 2
    range: tuple[int, int] = (-2, 3)
    steps: int | None = None
    classes: int = 3
    updates: tuple[int, int] | None = None
    diverge: bool = False
    separable: bool = True
    for_code: bool = False

    def points(self, rng: Random) -> list[list[Fraction]]:
        """Rows of whole attribute values, all different where the range has room."""
        rows: list[list[int]] = []
        for _ in range(self.examples):
            for _ in range(20):
                row = [rng.randint(*self.range) for _ in range(self.attributes)]
                if any(row) and row not in rows:
                    break
            rows.append(row)
        return [[Fraction(x) for x in row] for row in rows]


@dataclass(frozen=True)
class Quantity:
    """A named value of a step. A vector fills several columns: w1, w2, …, or one for each of `parts`."""

    name: str
    symbol: str = ""
    required: bool = False
    aliases: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    last_aliases: tuple[str, ...] = ()
    """Other headers for a vector's last column."""
    options: tuple[Text, ...] = ()
    """The value is an index into these labels."""
    counted: bool = False
    """How many columns there are is part of the answer, so a surplus one is wrong."""
    minus_one_is_zero: bool = False
    """A class, for which some write −1 and +1."""
    free: bool = False
    """Many values are right; `Algorithm.objection` decides."""


class Row(dict[str, Value]):
    """One step's values. The marker's rows hand back the student's value instead of the computed one."""

    def put(self, name: str, value: Value) -> Value:
        self[name] = noted(value)
        return self[name]


Trace: TypeAlias = Sequence[Row]
"""The starting values, then a row for each step: `trace[t]` is step t, and `len(past)` the next step."""


class Mistake:
    """The algorithm with some of its methods swapped: each is called as `swap(model, right_method, …)`."""

    def __init__(
        self,
        id: str,
        text: Text,
        kind: Literal["rule", "convention", "code", "slip"] = "rule",
        **swaps: Callable[..., Any],
    ) -> None:
        self.id = id
        self.text = text
        self.kind = kind
        self.swaps = swaps

    def swapping(self, **swaps: Callable[..., Any]) -> "Mistake":
        """The same mistake in another form, or for an algorithm with other formulas."""
        return Mistake(self.id, self.text, self.kind, **swaps)


class Algorithm:
    """An algorithm, bound to the numbers of one problem."""

    id: ClassVar[str]
    title: ClassVar[Text]
    task: Text
    """What to compute by hand, in Markdown with $formulas$."""
    formulas: Sequence[str] = ()
    """The rules, in LaTeX."""
    conventions: Sequence[Text] = ()
    position: ClassVar[float] = 100
    """Its place in the lecture, for lists."""
    Parameters: ClassVar[type[Settings]] = Settings
    labels: ClassVar[Mapping[str, Text | str]] = {}
    """What a sheet calls the parameters, if not by their names."""
    target: ClassVar[Literal["number", "binary", "class", "none"]] = "number"
    nominal: ClassVar[bool] = False
    shape: ClassVar[Shape] = Shape()
    drawn_by: ClassVar[Collection[str] | None] = None
    """The settings of a Shape that `draw` heeds besides its size, if not all."""
    quantities: Sequence[Quantity]
    mistakes: Sequence[Mistake] = ()
    returns: Sequence[str] = ()
    """The quantities that a student's function gives. Without any, there is no code exercise."""
    code_task: Text

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.X = [Vector(row) for row in problem.attributes]
        self.y = problem.target
        self.p = SimpleNamespace(**problem.parameters)
        self.made: tuple[Mistake, ...] = ()

    # The steps

    def start(self) -> Row:
        return Row()

    def step(self, row: Row, past: Trace) -> None:
        """Compute step `len(past)`, passing each quantity through `row.put`."""
        raise NotImplementedError

    def length(self) -> int:
        """The most steps that a run can have."""
        return len(self.X)

    def finished(self, past: Trace) -> bool:
        return len(past) > self.length()

    def may_stop(self, past: Trace) -> bool:
        """Whether a student's table may end here although `finished` would go on."""
        return False

    def caption(self, step: int) -> str:
        """What a row is about, such as its example."""
        return f"x{step}" if step <= len(self.X) else ""

    def worth(self, step: int) -> float:
        return 1

    def steps(self, given: Trace = ()) -> Iterator[list[Row]]:
        """Run from the start, or on from the given rows, yielding the trace as it grows."""
        past = list(given) or [self.start()]
        while not self.finished(past):
            row = Row()
            self.step(row, past)
            past.append(row)
            yield past

    def run(self, given: Trace = ()) -> Trace:
        """The whole run, or as much of it as stays within the range of numbers."""
        trace = given or [self.start()]
        for trace in self.steps(given):
            if any(abs(x) > OVERFLOW for x in flat(trace[-1].values())):
                break
        return trace

    def remarks(self, trace: Trace) -> list[Text]:
        """What a reader of the solution should know, such as why it did not converge."""
        return []

    # Other answers

    def alternatives(self) -> Iterable[Problem]:
        """Problems whose answers are just as right, such as this one with its clusters renumbered."""
        return ()

    def objection(self, answer: Mapping[str, Value]) -> Text | None:
        """What is wrong with a student's `free` quantities, if anything."""
        raise NotImplementedError

    def slips(self) -> Iterable[Mistake]:
        """One-off slips, which depend on the data."""
        return ()

    def mistaken(self, *mistakes: Mistake) -> Self:
        """A copy that makes these mistakes, besides any that this one makes."""
        model = type(self)(self.problem)
        model.made = (*self.made, *mistakes)
        for mistake in model.made:
            for name, swap in mistake.swaps.items():
                setattr(model, name, partial(swap, model, getattr(model, name)))
        return model

    # Data

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        """Random data and parameters. The `fixed` parameters will replace the drawn ones."""
        raise NotImplementedError

    @classmethod
    def shape_for(cls, fixed: Mapping[str, Any]) -> Shape:
        """The default shape, given the parameters that the spec fixes."""
        return cls.shape

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        """Fill in the parameters whose default depends on the data; raise Unusable for a misfit."""
        return problem

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        """The constraint that these drawn numbers break, if any."""
        return None

    def extreme(self) -> Problem | None:
        """This problem with values that only numerically careful code survives."""
        return None

    def givens(self) -> dict[str, Value]:
        """The parameters that a sheet states."""
        return {name: x for name, x in self.problem.parameters.items() if x is not None}

    # Code

    def arguments(self) -> dict[str, Any]:
        """What a student's function is called with. Lists become arrays."""
        data = {"X": self.problem.attributes} | ({"y": self.y} if self.y else {})
        return data | {name: x for name, x in self.problem.parameters.items() if x is not None}

    def reported(self, step: int) -> bool:
        """Whether the function's result includes this step."""
        return True

    def result(self, trace: Trace) -> list[list[Value]]:
        """What the function gives, as lines of numbers: here one for each of `returns`."""
        rows = [row for step, row in enumerate(trace) if step and self.reported(step)]
        return [flat(row[name] for row in rows if name in row) for name in self.returns]

    # Pictures

    def boundary(self, row: Row) -> Sequence[Value] | None:
        """The weights of the decision boundary at this step."""
        return None

    def loss(self, row: Row) -> Value | None:
        return None


class Iterative(Algorithm):
    """An algorithm that improves one quantity, `returns[0]`; code gives its value after each step."""

    returns: Sequence[str] = ("w",)
    rests: ClassVar[bool] = False
    """Whether code may leave out the steps that change nothing."""

    def caption(self, step: int) -> str:
        return ""

    def result(self, trace: Trace) -> list[list[Value]]:
        return [flat([row[self.returns[0]]]) for row in trace[1:]]

    def prefix(self, step: int) -> Problem | None:
        """A problem whose final value is this problem's value after `step`."""
        return None

    def reorderings(self, step: int) -> Iterable[Self]:
        """This algorithm with each example that may come at `step`; several if the order is free."""
        return (self,)

    def miniature(self) -> Problem | None:
        """This problem, cut so small that every order of its examples can be tried."""
        return None


def flat(values: Iterable[Value]) -> list[Value]:
    """The plain numbers in some numbers and vectors."""
    return [
        x if type(x) in _PLAIN else value_of(x)
        for value in values
        for x in (value.items if isinstance(value, Vector) else (value,))
        if x is not None
    ]
