"""One binary model per pair of classes; the most votes win."""

from collections.abc import Sequence
from itertools import combinations

from .core import Mistake, Quantity, Row, Text, Vector, argmax, total
from .core import mistakes as common
from .core.linear import BIAS_LAST
from .core.multiclass import Multiclass


class OneVsOne(Multiclass):
    id = "one-vs-one"
    position = 14
    title = Text("One versus one", "Metoda 1 kontra 1")
    prediction_task = Text(
        "Each model decides between two classes. For each example compute every model's $g$, "
        "count each class's votes $v$, and predict the class $h$ with the most.",
        "Każdy model rozstrzyga między dwiema klasami. Dla każdego przykładu oblicz $g$ wszystkich modeli, "
        "policz głosy $v$ na każdą klasę i wybierz klasę $h$, która ma ich najwięcej.",
    )
    formulas = (r"g_{d,e}(x) = \mathbf{w}_{d,e} \cdot \mathbf{a}(x), \quad h(x) = \text{arg max}_d \; v_d(x)",)
    conventions = (
        BIAS_LAST,
        Text(
            "A model votes for the first class of its pair when $g \\geq 0$, else for the second. "
            "Pairs go in order: first with second, first with third, and so on.",
            "Model głosuje na pierwszą klasę ze swojej pary, gdy $g \\geq 0$, a inaczej na drugą. "
            "Pary idą po kolei: pierwsza z drugą, pierwsza z trzecią itd.",
        ),
    )
    tallies = (Quantity("v", aliases=("votes", "głosy")),)

    @classmethod
    def groups(cls, classes: Sequence[str]) -> list[tuple[str, ...]]:
        return list(combinations(classes, 2))

    def predict(self, row: Row, g: Vector) -> None:
        ballots = [(pair, self.classify(score)) for pair, score in zip(self.groups(self.p.classes), g)]
        votes = Vector(
            total(first if name == pair[0] else 1 - first for pair, first in ballots if name in pair)
            for name in self.p.classes
        )
        row.put("h", argmax(row.put("v", votes)))

    mistakes = (
        Mistake(
            "reversed-vote",
            Text(
                "Your models vote the other way round. g ≥ 0 is a vote for the first class of the pair.",
                "Modele głosują odwrotnie. g ≥ 0 to głos na pierwszą klasę z pary.",
            ),
            classify=lambda m, right, g: 1 - right(g),
        ),
        common.STRICT_THRESHOLD,
        *common.BIAS,
    )


ALGORITHM = OneVsOne
