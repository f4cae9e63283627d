"""Proving an exercise before students see it, by marking answers whose marks are known."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from reference.core import Iterative, Mistake

from .answers.template import as_csv, for_workbook, template_rows, trace_rows
from .files.workbooks import workbook_bytes
from .marking.bench import Bench
from .marking.code import CodeMarker
from .marking.hand import mark_file
from .marking.result import Result
from .problems.task import Task
from .problems.variants import BROKEN_REPLAY, hand_mistakes, is_visible, variant
from .reports.markup import broken_formulas, markdown
from .sandbox import protection
from .sheets import starter
from .specs import Exercise
from .specs.schema import as_text
from .text import LANGUAGES, Words, msg, number, say

_SEEDS_PER_CODE_RUN = 10
_REPLAYING_PROGRAM = """
import json
RESULTS = json.loads({results!r})
def {function}(*arguments):
    return RESULTS[json.dumps([x.tolist() if hasattr(x, "tolist") else x for x in arguments])]
"""


@dataclass
class Findings:
    faults: list[Words] = field(default_factory=list)
    unrevealed: set[str] = field(default_factory=set)
    """Mistakes that leave no trace on this exercise's numbers."""
    caught: set[str] = field(default_factory=set)

    def expect(self, result: Result, share: int, what: Words) -> None:
        if result.score != share * result.max_score:
            fault = msg(
                "{what} scores {score} of {full}.", what=what, score=number(result.score), full=number(result.max_score)
            )
            self.add(fault, *result.flags, *result.notes[:1])

    def expect_named(self, result: Result, mistake: Mistake) -> None:
        if mistake.id in result.mistakes:
            self.caught.add(mistake.id)
        else:
            self.add(msg("The mistake {id} is not recognised.", id=mistake.id))

    def add(self, *faults: Words) -> None:
        self.faults += [fault for fault in faults if fault not in self.faults]


def validate(exercise: Exercise, seed: str, seeds: int, solution: Mapping[str, bytes]) -> Findings:
    """`solution` is the instructor's own code, which has to score full marks too."""
    findings = Findings()
    for lang in LANGUAGES:
        for latex in broken_formulas(markdown(say(as_text(exercise.spec.text) or "", lang))):
            findings.add(msg("This formula cannot be typeset: {latex}", latex=latex))
    if exercise.is_code:
        for n in range(-(-seeds // _SEEDS_PER_CODE_RUN)):
            _check_code(exercise, f"{seed}{n or ''}", solution, findings)
    else:
        for n in range(1 if exercise.problem else seeds):
            _check_table(Task(exercise, variant(exercise, seed, f"\0validate{n}")), LANGUAGES[n % 2], findings)
    findings.unrevealed -= findings.caught
    return findings


def _check_table(task: Task, lang: str, findings: Findings) -> None:
    exercise, model = task.exercise, task.model
    places = task.places if exercise.spec.tolerance else exercise.spec.decimals
    for rows, share, what in (
        (trace_rows(model, task.trace, places, lang), 1, msg("The model answer")),
        (template_rows(task, lang), 0, msg("The blank template")),
    ):
        findings.expect(mark_file(task, "answer.csv", as_csv(rows, lang)), share, what)
        findings.expect(
            mark_file(task, "answer.xlsx", workbook_bytes({exercise.id: for_workbook(rows, lang)})), share, what
        )
    for mistake in hand_mistakes(model):
        if is_visible(exercise, model, task.trace, mistake):
            trace = task.run_with(mistake)
            findings.expect_named(
                mark_file(task, "answer.csv", as_csv(trace_rows(model, trace, places, lang), lang)), mistake
            )
        else:
            findings.unrevealed.add(mistake.id)


def _check_code(exercise: Exercise, seed: str, solution: Mapping[str, bytes], findings: Findings) -> None:
    with closing(CodeMarker([exercise], seed, confined=not protection().lack)) as marker:
        bench = marker.benches[exercise.id]

        def marked(name: str, source: str) -> Result:
            return marker.mark({name: source.encode()})[exercise.id]

        findings.expect(marked("model.py", _replaying(bench)), 1, msg("The model answer"))
        findings.expect(marked("start.py", starter.script([exercise], "en")), 0, msg("The starter code"))
        findings.expect(marked("start.ipynb", starter.notebook([exercise], "pl")), 0, msg("The starter code"))
        if solution:
            findings.expect(marker.mark(solution)[exercise.id], 1, msg("Your solution"))
        for mistake in bench.public.model.mistakes:
            if any(case.reveals(mistake) for case in bench.hidden):
                findings.expect_named(marked("mistaken.py", _replaying(bench, mistake)), mistake)
            else:
                findings.unrevealed.add(mistake.id)


def _replaying(bench: Bench, *mistakes: Mistake) -> str:
    """A program that gives what the reference gives in floats. The reference itself may not enter the sandbox."""

    def results() -> Iterator[tuple[str, object]]:
        for case in (*bench.visible, *bench.hidden):
            model = case.model.mistaken(*mistakes)
            try:
                lines = [[float(x) for x in line] for line in model.result(model.run())]
            except BROKEN_REPLAY:
                continue
            yield (
                json.dumps(list(case.arguments.values())),
                lines if isinstance(model, Iterative) or len(lines) > 1 else lines[0],
            )

    return _REPLAYING_PROGRAM.format(function=bench.exercise.function, results=json.dumps(dict(results())))
