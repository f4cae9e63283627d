"""One binary model per class; the largest g wins."""

from collections.abc import Sequence

from .core import Mistake, Row, Text, Value, Vector, argmax, at_least, when
from .core import mistakes as common
from .core.multiclass import Multiclass


def _first_to_fire(g: Vector) -> Value:
    winner: Value = 0
    for index in reversed(range(len(g))):
        winner = when(at_least(g[index], 0), index, winner)
    return winner


class OneVsRest(Multiclass):
    id = "one-vs-rest"
    position = 13
    title = Text("One versus rest", "Metoda 1 kontra reszta")
    prediction_task = Text(
        "Each model tells one class from the rest. For each example compute every model's $g$, "
        "and predict the class $h$ with the largest.",
        "Każdy model odróżnia jedną klasę od reszty. Dla każdego przykładu oblicz $g$ wszystkich modeli "
        "i wybierz klasę $h$ o największej wartości.",
    )
    formulas = (r"g_d(x) = \mathbf{w}_d \cdot \mathbf{a}(x), \quad h(x) = \text{arg max}_d \; g_d(x)",)

    @classmethod
    def groups(cls, classes: Sequence[str]) -> list[tuple[str, ...]]:
        return [(name,) for name in classes]

    def predict(self, row: Row, g: Vector) -> None:
        row.put("h", self.winner(g))

    def winner(self, g: Vector) -> Value:
        return argmax(g)

    mistakes = (
        Mistake(
            "rest-by-threshold",
            Text(
                "You took the first class with g ≥ 0. Several models, or none, may say yes: take the largest g.",
                "Wybrano pierwszą klasę z g ≥ 0. Takich klas może być kilka albo nie być wcale: wybierz największe g.",
            ),
            winner=lambda m, right, g: _first_to_fire(g),
        ),
        *common.BIAS,
    )


ALGORITHM = OneVsRest
