"""Marking one student's code against a class's benches."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import groupby

from ..answers.programs import Program
from ..sandbox import Sandbox, SandboxFault, open_sandbox
from ..sandbox.libraries import not_installed
from ..specs import Exercise
from ..text import msg
from . import examples
from .attempt import mark_attempts
from .bench import Bench
from .calling import SandboxCaller
from .result import Result, Status, grader_error, outcome


def check_libraries(exercise: Exercise) -> None:
    for name in not_installed(exercise.libraries):
        fix = msg("The library “{name}” is allowed but not installed. Install it, or take it off the list.", name=name)
        raise exercise.refusal(fix, "libraries")


class CodeMarker:
    """Close it when done: it keeps a template process for each set of libraries."""

    def __init__(self, exercises: Sequence[Exercise], seed: str, confined: bool, ahead: int = 1) -> None:
        """The sandboxes get ready for `ahead` processes while the cases are chosen."""
        for exercise in exercises:
            check_libraries(exercise)
        self._confined = confined
        self._sandboxes: dict[tuple[str, ...], Sandbox] = {}
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            for exercise in exercises:
                with suppress(OSError):  # `mark` tries again, and reports it.
                    self._sandbox(exercise.libraries, ahead)
            self.benches = {exercise.id: Bench.of(exercise, seed) for exercise in exercises}
            on_failure.pop_all()

    def _sandbox(self, libraries: tuple[str, ...], ahead: int = 0) -> Sandbox:
        if libraries not in self._sandboxes:
            self._sandboxes[libraries] = open_sandbox(libraries, self._confined, ahead)
        return self._sandboxes[libraries]

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()

    def mark(self, files: Mapping[str, bytes], only: Sequence[str] | None = None) -> dict[str, Result]:
        program, results = Program(files), {}
        answers = []
        for bench in (self.benches[id] for id in only or self.benches):
            if candidates := program.defining(bench.exercise.function, bench.exercise.id):
                answers.append((bench, candidates))
            else:
                results[bench.exercise.id] = self._not_found(bench, program)

        def needs(answer: tuple[Bench, list[str]]) -> tuple[tuple[str, ...], int]:
            return answer[0].exercise.libraries, answer[0].exercise.spec.limits.memory_mb

        for (libraries, _), grouped in groupby(sorted(answers, key=needs), needs):
            group = list(grouped)
            try:
                caller = SandboxCaller(self._sandbox(libraries), program, [bench.exercise for bench, _ in group])
                with closing(caller):
                    results |= mark_attempts(caller, group)
            except (SandboxFault, OSError) as fault:
                cause = msg("The sandbox failed: {reason}. Run “grader doctor”.", reason=str(fault))
                results |= {bench.exercise.id: grader_error(bench.exercise, cause) for bench, _ in group}
        return results

    def _not_found(self, bench: Bench, program: Program) -> Result:
        exercise = bench.exercise
        notes = [msg("No file defines {signature}.", signature=examples.signature(exercise, bench.public))]
        others = {other.exercise.function for other in self.benches.values()}
        if near := program.nearest_function(exercise.function, others):
            notes.append(msg("The nearest name is “{name}”. Rename it if that is your answer.", name=near))
        status: Status = "unreadable" if program.unreadable else "missing"
        return outcome(exercise, status, notes=(*notes, *program.unreadable), flags=tuple(notes[1:]))
