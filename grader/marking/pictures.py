"""The numbers behind a feedback picture."""

from collections.abc import Sequence
from contextlib import suppress

from reference.core import Algorithm, Iterative, Row, Trace, Value, Vector
from reference.core.algorithm import flat

from ..problems.task import columns_in
from .result import Numbers, Picture

_MOST_STEPS = 150


def _floats(values: Sequence[Value]) -> Numbers:
    numbers = tuple(map(float, values))
    if not all(abs(x) < 1e60 for x in numbers):
        raise OverflowError
    return numbers


def _plain(row: Row) -> Row:
    vectors = {name: x for name, x in row.items() if isinstance(x, Vector) and len(flat([x])) == len(x)}
    return Row({name: Vector(_floats(flat([x]))) for name, x in vectors.items()})


def _drawable(trace: Trace) -> list[Row]:
    rows: list[Row] = []
    with suppress(OverflowError):
        for row in trace[:_MOST_STEPS]:
            rows.append(_plain(row))
    return rows


def picture(model: Algorithm, own: Trace, right: Trace) -> Picture | None:
    """`model` works in floats. The boundary, where there is one in a plane; otherwise the curves."""
    traces = _drawable(own), _drawable(right)
    if len(model.X[0]) == 2 and not model.nominal:
        boundaries = [tuple(_floats(w) for row in rows if (w := model.boundary(row))) for rows in traces]
        if any(boundaries) or model.target == "binary":
            points = tuple(_floats([*x, c]) for x, c in zip(model.X, model.y))
            return Picture(boundaries[0], boundaries[1], points)
    if not isinstance(model, Iterative) or not all(traces) or model.returns[0] not in traces[1][0]:
        return None
    name = model.returns[0]
    labels = tuple(column.label for column in columns_in(model, Row({name: traces[1][0][name]})))
    values = [tuple(row[name].items for row in rows) for rows in traces]
    losses = [tuple(float(loss) for row in rows if (loss := model.loss(row)) is not None) for rows in traces]
    return Picture(values[0], values[1], (), labels, *losses)
