"""Marking one student's code against a class's benches."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from statistics import fmean
from typing import Any

from reference.core import Iterative, Row, Vector

from ..answers.programs import Program
from ..problems.cases import Case
from ..sandbox import Sandbox, SandboxFault, open_sandbox
from ..sandbox.libraries import not_installed
from ..specs import Exercise
from ..specs.exercise import FINAL_ONLY
from ..text import Words, msg
from . import examples, explanations
from .bench import Bench, Outcome
from .calling import Caller, Failure, Function
from .comparing import Comparison, Returned
from .pictures import picture
from .result import Result, first_error, grader_error, outcome

_MOST_PREFIXES = 40
_working = lru_cache(maxsize=512)(examples.working)


def check_libraries(exercise: Exercise) -> None:
    for name in not_installed(exercise.libraries):
        fix = msg("The library “{name}” is allowed but not installed. Install it, or take it off the list.", name=name)
        raise exercise.refusal(fix, "libraries")


class CodeMarker:
    """Close it when done: it keeps a template process for each set of libraries."""

    def __init__(self, exercises: Sequence[Exercise], seed: str, confined: bool) -> None:
        for exercise in exercises:
            check_libraries(exercise)
        self._confined = confined
        self._sandboxes: dict[tuple[str, ...], Sandbox] = {}
        self.benches = {exercise.id: Bench(exercise, seed) for exercise in exercises}

    def sandbox(self, libraries: tuple[str, ...]) -> Sandbox:
        if libraries not in self._sandboxes:
            self._sandboxes[libraries] = open_sandbox(libraries, self._confined)
        return self._sandboxes[libraries]

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()

    def mark(self, files: Mapping[str, bytes], only: Sequence[str] | None = None) -> dict[str, Result]:
        program, results = Program(files), {}
        attempts = []
        for bench in (self.benches[id] for id in only or self.benches):
            if candidates := program.defining(bench.exercise.function, bench.exercise.id):
                attempts.append(Attempt(bench, candidates))
            else:
                results[bench.exercise.id] = self._not_found(bench, program)

        def needs(attempt: Attempt) -> tuple[tuple[str, ...], int]:
            return attempt.exercise.libraries, attempt.exercise.spec.limits.memory_mb

        for (libraries, _), grouped in groupby(sorted(attempts, key=needs), needs):
            group = list(grouped)
            try:
                results |= mark_attempts(Caller(self.sandbox(libraries), program, [a.exercise for a in group]), group)
            except (SandboxFault, OSError) as fault:
                cause = msg("The sandbox failed: {reason}. Run “grader doctor”.", reason=str(fault))
                results |= {attempt.exercise.id: grader_error(attempt.exercise, cause) for attempt in group}
        return results

    def _not_found(self, bench: Bench, program: Program) -> Result:
        exercise = bench.exercise
        notes = [msg("No file defines {signature}.", signature=examples.signature(exercise, bench.public))]
        others = {other.exercise.function for other in self.benches.values()}
        if near := program.nearest_function(exercise.function, others):
            notes.append(msg("The nearest name is “{name}”. Rename it if that is your answer.", name=near))
        status: Any = "unreadable" if program.unreadable else "missing"
        return outcome(exercise, status, notes=(*notes, *program.unreadable), flags=tuple(notes[1:]))


def mark_attempts(caller: Any, attempts: Sequence["Attempt"]) -> dict[str, Result]:
    """All that feedback may quote is collected before any hidden case enters the student's process."""
    try:
        for attempt in attempts:
            attempt.call_visible(caller)
        for attempt in attempts:
            attempt.function.told_hidden = True
        for attempt in attempts:
            attempt.call(caller, attempt.bench.hidden)
    finally:
        caller.close()
    return {attempt.exercise.id: attempt.result() for attempt in attempts}


class Attempt:
    def __init__(self, bench: Bench, candidates: Sequence[str]) -> None:
        self.bench, self.exercise = bench, bench.exercise
        self.function = Function(bench.exercise, candidates[0])
        self.flags: tuple[Words, ...] = ()
        if len(candidates) > 1:
            choice = msg("Several files define the function; {chosen} was marked, and not {others}.", chosen=candidates[0], others=", ".join(candidates[1:]))
            self.function.notes.append(choice)
            self.flags = (choice,)
        self.outcomes: dict[Case, Outcome] = {}
        self.comparisons: dict[Case, Comparison] = {}
        self.final_only = False
        self.recovered: dict[Case, Returned] = {}

    def call(self, caller: Caller, cases: Sequence[Case]) -> None:
        for case, value in zip(cases, caller.call(self.function, [case.arguments for case in cases])):
            got = self.outcomes[case] = self.bench.read(case, value)
            if isinstance(got, Returned) and (comparison := self.bench.compare(case, got)):
                self.comparisons[case] = comparison

    def call_visible(self, caller: Caller) -> None:
        self.call(caller, self.bench.visible)
        self.final_only = any(isinstance(got, Returned) and got.final_only for got in self.outcomes.values())
        if self.final_only and (case := next(iter(self._failed(self.bench.visible)), None)):
            self._recover_steps(caller, case)

    def _recover_steps(self, caller: Caller, case: Case) -> None:
        """A function that gives only its last weights gives each step's, if it is stopped there."""
        model = case.model
        assert isinstance(model, Iterative)
        prefixes = [model.prefix(step) for step in range(1, min(len(case.trace), _MOST_PREFIXES))]
        calls = [case.algorithm(prefix).arguments() for prefix in prefixes if prefix]
        finals = [self.bench.read(case, value) for value in caller.call(self.function, calls)] if calls else []
        lines = [got.lines[0] for got in finals if isinstance(got, Returned) and got.final_only]
        if lines and len(lines) == len(case.trace) - 1:
            self.recovered[case] = Returned(lines)

    def _failed(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case not in self.comparisons or not self.comparisons[case].perfect]

    def _share(self, found: Sequence[explanations.Explanation]) -> float:
        credit = float(explanations.credit(self.exercise, found))

        def earned(case: Case) -> float:
            got, comparison = self.outcomes[case], self.comparisons.get(case)
            if comparison is None or isinstance(got, Failure):
                return 0
            mistaken = self.bench.compare(case, got, found[0]) if found and not comparison.perfect else None
            share = comparison.share + (1 - comparison.share) * credit * (mistaken.share if mistaken else 0)
            return share * float(self.exercise.credit(FINAL_ONLY)) if got.final_only else share

        hidden = [earned(case) for case in self.bench.hidden]
        # The visible cases could be learnt by heart, so they count as one, and only beside hidden ones.
        return fmean([*hidden, fmean(map(earned, self.bench.visible)) if any(hidden) else 0])

    def result(self) -> Result:
        bench, notes = self.bench, self.function.notes
        shown, hidden = self._failed(bench.visible), self._failed(bench.hidden)
        failed = [*shown, *hidden]
        found = bench.explain([(case, self.outcomes[case]) for case in dict.fromkeys([*failed, *self.outcomes])]) if failed else []
        share = self._share(found)
        failure = next((got for case in failed if isinstance(got := self.outcomes[case], Failure)), None)
        ids = explanations.ids(found)
        if self.final_only:
            notes = [msg("The function gives only the final weights. It should give them after every step."), *notes]
            ids += (FINAL_ONLY,)
        if hidden and not (failure and failure.status == "missing"):
            passed = len(bench.hidden) - len(hidden)
            notes = [*notes, msg("Hidden cases passed: {passed} of {all}.", passed=passed, all=len(bench.hidden))]
        status: Any = failure.status if failure else "incorrect" if failed or share < 1 else "correct"
        hints = explanations.hints(found) if found or (shown and not failure) else ()
        result = outcome(self.exercise, status, share, notes=tuple(notes), mistakes=ids, hints=hints, flags=self.flags)
        if not shown:
            return result
        crashed = [case for case in shown if self.outcomes[case] is failure]
        return self._with_example(result, (crashed or shown)[0])

    def _with_example(self, result: Result, case: Case) -> Result:
        got, call = self.recovered.get(case, self.outcomes[case]), examples.call_text(self.exercise, case)
        if isinstance(got, Failure):
            notes: tuple[Words, ...] = (got.words, *result.notes)
            if got.status in ("crashed", "missing") and "TypeError" in repr(got.words) and not got.source_line:
                notes += (msg("The expected signature is {signature}.", signature=examples.signature(self.exercise, case)),)
            return replace(result, notes=notes, source_line=got.source_line, call="" if self.function.hopeless and got.status != "timeout" else call)
        comparison = self.bench.compare(case, got)
        assert comparison
        table = examples.steps(self.bench.comparer, case, comparison, got.final_only)
        first = first_error(table)
        model, drawn = case.model, None
        if isinstance(model, Iterative) and {len(line) for line in got.lines} == {len(comparison.expected.start)}:
            own = [Row({model.returns[0]: Vector(line)}) for line in (comparison.expected.start, *comparison.lines)]
            drawn = picture(model, own, comparison.expected.trace)
        elif [*map(len, comparison.lines)] != [*map(len, comparison.expected.lines)]:
            result = replace(result, notes=(msg("The result has the wrong shape. {task}", task=model.code_task), *result.notes))
        return replace(
            result,
            steps=table,
            first_error=first,
            call=call,
            working=_working(self.exercise, case, first.step) if first else (),
            picture=drawn,
            fingerprint=hashlib.sha256(repr((call, [[f"{x:.6g}" for x in line] for line in comparison.lines])).encode()).hexdigest()[:16],
        )
