"""Linear separability: any weights that classify the data without error, or the answer that none exist."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from .core import Quantity, Row, Shape, Text, Trace, Value, Vector, dot, value_of
from .core.linear import BIAS_LAST, THRESHOLD_RULE, TIES, WEIGHTS, Linear
from .core.separator import NOT_SEPARABLE, separating_weights


class Separability(Linear):
    id = "separability"
    position = 6
    title = Text("Linear separability", "Liniowa separowalność")
    task = Text(
        "Is the data linearly separable? If it is, give any weights that classify every example correctly. "
        "If not, answer *no* and leave the weights empty. Then give the VC dimension of such classifiers.",
        "Czy dane są liniowo separowalne? Jeśli tak, podaj dowolne wagi, które poprawnie klasyfikują wszystkie "
        "przykłady. Jeśli nie, odpowiedz *nie* i zostaw wagi puste. Następnie podaj wymiar VC takich klasyfikatorów.",
    )
    formulas = (THRESHOLD_RULE,)
    conventions = (BIAS_LAST, TIES)
    target = "binary"
    shape = Shape(examples=6)
    quantities = (
        Quantity(
            "separable",
            "sep.",
            free=True,
            aliases=("separowalne", "answer", "odpowiedź"),
            options=(Text("no", "nie"), Text("yes", "tak")),
        ),
        replace(WEIGHTS, free=True),
        Quantity("VC", aliases=("VC dimension", "wymiar VC")),
    )

    @cached_property
    def weights(self) -> Sequence[Value] | None:
        return separating_weights([value_of(a) for a, _ in self.examples()], self.y)

    def length(self) -> int:
        return 2

    def caption(self, step: int) -> str:
        return ""

    def worth(self, step: int) -> float:
        return 5 if step == 1 else 1

    def step(self, row: Row, past: Trace) -> None:
        size = len(self.X[0]) + 1
        if len(past) == 1:
            row.put("separable", int(self.weights is not None))
            row.put("w", Vector(self.weights or [None] * size))
        else:
            row.put("VC", size)

    def objection(self, answer: Mapping[str, Value]) -> Text | None:
        if answer["separable"] == 0:
            exist = Text("Such weights do exist.", "Takie wagi istnieją.")
            return exist if self.weights else None
        if None in answer["w"].items:
            return Text("Give all the weights.", "Podaj wszystkie wagi.")
        for number, (a, c) in enumerate(self.examples(), 1):
            if ((g := dot(answer["w"], value_of(a))) >= 0) != c:
                text = Text(
                    "Your weights misclassify example {x}: g = {g}, but its class is {c}.",
                    "Te wagi źle klasyfikują przykład {x}: g = {g}, a jego klasa to {c}.",
                )
                return text.fill(x=number, g=float(g), c=c)
        return None

    def boundary(self, row: Row) -> Sequence[Value] | None:
        w = value_of(row["w"]) if "w" in row else [None]
        return None if None in w else w

    def remarks(self, trace: Trace) -> list[Text]:
        others = Text("Many other weights are right too.", "Poprawnych jest też wiele innych wag.")
        return [others if self.weights else NOT_SEPARABLE]

    def flaw(self, trace: Trace, shape: Shape) -> Text | None:
        if (self.weights is not None) != shape.separable:
            return Text("the data is not separable", "dane nie są separowalne")
        # Otherwise a row of ones, or of any one number, could be a right answer.
        for guess in (1, -1):
            if not self.objection({"separable": 1, "w": Vector([guess] * (len(self.X[0]) + 1))}):
                return Text("equal weights do not separate the data", "równe wagi nie separują danych")
        return super().flaw(trace, shape)


ALGORITHM = Separability
