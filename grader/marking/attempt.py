"""One student's function on one bench: what it gave, and what that earns."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import fmean

from reference.core import Iterative, Row, Vector

from ..problems.cases import Case
from ..specs.exercise import FINAL_ONLY
from ..text import Words, msg
from . import examples, explanations
from .bench import Bench, Outcome
from .calling import Caller, Function
from .comparing import Comparison, Returned
from .failures import Failure
from .pictures import picture
from .result import Result, Status, first_error, outcome

_MOST_PREFIXES = 40
_working = lru_cache(maxsize=512)(examples.working)


def mark_attempts(caller: Caller, attempts: Sequence["Attempt"]) -> dict[str, Result]:
    """All that feedback may quote is collected before any hidden case enters the student's process."""
    for attempt in attempts:
        attempt.call_visible(caller)
    for attempt in attempts:
        attempt.function.told_hidden = True
    for attempt in attempts:
        attempt.call(caller, attempt.bench.hidden)
    return {attempt.exercise.id: attempt.result() for attempt in attempts}


class Attempt:
    def __init__(self, bench: Bench, files: Sequence[str]) -> None:
        """The first of the `files` that define the function is marked."""
        self.bench, self.exercise = bench, bench.exercise
        self.function = Function(bench.exercise, files[0])
        self._flags: tuple[Words, ...] = ()
        if others := ", ".join(files[1:]):
            choice = msg(
                "Several files define the function; {chosen} was marked, and not {others}.",
                chosen=files[0],
                others=others,
            )
            self.function.note(choice)
            self._flags = (choice,)
        self._outcomes: dict[Case, Outcome] = {}
        self._comparisons: dict[Case, Comparison] = {}
        self._recovered: dict[Case, Returned] = {}

    def call(self, caller: Caller, cases: Sequence[Case]) -> None:
        for case, value in zip(cases, caller.call(self.function, [case.arguments for case in cases])):
            got = self._outcomes[case] = self.bench.read(case, value)
            if isinstance(got, Returned) and (comparison := self.bench.compare(case, got)):
                self._comparisons[case] = comparison

    def call_visible(self, caller: Caller) -> None:
        self.call(caller, self.bench.visible)
        failed = self._failed(self.bench.visible)
        if failed and not self._moved_to_miniature(caller) and self._final_only:
            self._recover_steps(caller, failed[0])

    @property
    def _final_only(self) -> bool:
        """On a short case, a history that is too short looks like final weights; the longer cases tell."""
        results = [got for got in self._outcomes.values() if isinstance(got, Returned)]
        return any(got.final_only for got in results) and all(len(got.lines) < 2 for got in results)

    def _moved_to_miniature(self, caller: Caller) -> bool:
        """Shuffled examples cannot be followed in a result that hides its steps. On a few, every order is tried."""
        if not self.bench.miniature or self._comparisons.keys() != self._outcomes.keys() or self._explanations():
            return False
        earlier = self.bench, self._outcomes, self._comparisons
        self.bench, self._outcomes, self._comparisons = self.bench.miniature, {}, {}
        self.call(caller, self.bench.visible)
        if self._explanations() or (self._final_only and not self._failed(self.bench.visible)):
            return True
        self.bench, self._outcomes, self._comparisons = earlier
        return False

    def _recover_steps(self, caller: Caller, case: Case) -> None:
        """A function that gives only its last weights gives each step's, if it is stopped there."""
        model = case.model
        assert isinstance(model, Iterative)
        prefixes = [model.prefix(step) for step in range(1, min(len(case.trace), _MOST_PREFIXES))]
        calls = [case.algorithm(prefix).arguments() for prefix in prefixes if prefix]
        finals = [self.bench.read(case, value) for value in caller.call(self.function, calls)] if calls else []
        lines = [got.lines[0] for got in finals if isinstance(got, Returned) and got.final_only]
        if lines and len(lines) == len(case.trace) - 1:
            self._recovered[case] = Returned(lines)

    def _failed(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if case not in self._comparisons or not self._comparisons[case].perfect]

    def _explanations(self) -> list[explanations.Explanation]:
        failed = self._failed(list(self._outcomes))
        failed_first = dict.fromkeys([*failed, *self._outcomes])
        return self.bench.explain([(case, self._outcomes[case]) for case in failed_first]) if failed else []

    def _share(self, found: Sequence[explanations.Explanation]) -> float:
        credit = float(explanations.credit(self.exercise, found))

        def earned(case: Case) -> float:
            got, comparison = self._outcomes[case], self._comparisons.get(case)
            if comparison is None or isinstance(got, Failure):
                return 0
            if got.final_only and found and not self._final_only:
                return credit
            mistaken = self.bench.compare(case, got, found[0]) if found and not comparison.perfect else None
            share = comparison.share + (1 - comparison.share) * credit * (mistaken.share if mistaken else 0)
            return share * float(self.exercise.credit(FINAL_ONLY)) if got.final_only else share

        hidden = [earned(case) for case in self.bench.hidden]
        # The visible cases could be learnt by heart, so they count as one, and only beside hidden ones.
        return fmean([*hidden, fmean(map(earned, self.bench.visible)) if any(hidden) else 0])

    def result(self) -> Result:
        bench, notes = self.bench, list(self.function.notes)
        shown, hidden = self._failed(bench.visible), self._failed(bench.hidden)
        failed, found = [*shown, *hidden], self._explanations()
        share, ids = self._share(found), explanations.ids(found)
        failure = next((got for case in failed if isinstance(got := self._outcomes[case], Failure)), None)
        if self._final_only:
            notes.insert(0, msg("The function gives only the final weights. It should give them after every step."))
            ids += (FINAL_ONLY,)
        if hidden and not self.function.hopeless:
            passed = len(bench.hidden) - len(hidden)
            notes.append(msg("Hidden cases passed: {passed} of {all}.", passed=passed, all=len(bench.hidden)))
        status: Status = failure.status if failure else "incorrect" if failed or share < 1 else "correct"
        hints = explanations.hints(found) if found or (shown and not failure) else ()
        result = outcome(self.exercise, status, share, notes=tuple(notes), mistakes=ids, hints=hints, flags=self._flags)
        if not shown:
            return result
        case = next((case for case in shown if self._outcomes[case] is failure), shown[0])
        got = self._recovered.get(case, self._outcomes[case])
        return (
            self._with_failure(result, case, got) if isinstance(got, Failure) else self._with_steps(result, case, got)
        )

    def _with_failure(self, result: Result, case: Case, failure: Failure) -> Result:
        notes = [failure.words, *result.notes]
        if failure.wrong_signature:
            notes.insert(
                1, msg("The expected signature is {signature}.", signature=examples.signature(self.exercise, case))
            )
        never_called = failure is self.function.hopeless and not self.function.timeouts
        call = "" if never_called else examples.call_text(self.exercise, case)
        return replace(result, notes=tuple(notes), source_line=failure.source_line, call=call)

    def _with_steps(self, result: Result, case: Case, got: Returned) -> Result:
        comparison, model = self.bench.compare(case, got), case.model
        assert comparison
        expected, notes, drawn = comparison.expected, result.notes, None
        if isinstance(model, Iterative) and {len(line) for line in got.lines} == {len(expected.start)}:
            own, right = (
                [Row({model.returns[0]: Vector(line)}) for line in (expected.start, *each.lines)]
                for each in (comparison, expected)
            )
            drawn = picture(model, own, right)
        elif [*map(len, comparison.lines)] != [*map(len, expected.lines)]:
            notes = (msg("The result has the wrong shape. {task}", task=model.code_task), *notes)
        steps = examples.steps(self.bench.comparer, case, comparison, got.final_only)
        first, call = first_error(steps), examples.call_text(self.exercise, case)
        rounded = [[f"{x:.6g}" for x in line] for line in comparison.lines]
        return replace(
            result,
            notes=notes,
            steps=steps,
            first_error=first,
            call=call,
            working=_working(self.exercise, case, first.step) if first else (),
            picture=drawn,
            fingerprint=hashlib.sha256(repr((call, rounded)).encode()).hexdigest()[:16],
        )
