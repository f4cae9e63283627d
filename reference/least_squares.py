"""Least squares by the normal equations. Each row of a matrix is one step."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import lcm
from random import Random
from typing import Any

from .core import Mistake, Problem, Quantity, Row, Shape, Text, Trace, Unusable, Vector, dot, inverse
from .core import mistakes as common
from .core.linear import WEIGHTS, Linear
from .core.matrices import determinant

SINGULAR = Text(
    "AᵀA is singular, so least squares has no single solution: there are too few examples, or an attribute "
    "is constant or follows from the others. Add examples, or remove that attribute.",
    "Macierz AᵀA jest osobliwa, więc nie ma jednoznacznego rozwiązania: przykładów jest za mało albo któryś "
    "atrybut jest stały lub wynika z pozostałych. Dodaj przykłady albo usuń ten atrybut.",
)


class LeastSquares(Linear):
    id = "least-squares"
    position = 4
    title = Text("Least squares", "Metoda najmniejszych kwadratów")
    task = Text(
        "Find the weights by least squares. Row $x$ of the matrix $A$ is $\\mathbf{a}(x)$. "
        "Write each matrix row by row.",
        "Wyznacz wagi metodą najmniejszych kwadratów. Wierszami macierzy $A$ są wektory $\\mathbf{a}(x)$. "
        "Każdą macierz wpisz wiersz po wierszu.",
    )
    code_task = Text("Return the weight vector.", "Zwróć wektor wag.")
    formulas = (r"\mathbf{w} = (A^T A)^{-1} A^T \mathbf{f}",)
    shape = Shape(examples=5, range=(-2, 2))
    quantities = (
        Quantity("AtA", "AᵀA"),
        Quantity("Atf", "Aᵀf"),
        Quantity("inv", "(AᵀA)⁻¹", aliases=("inverse", "odwrotna")),
        WEIGHTS,
    )
    returns = ("w",)

    def length(self) -> int:
        return 2 * len(self.extended(self.X[0])) + 2

    def caption(self, step: int) -> str:
        return ""

    def step(self, row: Row, past: Trace) -> None:
        A, f = zip(*self.examples())
        columns = list(zip(*A))
        step, size = len(past), len(columns)
        if step <= size:
            row.put("AtA", Vector(dot(columns[step - 1], column) for column in columns))
        elif step == size + 1:
            row.put("Atf", Vector(dot(column, f) for column in columns))
        elif step <= 2 * size + 1:
            row.put("inv", inverse([earlier["AtA"] for earlier in past[1 : size + 1]])[step - size - 2])
        else:
            row.put("w", Vector(dot(earlier["inv"], past[size + 1]["Atf"]) for earlier in past[size + 2 :]))

    def remarks(self, trace: Trace) -> list[Text]:
        text = Text("The loss at these weights is E = {loss}.", "Strata dla tych wag wynosi E = {loss}.")
        return [text.fill(loss=float(self.squared_loss(trace[-1]["w"])))]

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        # Few levels per attribute keep the determinant small.
        if shape.attributes > 2 and not shape.for_code:
            low = max(shape.range[0], min(-1, shape.range[1] - 2))
            shape = replace(shape, range=(low, min(shape.range[1], low + 2)))
        return super().draw(rng, shape, fixed)

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        columns = [*zip(*problem.attributes), [1] * len(problem.attributes)]
        if determinant([[dot(u, v) for v in columns] for u in columns]) == 0:
            raise Unusable(SINGULAR, "data")
        return problem

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if len(self.X) <= len(trace[-1]["w"]):
            return Text("there are more examples than weights", "przykładów jest więcej niż wag")
        if shape.for_code:
            return None
        denominator = lcm(*(getattr(x, "denominator", 101) for row in trace for x in row.get("inv", ())))
        if denominator > 40 and 100 % denominator:
            return Text("the inverse has a small denominator", "macierz odwrotna ma mały mianownik")
        return None

    def slips(self) -> Iterable[Mistake]:
        return common.skipped_examples(len(self.X))

    mistakes = (
        Mistake(
            "no-ones-column",
            Text(
                "A has no column of ones, so your model has no bias. Append a 1 to every row.",
                "W macierzy A brakuje kolumny jedynek, więc model nie ma wyrazu wolnego. Dopisz 1 do każdego wiersza.",
            ),
            extended=lambda m, right, x: x,
        ),
        common.BIAS_FIRST,
    )


ALGORITHM = LeastSquares
