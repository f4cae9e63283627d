"""The keys of each kind of spec. The descriptions reach editors through the JSON Schema."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from reference.core import Number, Settings, Text, Unusable

FORMAT = 1
Reveal = Literal["where", "hint", "solution"]


def _between(low: int, high: int) -> AfterValidator:
    def check(value: Fraction) -> Fraction:
        if not low <= value <= high:
            text = Text("Give a number from {low} to {high}.", "Podaj liczbę od {low} do {high}.")
            raise Unusable(text.fill(low=low, high=high))
        return value

    return AfterValidator(check)


def _known_format(version: int) -> int:
    if version != FORMAT:
        text = Text(
            "This release reads format {known}. Upgrade Stepgrader to open this file.",
            "To wydanie czyta format {known}. Zaktualizuj Stepgrader, aby otworzyć ten plik.",
        )
        raise Unusable(text.fill(known=FORMAT))
    return version


Amount = Annotated[Number, _between(0, 10_000)]
PythonName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Small = Annotated[int, Field(ge=-1000, le=1000)]


class Versioned(Settings):
    format: Annotated[int, AfterValidator(_known_format)] = Field(default=FORMAT, description="The format's version.")


class Translated(Settings):
    en: str = ""
    pl: str = ""


def as_text(words: Translated | str | None) -> Text | None:
    if isinstance(words, Translated):
        return Text(words.en or words.pl, words.pl or words.en)
    return Text(words, words) if words else None


class Data(Settings):
    attributes: list[list[Any]] | None = Field(default=None, description="A row per example, with no column of ones.")
    target: list[Any] | str | None = Field(default=None, description="f or c of each example; with file, its column.")
    file: str | None = Field(default=None, description="A table beside the spec, in place of attributes.")


class Generate(Settings):
    examples: int | None = Field(default=None, ge=2, le=30, description="How many examples.")
    attributes: int | None = Field(default=None, ge=1, le=8, description="How many attributes.")
    range: tuple[Small, Small] | None = Field(default=None, description="The lowest and highest attribute value.")
    steps: int | None = Field(default=None, ge=1, le=100, description="How many steps an iterative run has.")
    classes: int | None = Field(default=None, ge=2, le=8, description="How many classes, or nominal values.")
    updates: tuple[Small, Small] | None = Field(default=None, description="The fewest and most perceptron updates.")
    diverge: bool | None = Field(default=None, description="Make the run diverge.")
    separable: bool | None = Field(default=None, description="Whether the classes are linearly separable.")


class Tolerance(Settings):
    absolute: Amount = Field(default=Fraction(0), description="The allowed difference.")
    relative: Amount = Field(default=Fraction(0), description="The further allowed share of the expected value.")


class Limits(Settings):
    cpu_seconds: Annotated[Amount, _between(1, 600)] = Field(default=Fraction(3), description="For all cases together.")
    wall_seconds: Annotated[Amount, _between(1, 600)] | None = Field(
        default=None, description="Default: twice the CPU time."
    )
    memory_mb: int = Field(default=512, ge=64, le=65536, description="Beyond what the allowed libraries take.")
    output_kb: int = Field(default=1024, ge=1, le=2**20, description="Printed text.")
    disk_kb: int = Field(default=1024, ge=0, le=2**20, description="Written files, all together.")


class Shared(Versioned):
    title: Translated | str | None = Field(default=None, description="A string, or {en: …, pl: …}.")
    text: Translated | str | None = Field(default=None, description="Your own words, in Markdown with $formulas$.")
    seed: str | None = Field(default=None, description="A private string that decides generated data and hidden cases.")
    language: Literal["en", "pl"] | None = Field(default=None, description="The default for --lang.")


class ExerciseSpec(Shared):
    algorithm: str = Field(description="The algorithm's id.")
    answer: Literal["table", "code"] = Field(default="table", description="Worked by hand, or programmed.")
    points: Amount = Field(default=Fraction(10), description="The full score.")
    data: Data | str | None = Field(default=None, description="Fixed data. Without it, each student's is generated.")
    generate: Generate = Field(default_factory=Generate, description="What to generate.")
    parameters: dict[str, Any] = Field(default_factory=dict, description="The algorithm's parameters.")
    order: list[Any] | str | None = Field(default=None, description="Short for parameters.order.")
    given_steps: int = Field(default=0, ge=0, description="Steps shown solved, and not marked.")
    decimals: int = Field(default=2, ge=0, le=10, description="The places that the student must give at least.")
    required: list[str] = Field(default_factory=list, description="Intermediate quantities that must be given.")
    tolerance: Tolerance | None = Field(
        default=None, description="Replaces the allowance for rounding, or code's 1e-6."
    )
    credit: dict[str, Annotated[Number, _between(0, 1)]] = Field(
        default_factory=dict, description="The share earned by steps that follow a mistake, by its id."
    )
    reveal: Reveal = Field(default="solution", description="How much feedback tells.")
    function: PythonName | None = Field(default=None, description="The function's name. Default: the algorithm's.")
    libraries: list[PythonName] = Field(default_factory=list, description="Allowed besides numpy, by import name.")
    limits: Limits = Field(default_factory=Limits, description="What a student's code may use.")
    extreme_cases: bool = Field(
        default=False, description="Also call code with values that make a naive sigmoid overflow."
    )


class AssignmentSpec(Shared):
    exercises: list[str] = Field(min_length=1, description="Paths relative to this file, or bundled ids.")


class CourseSpec(Versioned):
    algorithms: list[str] = Field(default_factory=list, description="The course's own algorithm modules.")
