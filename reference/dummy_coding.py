"""Dummy coding: an attribute with k values becomes k − 1 binary ones."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from pydantic import Field

from .core import Algorithm, Mistake, Problem, Quantity, Row, Settings, Shape, Text, Trace, Unusable, Value, Vector


class DummyParameters(Settings):
    values: list[list[str]] | None = Field(
        default=None, description="Each attribute's values, in order. Default: as they first appear in the data."
    )


class DummyCoding(Algorithm):
    id = "dummy-coding"
    position = 12
    title = Text("Dummy coding", "Kodowanie binarne")
    task = Text(
        "Replace each example's attributes by binary ones $b_1, b_2, \\ldots$: first those of $a_1$, then those "
        "of $a_2$, and so on. Keep the values in the given order.",
        "Zastąp atrybuty każdego przykładu atrybutami binarnymi $b_1, b_2, \\ldots$: najpierw dla $a_1$, potem "
        "dla $a_2$ itd. Zachowaj podaną kolejność wartości.",
    )
    code_task = Text(
        "Column j of X holds value numbers from 0 to k[j] − 1. Return the coded matrix, one row per example.",
        "Kolumna j macierzy X zawiera numery wartości od 0 do k[j] − 1. Zwróć zakodowaną macierz, "
        "po jednym wierszu na przykład.",
    )
    formulas = (r"b_i(x) = 1 \Leftrightarrow a(x) = v_i, \quad i = 1, \ldots, k - 1",)
    conventions = (Text("The last value is coded as all zeros.", "Ostatnią wartość kodujemy samymi zerami."),)
    Parameters = DummyParameters
    target = "none"
    nominal = True
    drawn_by = ("classes",)
    shape = Shape(examples=5)
    quantities = (Quantity("b", required=True, counted=True, aliases=("a",)),)
    returns = ("b",)

    def step(self, row: Row, past: Trace) -> None:
        x = self.X[len(past) - 1]
        row.put("b", Vector(int(a == v) for a, values in zip(x, self.p.values) for v in self.coded(values)))

    def coded(self, values: Sequence[str]) -> Sequence[str]:
        return values[:-1]

    def givens(self) -> dict[str, Value]:
        return {f"a{number}": values for number, values in enumerate(self.p.values, 1)}

    def arguments(self) -> dict[str, Any]:
        X = [[values.index(a) for a, values in zip(x, self.p.values)] for x in self.X]
        return {"X": X, "k": [len(values) for values in self.p.values]}

    @classmethod
    def shape_for(cls, fixed: Mapping[str, Any]) -> Shape:
        return Shape(examples=5, attributes=len(fixed.get("values") or "ab"))

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        values = fixed.get("values") or [
            rng.sample("ABCDEFGHKLMNPRSTUVWZ", rng.randint(2, 4) if shape.for_code else shape.classes + j % 2)
            for j in range(shape.attributes)
        ]
        return Problem([[rng.choice(v) for v in values] for _ in range(shape.examples)], [], {"values": values})

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        columns = list(zip(*problem.attributes))
        values = problem.parameters["values"] or [list(dict.fromkeys(column)) for column in columns]
        if len(values) != len(columns) or not all(
            set(column) <= set(listed) and 1 < len(listed) == len(set(listed))
            for column, listed in zip(columns, values)
        ):
            text = Text(
                "For each attribute, list its two or more values once each, with all that the data uses.",
                "Dla każdego atrybutu wymień co najmniej dwie wartości, każdą raz, w tym wszystkie użyte w danych.",
            )
            raise Unusable(text, "parameters", "values")
        return problem.having(values=values)

    mistakes = (
        Mistake(
            "k-dummies",
            Text(
                "You gave every value its own column (one-hot). This course uses k − 1: the last value is all zeros.",
                "Każda wartość ma własną kolumnę (one-hot). "
                "Na tym kursie kolumn jest k − 1: ostatnia wartość to same zera.",
            ),
            "convention",
            coded=lambda m, right, values: values,
        ),
        Mistake(
            "first-value-dropped",
            Text(
                "You dropped the first value, as pandas does. This course drops the last.",
                "Pominięto pierwszą wartość, jak robi to pandas. Na tym kursie pomijamy ostatnią.",
            ),
            "convention",
            coded=lambda m, right, values: values[1:],
        ),
    )


ALGORITHM = DummyCoding
