"""An exercise: a checked spec together with its algorithm."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from reference.core import Algorithm, Problem, Shape, Text, Unusable

from ..text import Refusal, Words, msg, nearest
from .algorithms import bundled_algorithm, bundled_ids, other_algorithms
from .data import read_data
from .document import Document
from .schema import Data, ExerciseSpec, as_text

TOO_FEW_PLACES = "too-few-places"
FINAL_ONLY = "final-only"
_USUAL_CREDIT = Fraction(1, 2)


class Exercise:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.path: Path = document.path
        self.id = self.path.stem
        self.spec = spec = document.validated(ExerciseSpec)
        self.algorithm = self._algorithm()
        self.is_code = spec.answer == "code"
        usual = self.algorithm.title
        self.title = as_text(spec.title) or (Text(f"{usual.en} (code)", f"{usual.pl} (kod)") if self.is_code else usual)
        self.function = spec.function or spec.algorithm.replace("-", "_")
        self.libraries = tuple(sorted({"numpy", *spec.libraries}))

        written = spec.parameters | ({} if spec.order is None else {"order": spec.order})
        if spec.order is not None:
            document.alias(("parameters", "order"), ("order",))
        self._parameters = document.validated(self.algorithm.Parameters, written, "parameters")
        self.defaults: dict[str, Any] = dict(self._parameters)
        self.fixed = {name: self.defaults[name] for name in sorted(self._parameters.model_fields_set)}
        """The parameters that the spec states."""
        self.shape = self._shape()
        self.problem = None if spec.data is None else self._fixed_problem(spec.data)
        """None where each student gets their own."""
        self._check_order()

    def refusal(self, fix: Words, *key: str | int) -> Refusal:
        return self.document.refusal(key, fix)

    def credit(self, mistake: str) -> Fraction:
        return self.spec.credit.get(mistake, _USUAL_CREDIT)

    def numbers(self) -> dict[str, Any]:
        """The settings that decide a student's numbers, as plain data."""
        settings: dict[str, Any] = {
            "algorithm": self.spec.algorithm,
            "parameters": self._parameters.model_dump(mode="json", exclude_unset=True),
            "generate": self.spec.generate.model_dump(mode="json", exclude_none=True),
        }
        if self.problem:
            settings["data"] = [[str(x) for x in row] for row in (*self.problem.attributes, self.problem.target)]
        return settings

    def check_against(self, model: Algorithm) -> None:
        """Refuse the keys that only make sense for some algorithms, which is known once there are numbers."""
        if self.is_code and not model.returns:
            raise self.refusal(msg("This algorithm has no code exercise. Use answer: table."), "answer")
        names = [quantity.name for quantity in model.quantities]
        for index, name in enumerate(self.spec.required):
            if name not in names:
                raise self.refusal(msg("Unknown quantity. {fix}", fix=nearest(name, names)), "required", index)
        ids = sorted({mistake.id for mistake in model.mistakes} | {TOO_FEW_PLACES, FINAL_ONLY})
        for id in self.spec.credit:
            if id not in ids:
                raise self.refusal(msg("Unknown mistake. {fix}", fix=nearest(id, ids)), "credit", id)

    def _algorithm(self) -> type[Algorithm]:
        id = self.spec.algorithm
        if id in bundled_ids():
            return bundled_algorithm(id)
        others = other_algorithms(self.document)
        if id not in others:
            raise self.refusal(msg("Unknown algorithm. {fix}", fix=nearest(id, [*bundled_ids(), *others])), "algorithm")
        return others[id]

    def _shape(self) -> Shape:
        settings = self.spec.generate.model_dump(exclude_none=True)
        if settings and self.spec.data is not None:
            raise self.refusal(msg("Give either data or generate, not both."), "generate")
        for name in settings.keys() - {"examples", "attributes", *(self.algorithm.drawn_by or settings)}:
            raise self.refusal(msg("This setting has no effect on this algorithm. Remove it."), "generate", name)
        for name in ("range", "updates"):
            if name in settings and settings[name][0] > settings[name][1] - (name == "range"):
                raise self.refusal(msg("Give a lower number, then a higher one."), "generate", name)
        return replace(self.algorithm.shape_for(self.fixed), **settings)

    def _fixed_problem(self, data: Data | str) -> Problem:
        attributes, target = read_data(
            self.document, Data(file=data) if isinstance(data, str) else data, self.algorithm
        )
        try:
            problem = self.algorithm.prepared(Problem(attributes, target, self.defaults))
        except Unusable as error:
            raise self.refusal(error.text, *error.key) from None
        self.check_against(self.algorithm(problem))
        return problem

    def _check_order(self) -> None:
        order = self.fixed.get("order")
        key = ("parameters", "order")
        if order == "any" and not self.is_code:
            raise self.refusal(msg("A hand exercise needs a stated order: table, or a list."), *key)
        if isinstance(order, list) and self.is_code:
            raise self.refusal(msg("A function gets its examples in order. Use table or any."), *key)
