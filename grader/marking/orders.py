"""The runs that are right where a spec lets code take the examples in any order."""

from collections.abc import Callable, Iterator, Sequence

from reference.core import Iterative, Row, Trace
from reference.core.algorithm import flat

from ..problems.cases import Lines

_MOST_FOLLOWED = 12
Run = tuple[Iterative, Trace]


def _next_steps(run: Run) -> Iterator[Run]:
    model, past = run
    for option in () if model.finished(past) else model.reorderings(len(past)):
        option.step(row := Row(), past)
        yield option, [*past, row]


def followed(model: Iterative, given: Lines, close: Callable[[Sequence[float], Sequence[float]], bool]) -> Run:
    """The run that takes the examples in the order that these lines seem to have taken them."""
    best: Run = model, [model.start()]
    for lines in (given, given[1:]):
        runs: list[Run] = [(model, [model.start()])]
        for line in lines:
            steps = (step for run in runs for step in _next_steps(run))
            runs = [run for run in steps if close(line, flat([run[1][-1][model.returns[0]]]))][:_MOST_FOLLOWED]
            if not runs:
                break
            # On a tie the later reading wins: the start is easily taken for a step that changes nothing.
            best = max(runs[0], best, key=lambda run: len(run[1]))
    while longer := next(_next_steps(best), None):
        best = longer
    return best


def in_every_order(run: Run) -> Iterator[Run]:
    """Each way to finish a run, which must be short."""
    steps = list(_next_steps(run))
    if not steps:
        yield run
    for step in steps:
        yield from in_every_order(step)
