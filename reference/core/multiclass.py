"""Several classes from binary models, which are either given or trained first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from importlib import import_module
from random import Random
from typing import Any, ClassVar, Literal

from pydantic import Field

from .algorithm import Mistake, Problem, Quantity, Row, Shape, Trace
from .formula import Value, Vector, dot
from .learner import Learner, LearnerParameters
from .linear import BIAS_LAST, WEIGHTS, Linear, check_weights
from .settings import Number, StepSize
from .text import Text, Unusable


class MulticlassParameters(LearnerParameters):
    classes: list[str] | None = Field(default=None, description="The classes, in order. Default: the target's, sorted.")
    models: list[list[Number]] | None = Field(default=None, description="Given weights, a list for each binary model.")
    train: Literal["perceptron", "perceptron-batch", "logistic-gd", "logistic-sgd"] | None = Field(
        default=None, description="Train each model with this for `epochs` epochs. Default without models: perceptron."
    )
    beta: StepSize = Field(default=Fraction(1, 10), description="The step size of logistic training.")


@cache
def _in_training(mistake: Mistake) -> Mistake:
    return mistake.swapping(learner=lambda m, right, problem: right(problem).mistaken(mistake))


class _WeightsOnly(Row):
    """Passes a binary learner's weights on to the table, and keeps its other values out."""

    def __init__(self, table_row: Row) -> None:
        self.table_row = table_row

    def put(self, name: str, value: Value) -> Value:
        return self.table_row.put(name, value) if name == "w" else super().put(name, value)


class Multiclass(Linear):
    """The steps are those of each model's training, if any, and then one prediction per example."""

    Parameters = MulticlassParameters
    target = "class"
    weights_key = "w0"
    drawn_by = ("range", "classes")
    conventions: Sequence[Text] = (BIAS_LAST,)
    labels: ClassVar[Mapping[str, Text | str]] = {**Learner.labels, "classes": Text("classes", "klasy")}
    prediction_task: Text
    tallies: Sequence[Quantity] = ()

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.names = tuple("–".join(group) for group in self.groups(self.p.classes))
        labels = tuple(Text(name, name) for name in self.p.classes)
        self.quantities = (
            WEIGHTS,
            Quantity("g", required=True, parts=self.names),
            *(replace(tally, parts=tuple(self.p.classes)) for tally in self.tallies),
            Quantity("h", required=True, options=labels, aliases=("class", "klasa")),
        )
        self.task, self.returns = self.prediction_task, ("h",)
        self.code_task = Text(
            "Each row of `models` is one model, in the order stated. Return each example's class as a number from 0.",
            "Każdy wiersz `models` to jeden model, w podanej kolejności. "
            "Zwróć klasę każdego przykładu jako numer od 0.",
        )
        if self.p.train:
            self._describe_training()

    def _describe_training(self) -> None:
        learner = self.learner(self.problem)
        training = Text(
            "Train each binary model from the starting weights, for the given number of epochs "
            "(method: {en}; the class named first is class 1). ",
            "Wytrenuj każdy model binarny od wag początkowych przez podaną liczbę epok "
            "(metoda: {pl}; klasa wymieniona jako pierwsza to klasa 1). ",
        ).fill(en=learner.title.en, pl=learner.title.pl)
        self.task = Text(training.en + self.task.en, training.pl + self.task.pl)
        self.code_task = Text(
            training.en + "Classes are numbered from 0. Return the final weights, one row per model.",
            training.pl + "Klasy są numerowane od 0. Zwróć końcowe wagi, po jednym wierszu na model.",
        )
        self.formulas = (*learner.formulas, *self.formulas)
        self.returns = ("w",)
        usual = [m for m in learner.mistakes if m.id in ("wrong-sign", "zero-one-labels", "missing-beta")]
        self.mistakes = (*self.mistakes, *map(_in_training, usual))

    @classmethod
    def groups(cls, classes: Sequence[str]) -> list[tuple[str, ...]]:
        """For each binary model: its class 1, and its class 0 unless that is all the rest."""
        raise NotImplementedError

    def predict(self, row: Row, g: Vector) -> None:
        raise NotImplementedError

    def learner(self, problem: Problem) -> Learner:
        module = import_module(f"..{self.p.train.replace('-', '_')}", __package__)
        learner: Learner = module.ALGORITHM(problem.having(order="table", stop_error=None, stop_drop=None))
        return learner

    @cached_property
    def members(self) -> list[list[int]]:
        """The examples that each model learns from."""
        groups = self.groups(self.p.classes) if self.p.train else []
        return [[i for i, c in enumerate(self.y) if len(group) == 1 or c in group] for group in groups]

    @cached_property
    def learners(self) -> list[Learner]:
        X, parameters = self.problem.attributes, self.problem.parameters
        return [
            self.learner(Problem([X[i] for i in used], [int(self.y[i] == group[0]) for i in used], parameters))
            for group, used in zip(self.groups(self.p.classes), self.members)
        ]

    @cached_property
    def schedule(self) -> list[tuple[int, int]]:
        """For each training step: the model, and the step's number in that model's own run."""
        return [(m, t) for m, learner in enumerate(self.learners) for t in range(1, learner.length() + 1)]

    def length(self) -> int:
        return len(self.schedule) + len(self.X)

    def step(self, row: Row, past: Trace) -> None:
        step = len(past)
        if step <= len(self.schedule):
            model, own_step = self.schedule[step - 1]
            learner = self.learners[model]
            learner.step(_WeightsOnly(row), [learner.start(), *past[step - own_step + 1 :]])
            return
        trained = [past[t]["w"] for t in range(1, len(self.schedule) + 1) if self.reported(t)]
        a = self.extended(self.X[step - len(self.schedule) - 1])
        self.predict(row, row.put("g", Vector(self.combine(Vector(w), a) for w in trained or self.p.models)))

    def reported(self, step: int) -> bool:
        return step >= len(self.schedule) or self.schedule[step][1] == 1

    def caption(self, step: int) -> str:
        if step > len(self.schedule):
            return f"x{step - len(self.schedule)}"
        model, own_step = self.schedule[step - 1]
        learner = self.learners[model]
        example = "" if learner.batch else f": x{self.members[model][learner.visit(own_step)] + 1}"
        return self.names[model] + example

    def givens(self) -> dict[str, Value]:
        if not self.p.train:
            return {f"w({name})": w for name, w in zip(self.names, self.p.models)}
        return {"classes": self.p.classes} | dict(list(self.arguments().items())[2:])

    def arguments(self) -> dict[str, Any]:
        X = self.problem.attributes
        if not self.p.train:
            return {"X": X, "models": self.p.models}
        beta = {"beta": self.p.beta} if self.p.train.startswith("logistic") else {}
        return {
            "X": X,
            "y": [self.p.classes.index(c) for c in self.y],
            "w0": self.p.w0,
            **beta,
            "epochs": self.p.epochs,
        }

    @classmethod
    def shape_for(cls, fixed: Mapping[str, Any]) -> Shape:
        shape = super().shape_for({"w0": fixed.get("w0") or (fixed.get("models") or [None])[0]})
        return replace(shape, classes=len(fixed.get("classes") or "ABC"))

    @classmethod
    def draw(cls, rng: Random, shape: Shape, fixed: Mapping[str, Any]) -> Problem:
        # By size and not by chance: three classes tie less often, so the cases that are kept would all have three.
        count = (4 if shape.examples > 5 else 3) if shape.for_code else shape.classes
        classes = fixed.get("classes") or list("ABCDEFGH"[:count])
        X = shape.points(rng)

        def weights() -> list[Fraction]:
            return [Fraction(rng.randint(-3, 3)) for _ in range(shape.attributes + 1)]

        if not fixed.get("train"):
            return Problem(X, [], {"classes": classes, "models": [weights() for _ in cls.groups(classes)]})
        hidden = {name: weights() for name in classes}
        y = [max(classes, key=lambda name: dot(hidden[name], [*x, 1])) for x in X]
        y[: len(classes)] = rng.sample(classes, len(classes))[: len(y)]
        epochs = rng.randint(1, 3) if shape.for_code else 1
        return Problem(X, y, {"classes": classes, "w0": weights(), "epochs": epochs})

    @classmethod
    def prepared(cls, problem: Problem) -> Problem:
        given = problem.parameters
        classes = given["classes"] or sorted(set(problem.target))
        if not 2 <= len(set(classes)) == len(classes) or not set(problem.target) <= set(classes):
            text = Text(
                "List two or more classes, once each, with all that the target uses.",
                "Wymień co najmniej dwie klasy, każdą raz, w tym wszystkie występujące w target.",
            )
            raise Unusable(text, "parameters", "classes")
        if given["models"] is None:
            if set(problem.target) != set(classes):
                text = Text("Training needs examples of every class.", "Trening wymaga przykładów każdej klasy.")
                raise Unusable(text, "data", "target")
            w0 = given["w0"] or [Fraction(0)] * (len(problem.attributes[0]) + 1)
            return super().prepared(problem.having(classes=classes, w0=w0, train=given["train"] or "perceptron"))
        if given["train"] or len(given["models"]) != len(cls.groups(classes)):
            text = Text("Give either train, or {n} models.", "Podaj albo train, albo modele w liczbie {n}.")
            raise Unusable(text.fill(n=len(cls.groups(classes))), "parameters", "models")
        for index, model in enumerate(given["models"]):
            check_weights(problem, model, "models", index)
        return problem.having(classes=classes)

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if len({row["h"] for row in trace if "h" in row}) < 2:
            return Text("several classes are predicted", "przewidywane są różne klasy")
        return None
