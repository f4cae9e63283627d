"""The mistakes that several algorithms share."""

import math
from collections.abc import Callable
from typing import Any

from .algorithm import Mistake, Row, Trace
from .formula import Value, Vector, at_least, exp, sigmoid, total, value_of
from .text import Text

WRONG_SIGN = Mistake(
    "wrong-sign",
    Text(
        "You moved the weights against the error. The rule takes the target minus the prediction "
        "and adds the update; you have one of them the other way round.",
        "Wagi zmieniają się w przeciwną stronę. W regule od wartości docelowej odejmujemy predykcję, "
        "a poprawkę dodajemy; u Ciebie jeden z tych znaków jest odwrócony.",
    ),
    error=lambda m, right, wanted, predicted: right(predicted, wanted),
)
MISSING_BETA = Mistake(
    "missing-beta",
    Text(
        "You left out the step size. Multiply the whole update by β.",
        "Brakuje rozmiaru kroku. Pomnóż całą poprawkę przez β.",
    ),
    beta=lambda m, right: 1,
)
MISSING_ATTRIBUTE = Mistake(
    "missing-attribute",
    Text(
        "You treated every weight alike. The term for wᵢ is multiplied by its own attribute aᵢ.",
        "Wszystkie wagi są traktowane jednakowo. Składnik dla wᵢ mnożymy przez jej atrybut aᵢ.",
    ),
    direction=lambda m, right, a: Vector([1] * len(a)),
)
BIAS_NOT_UPDATED = Mistake(
    "bias-not-updated",
    Text(
        "The last weight never changes. The bias is updated like any other weight, with the attribute 1.",
        "Ostatnia waga się nie zmienia. Wyraz wolny aktualizujemy jak każdą wagę, z atrybutem równym 1.",
    ),
    move=lambda m, right, w, change: Vector([*right(w, change)[:-1], w[-1]]),
)
BIAS_UPDATED_TWICE = Mistake(
    "bias-updated-twice",
    Text(
        "The bias moves twice as far as it should. The appended 1 already updates it; it needs no rule of its own.",
        "Wyraz wolny zmienia się dwa razy za mocno. Aktualizuje go już dopisana jedynka; osobna reguła jest zbędna.",
    ),
    move=lambda m, right, w, change: right(w, Vector([*change[:-1], 2 * change[-1]])),
)
BIAS_LEFT_OUT = Mistake(
    "bias-left-out",
    Text(
        "You left the bias out of w·a. Add the last weight, times 1.",
        "W iloczynie w·a brakuje wyrazu wolnego. Dodaj ostatnią wagę pomnożoną przez 1.",
    ),
    combine=lambda m, right, w, a: right(w[:-1], a[:-1]),
)
NO_BIAS = Mistake(
    BIAS_LEFT_OUT.id,
    Text(
        "Your model has no bias. Append a 1 to each example, and keep all the given weights.",
        "W Twoim modelu nie ma wyrazu wolnego. Dopisz 1 do każdego przykładu i zachowaj wszystkie podane wagi.",
    ),
    "code",
    extended=lambda m, right, x: x,
    start=lambda m, right: Row({name: Vector(vector[:-1]) for name, vector in right().items()}),
)
BIAS_FIRST = Mistake(
    "bias-first",
    Text(
        "You put the bias first, as many tutorials do. In this course the 1 is appended, "
        "so the bias is the last weight.",
        "Wyraz wolny jest u Ciebie pierwszy, jak w wielu poradnikach. Na tym kursie jedynkę dopisujemy "
        "na końcu, więc jest on ostatnią wagą.",
    ),
    "convention",
    extended=lambda m, right, x: Vector([1, *x]),
)
MEAN_GRADIENT = Mistake(
    "mean-gradient",
    Text(
        "You divided by the number of examples, as many libraries do. This course uses the sum, not the mean.",
        "Dzielisz przez liczbę przykładów, jak wiele bibliotek. Na tym kursie używamy sumy, a nie średniej.",
    ),
    "convention",
    move=lambda m, right, w, change: right(w, change / len(m.X)),
)
DOUBLED_UPDATE = Mistake(
    "doubled-update",
    Text(
        "Your update is twice too large. There is no factor 2 in the rule.",
        "Poprawka jest dwa razy za duża. W regule nie ma czynnika 2.",
    ),
    move=lambda m, right, w, change: right(w, 2 * change),
)
IGNORES_W0 = Mistake(
    "ignores-w0",
    Text(
        "You started from zeros. Start from the given weights.",
        "Obliczenia zaczynają się od zer. Zacznij od podanych wag początkowych.",
    ),
    start=lambda m, right: Row(right(), w=0 * Vector(m.p.w0)),
)
STALE_WEIGHTS = Mistake(
    "stale-weights",
    Text(
        "You predicted with the weights from the start of the epoch. "
        "Each example uses the weights from the step before.",
        "Predykcje korzystają z wag z początku epoki. Dla każdego przykładu użyj wag z poprzedniego kroku.",
    ),
    predicting=lambda m, right, past: past[(len(past) - 1) // len(m.X) * len(m.X)]["w"],
)
EPOCH_COUNT = Mistake(
    "epoch-count",
    Text(
        "You ran one epoch too many or too few. Check where the count starts and ends.",
        "Liczba epok jest o jedną za duża lub za mała. Sprawdź, od czego zaczynasz i na czym kończysz liczenie.",
    ),
    "code",
    epochs=lambda m, right: right() + 1,
)
EPOCH_SHORT = EPOCH_COUNT.swapping(epochs=lambda m, right: right() - 1)
ONE_EPOCH = Mistake(
    EPOCH_COUNT.id,
    Text(
        "You always run one epoch. Repeat it as many times as the argument epochs says.",
        "Wykonujesz zawsze jedną epokę. Powtórz ją tyle razy, ile podaje argument epochs.",
    ),
    "code",
    epochs=lambda m, right: 1,
)
NO_STOPPING_RULE = Mistake(
    "no-stopping-rule",
    Text(
        "You always run up to the cap on epochs. Test the stopping rule after each epoch.",
        "Algorytm zawsze dochodzi do limitu epok. Po każdej epoce sprawdzaj kryterium stopu.",
    ),
    "code",
    stopping_rule=lambda m, right, past: None,
)
ALIASED_HISTORY = Mistake(
    "aliased-history",
    Text(
        "Every recorded step is the same array, so all show the final weights. Record w.copy().",
        "Każdy zapisany krok to ta sama tablica, więc wszystkie pokazują końcowe wagi. Zapisuj w.copy().",
    ),
    "code",
    result=lambda m, right, trace: right(trace)[-1:] * len(right(trace)),
)
EPOCH_HISTORY = Mistake(
    "epoch-history",
    Text(
        "You recorded the weights once per epoch. Record them after each example.",
        "Wagi są zapisywane raz na epokę. Zapisuj je po każdym przykładzie.",
    ),
    "code",
    result=lambda m, right, trace: right(trace)[len(m.X) - 1 :: len(m.X)],
)
BIAS_REPORTED_FIRST = Mistake(
    BIAS_FIRST.id,
    BIAS_FIRST.text,
    "code",
    result=lambda m, right, trace: [w[-1:] + w[:-1] for w in right(trace)],
)
INTEGER_TRUNCATION = Mistake(
    "integer-truncation",
    Text(
        "Your weights are cut to whole numbers. Keep them in an array of floats.",
        "Wagi są obcinane do liczb całkowitych. Przechowuj je w tablicy typu float.",
    ),
    "code",
    move=lambda m, right, w, change: Vector(math.trunc(x) for x in value_of(right(w, change))),
)
BROADCASTING = Mistake(
    "broadcasting",
    Text(
        "A column of shape (n, 1) met a vector of shape (n,), so every target was paired with every prediction. "
        "Give both one shape, for example with ravel().",
        "Kolumna o kształcie (n, 1) spotkała się z wektorem (n,), więc każdą wartość docelową zestawiono "
        "z każdą predykcją. Nadaj obu ten sam kształt, np. przez ravel().",
    ),
    "code",
    errors=lambda m, right, predictions: [total(m.error(y, h) for y in m.y) for h in predictions],
)
STRICT_THRESHOLD = Mistake(
    "strict-threshold",
    Text(
        "You treat g = 0 as class 0. In this course h = 1 when g ≥ 0.",
        "Dla g = 0 przyjmujesz klasę 0. Na tym kursie h = 1, gdy g ≥ 0.",
    ),
    "convention",
    classify=lambda m, right, g: 1 - at_least(0, g),
)
NO_SIGMOID = Mistake(
    "no-sigmoid",
    Text(
        "You used g where π belongs. First turn g into a probability: π = 1 / (1 + e^(−g)).",
        "W miejscu π stoi g. Najpierw zamień g na prawdopodobieństwo: π = 1 / (1 + e^(−g)).",
    ),
    probability=lambda m, right, g: g,
)
SIGMOID_SIGN = Mistake(
    "sigmoid-sign",
    Text(
        "You used 1 / (1 + e^g), the probability of class 0. The exponent is −g.",
        "Używasz 1 / (1 + e^g), czyli prawdopodobieństwa klasy 0. W wykładniku stoi −g.",
    ),
    probability=lambda m, right, g: 1 / (1 + exp(g)),
)
THRESHOLDED_PROBABILITY = Mistake(
    "thresholded-probability",
    Text(
        "You used the predicted class where π belongs. The update needs the probability itself.",
        "W miejscu π stoi przewidziana klasa. Do poprawki potrzebne jest samo prawdopodobieństwo.",
    ),
    error=lambda m, right, c, p: right(c, at_least(2 * p, 1)),
)
EXTRA_SIGMOID_DERIVATIVE = Mistake(
    "extra-sigmoid-derivative",
    Text(
        "You multiplied the update by π(1 − π). That belongs to the squared error; in the log-likelihood it cancels.",
        "Poprawka jest mnożona przez π(1 − π). Ten czynnik pochodzi z błędu kwadratowego; "
        "w logarytmie wiarygodności się skraca.",
    ),
    error=lambda m, right, c, p: right(c, p) * p * (1 - p),
)
PLUS_MINUS_LABELS = Mistake(
    "plus-minus-labels",
    Text(
        "You compared labels −1 and +1 with an output between 0 and 1. Compare it with c, which is 0 or 1.",
        "Etykiety −1 i +1 są porównywane z wyjściem z zakresu od 0 do 1. Porównuj je z c, równym 0 lub 1.",
    ),
    error=lambda m, right, c, p: right(2 * c - 1, p),
)
SIGMOID_OVERFLOW = Mistake(
    "sigmoid-overflow",
    Text(
        "Your sigmoid overflows when |g| is large. Use 1 / (1 + e^(−g)) for g ≥ 0 and e^g / (1 + e^g) below.",
        "Dla dużych |g| funkcja logistyczna przepełnia zakres liczb. Użyj 1 / (1 + e^(−g)) dla g ≥ 0, "
        "a e^g / (1 + e^g) dla ujemnych.",
    ),
    "code",
    probability=lambda m, right, g: math.nan if value_of(g) > 709.78 else sigmoid(g),
)
SKIPPED_ROW = Mistake(
    "skipped-row",
    Text("You skipped one example of the table.", "Pominięto jeden przykład z tabeli."),
    "slip",
)


def skipped_examples(count: int) -> list[Mistake]:
    """A sum over the training set that misses one example, for each example."""

    def skipping(index: int) -> Mistake:
        return SKIPPED_ROW.swapping(
            examples=lambda m, right: [(0 * a if i == index else a, y) for i, (a, y) in enumerate(right())]
        )

    return [skipping(index) for index in range(min(count, 30))]


def _one_weight_at_a_time(model: Any, right: Callable[[Row, Trace], None], row: Row, past: Trace) -> None:
    w: list[Value] = list(past[-1]["w"])
    for index in range(len(w)):
        scratch = Row()
        right(scratch, [*past[:-1], Row(w=Vector(w))])
        w[index] = scratch.pop("w")[index]
        if index == 0:
            for name, value in scratch.items():
                row.put(name, value)
    row.put("w", Vector(w))


SEQUENTIAL_UPDATE = Mistake(
    "sequential-update",
    Text(
        "You recomputed the prediction after changing each weight. Predict once, then change all weights together.",
        "Predykcja jest liczona od nowa po zmianie każdej wagi. Oblicz ją raz i zmień wszystkie wagi jednocześnie.",
    ),
    step=_one_weight_at_a_time,
)


def _one_column_for_each_target(
    model: Any, right: Callable[[Trace], list[list[Value]]], trace: Trace
) -> list[list[Value]]:
    """Weights kept as a column grow into a matrix, and each column of that learns one target as every example's."""
    columns = []
    for target in model.y:
        column = model.mistaken()
        column.y = [target] * len(model.y)
        columns.append(right(column.run()))
    return [[x for weight in zip(*step) for x in weight] for step in zip(*columns)]


BIAS = (BIAS_LEFT_OUT, BIAS_FIRST)
LEARNING = (
    *BIAS,
    BIAS_NOT_UPDATED,
    BIAS_UPDATED_TWICE,
    DOUBLED_UPDATE,
    IGNORES_W0,
    EPOCH_COUNT,
    EPOCH_SHORT,
    ONE_EPOCH,
    ALIASED_HISTORY,
    BIAS_REPORTED_FIRST,
    NO_BIAS,
)
GRADIENT = (
    WRONG_SIGN,
    MISSING_BETA,
    MISSING_ATTRIBUTE,
    MEAN_GRADIENT,
    SEQUENTIAL_UPDATE,
    INTEGER_TRUNCATION,
    *LEARNING,
)
INCREMENTAL = (STALE_WEIGHTS, EPOCH_HISTORY)
BATCH = (
    BROADCASTING,
    BROADCASTING.swapping(
        errors=lambda m, right, predictions: [total(m.error(y, h) for h in predictions) for y in m.y]
    ),
    BROADCASTING.swapping(result=_one_column_for_each_target),
)
SIGMOID = (
    NO_SIGMOID,
    SIGMOID_SIGN,
    SIGMOID_OVERFLOW,
    SIGMOID_OVERFLOW.swapping(probability=lambda m, right, g: 1 / (1 + math.exp(-value_of(g)))),
)
_ROUNDED_PROBABILITY = THRESHOLDED_PROBABILITY.swapping(error=lambda m, right, c, p: right(c, 1 - at_least(1, 2 * p)))
LOGISTIC = (*SIGMOID, THRESHOLDED_PROBABILITY, _ROUNDED_PROBABILITY, EXTRA_SIGMOID_DERIVATIVE, PLUS_MINUS_LABELS)
