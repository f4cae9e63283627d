"""One student's function on one bench: how it is to be read, and its result with the feedback."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from reference.core import Iterative, Row, Vector

from ..problems.cases import Case
from ..specs.exercise import FINAL_ONLY, TOO_FEW_PLACES
from ..text import Words, msg
from . import examples, explanations
from .bench import Bench
from .calling import Caller, Function
from .comparing import Returned
from .failures import Failure
from .pictures import picture
from .result import Result, Status, first_error, outcome
from .trial import Trial

_MOST_PREFIXES = 40
_working = lru_cache(maxsize=512)(examples.working)


def mark_attempts(caller: Caller, answers: Sequence[tuple[Bench, Sequence[str]]]) -> dict[str, Result]:
    """Each bench comes with the files that define its function, the first of which is marked."""
    # All that feedback may quote is collected before any hidden case enters the student's process.
    attempts = [_Attempt(caller, bench, files) for bench, files in answers]
    for attempt in attempts:
        attempt.trial.function.told_hidden = True
    for attempt in attempts:
        attempt.trial.call(caller, attempt.trial.bench.hidden)
    return {attempt.exercise.id: attempt.result() for attempt in attempts}


class _Attempt:
    def __init__(self, caller: Caller, bench: Bench, files: Sequence[str]) -> None:
        """Settles on the visible cases how the function is to be read."""
        self.exercise, self._files = bench.exercise, files
        self.trial = Trial(bench, Function(bench.exercise, files[0]), caller)
        self._recovered: dict[Case, Returned] = {}
        if self.trial.failed:
            self._try_as_defined(caller)
        if self.trial.failed and not self._moved_to_miniature(caller) and self.trial.final_only:
            self._recover_steps(caller, self.trial.failed[0])

    def _try_as_defined(self, caller: Caller) -> None:
        """Later cells may redefine a helper for the next exercise, or leave a trial run's history in a global."""
        function = self.trial.function
        if not function.changed_at or function.hopeless:
            return
        other = Trial(self.trial.bench, Function(self.exercise, function.file, as_defined=True), caller)
        function.loaded_in = None
        if not other.failed or (other.explanations() and not self.trial.explanations()):
            note = msg(
                "{place} changes what the function uses. It was marked as before that.", place=function.changed_at
            )
            other.function.note(note)
            self.trial = other

    def _moved_to_miniature(self, caller: Caller) -> bool:
        """Shuffled examples cannot be followed in a result that hides its steps. On a few, every order is tried."""
        trial = self.trial
        if trial.bench.miniature and trial.always_returned and not trial.explanations():
            other = Trial(trial.bench.miniature, trial.function, caller)
            if other.explanations() or (other.final_only and not other.failed):
                self.trial = other
        return self.trial is not trial

    def _recover_steps(self, caller: Caller, case: Case) -> None:
        """A function that gives only its last weights gives each step's, if it is stopped there."""
        model, trial = case.model, self.trial
        assert isinstance(model, Iterative)
        prefixes = [model.prefix(step) for step in range(1, min(len(case.trace), _MOST_PREFIXES))]
        calls = [case.algorithm(prefix).arguments() for prefix in prefixes if prefix]
        finals = [trial.bench.read(case, value) for value in caller.call(trial.function, calls)] if calls else []
        lines = [got.lines[0] for got in finals if isinstance(got, Returned) and got.final_only]
        if lines and len(lines) == len(case.trace) - 1:
            self._recovered[case] = Returned(lines)

    def _choice_of_file(self) -> tuple[Words, ...]:
        chosen, others = self._files[0], ", ".join(self._files[1:])
        choice = msg(
            "Several files define the function; {chosen} was marked, and not {others}.", chosen=chosen, others=others
        )
        return (choice,) if others else ()

    def result(self) -> Result:
        trial, flags = self.trial, self._choice_of_file()
        failed, found, notes = trial.failed, trial.explanations(), [*flags, *trial.function.notes]
        shown = [case for case in failed if not case.hidden]
        rounded = bool(failed) and not found and trial.is_rounded()
        share, ids = trial.share(found, rounded), explanations.ids(found)
        failure = next((got for case in failed if isinstance(got := trial.outcomes[case], Failure)), None)
        hints = explanations.hints(found) if found or (shown and not failure) else ()
        if rounded:
            ids, hints = (TOO_FEW_PLACES,), (msg("The values are right but rounded. Return them unrounded."),)
        if trial.final_only:
            notes.insert(0, msg("The function gives only the final weights. It should give them after every step."))
            ids += (FINAL_ONLY,)
        if (missed := len(failed) - len(shown)) and not trial.function.hopeless:
            hidden = len(trial.bench.hidden)
            notes.append(msg("Hidden cases passed: {passed} of {all}.", passed=hidden - missed, all=hidden))
        status: Status = failure.status if failure else "incorrect" if failed or share < 1 else "correct"
        result = outcome(self.exercise, status, share, notes=tuple(notes), mistakes=ids, hints=hints, flags=flags)
        if not shown:
            return result
        case = next((case for case in shown if trial.outcomes[case] is failure), shown[0])
        got = self._recovered.get(case, trial.outcomes[case])
        return (
            self._with_failure(result, case, got) if isinstance(got, Failure) else self._with_steps(result, case, got)
        )

    def _with_failure(self, result: Result, case: Case, failure: Failure) -> Result:
        notes = [failure.words, *result.notes]
        if failure.wrong_signature:
            notes.insert(
                1, msg("The expected signature is {signature}.", signature=examples.signature(self.exercise, case))
            )
        never_called = failure is self.trial.function.hopeless and not self.trial.function.timeouts
        call = "" if never_called else examples.call_text(self.exercise, case)
        return replace(result, notes=tuple(notes), source_line=failure.source_line, call=call)

    def _with_steps(self, result: Result, case: Case, got: Returned) -> Result:
        comparison, model = self.trial.bench.compare(case, got), case.model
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
        if self.trial.bench.any_order:
            notes = (*notes, msg("The examples may come in any order. The right values shown follow one such order."))
        steps = examples.steps(self.trial.bench.comparer, case, comparison, got.final_only)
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
