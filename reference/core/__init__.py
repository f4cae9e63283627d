"""What an algorithm is declared with. These names are the public interface for algorithm modules."""

from .algorithm import Algorithm, Iterative, Mistake, Problem, Quantity, Row, Shape, Trace
from .formula import (
    Value,
    Vector,
    argmax,
    at_least,
    differ,
    dot,
    exp,
    ln,
    noted,
    sigmoid,
    sqrt,
    total,
    value_of,
    when,
)
from .matrices import inverse
from .settings import Number, Settings
from .text import Text, Unusable

__all__ = [
    "Algorithm",
    "Iterative",
    "Mistake",
    "Number",
    "Problem",
    "Quantity",
    "Row",
    "Settings",
    "Shape",
    "Text",
    "Trace",
    "Unusable",
    "Value",
    "Vector",
    "argmax",
    "at_least",
    "differ",
    "dot",
    "exp",
    "inverse",
    "ln",
    "noted",
    "sigmoid",
    "sqrt",
    "total",
    "value_of",
    "when",
]
