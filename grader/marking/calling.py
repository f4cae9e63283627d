"""Calling one student's functions in the sandbox, in one process for as long as it lives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..answers.programs import Program
from ..sandbox import Budget, Child, Sandbox, Stopped
from ..specs import Exercise
from ..text import Words, msg, number
from .result import Status

_MOST_AVOIDED_STATEMENTS = 3
_MOST_TIMEOUTS = 2


@dataclass(frozen=True)
class Failure:
    status: Status
    words: Words
    source_line: str = ""


@dataclass
class Function:
    """One exercise's function in one student's code, and what has happened to it so far."""

    exercise: Exercise
    file: str
    notes: list[Words] = field(default_factory=list)
    avoided: list[list[int]] = field(default_factory=list)
    timeouts: int = 0
    hopeless: Failure | None = None
    loaded_in: Child | None = None
    told_hidden: bool = False


def _budget(exercise: Exercise) -> Budget:
    limits = exercise.spec.limits
    return Budget(float(limits.cpu_seconds), float(limits.wall_seconds or 2 * limits.cpu_seconds))


class Caller:
    def __init__(self, sandbox: Sandbox, program: Program, exercises: Sequence[Exercise]) -> None:
        self._sandbox, self._program = sandbox, program
        self._memory_mb = exercises[0].spec.limits.memory_mb
        # The kernel's own limit is only a backstop, above all that the budgets could add up to.
        self._cpu_seconds = sum(float(exercise.spec.limits.cpu_seconds) for exercise in exercises) * 40
        self._child: Child | None = None

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def call(self, function: Function, calls: Sequence[dict[str, Any]]) -> list[Any]:
        """What each call gave: nested lists of numbers, or a Failure."""
        if function.hopeless:
            return [function.hopeless] * len(calls)
        try:
            return self._exchange(function, calls)
        except Stopped as stopped:
            self.close()
            failure = _stop_failure(stopped, function.exercise)
            function.timeouts += stopped.why == "time"
            if function.timeouts >= _MOST_TIMEOUTS:
                function.hopeless = failure
        # One call that kills the process must not take the others with it.
        return [failure] if len(calls) == 1 else [self.call(function, [call])[0] for call in calls]

    def _exchange(self, function: Function, calls: Sequence[dict[str, Any]]) -> list[Any]:
        exercise, budget = function.exercise, _budget(function.exercise)
        limits = {"output": exercise.spec.limits.output_kb * 1024, "disk": exercise.spec.limits.disk_kb * 1024}
        request: dict[str, Any] = {"exercise": exercise.id, "limits": limits, "calls": calls}
        if self._child is None:
            self._child = self._sandbox.start(self._memory_mb, self._cpu_seconds)
            request["files"] = self._program.for_sandbox()
        loading = function.loaded_in is not self._child
        if loading:
            request |= {"function": exercise.function, "main": function.file, "avoid": function.avoided}
        self._child.send(request, budget)
        if loading:
            if not self._await_loading(self._child, function, budget):
                return self.call(function, calls)
            budget = _budget(exercise)
        while "at" in (reply := self._child.receive(budget)):
            pass  # A helper module, imported inside the function, is loading.
        results = reply.get("results")
        if not isinstance(results, list) or len(results) != len(calls):
            raise Stopped("exit")
        values = [r["value"] if isinstance(r, dict) and "value" in r else self._failure(r, exercise) for r in results]
        if any(isinstance(value, Failure) and value.status == "limit" for value in values):
            self.close()  # Memory that one function still holds would starve the next.
        return values

    def _await_loading(self, child: Child, function: Function, budget: Budget) -> bool:
        running: Any = None
        try:
            while "at" in (reply := child.receive(budget)):
                running = reply["at"]
        except Stopped as stopped:
            self.close()
            place = self._place(*running) if isinstance(running, list) and len(running) == 2 else None
            if place is None or len(function.avoided) >= _MOST_AVOIDED_STATEMENTS:
                function.hopeless = _stop_failure(stopped, function.exercise)
            else:
                function.avoided.append(running)
                self._note(function, msg("Skipped, because it did not finish: {place}.", place=place[0]))
            return False
        function.loaded_in = child
        for error in _items(reply.get("skipped"))[:5]:
            self._note(function, msg("Skipped: {error}", error=self._failure({"error": error}, function.exercise).words))
        unused = [place for at in _items(reply.get("unused")) if len(_items(at)) == 2 and (place := self._place(*at))]
        if unused := [words for words, line in unused if not line.startswith(("'", '"', "%", "!"))]:  # type: ignore[misc]
            note = msg("The script around your function was not run ({n} in all, from {place}).", n=len(unused), place=unused[0])  # type: ignore[arg-type]
            self._note(function, note)
        if reply.get("loaded") is not True:
            failure = self._failure({"error": reply["failure"]}, function.exercise) if reply.get("failure") else None
            function.notes.clear()
            function.hopeless = failure or Failure("missing", msg("The function is not defined at the top level of the file."))
        return function.hopeless is None

    @staticmethod
    def _note(function: Function, note: Words) -> None:
        # After a hidden case has entered the process, its words could carry that case out.
        if not function.told_hidden and note not in function.notes:
            function.notes.append(note)

    def _place(self, unit: Any, line: Any) -> tuple[Words, str] | None:
        if type(unit) is int and type(line) is int and 0 <= unit < len(self._program.units) and 0 < line < 10**6:
            return self._program.units[unit].place(line), self._program.units[unit].line(line)
        return None

    def _failure(self, reply: Any, exercise: Exercise) -> Failure:
        error = reply["error"] if isinstance(reply, dict) and isinstance(reply.get("error"), dict) else {}
        kind, name, text, cls = (_printable(error.get(key)) for key in ("kind", "name", "text", "type"))
        limits = exercise.spec.limits
        status: Status = "limit" if kind in ("limit", "memory") else "incorrect" if kind == "value" else "crashed"
        if kind == "memory":
            words = msg("The code used more than {size} MB of memory.", size=limits.memory_mb)
        elif kind == "limit" and text == "output":
            words = msg("The code printed more than {size} kB.", size=limits.output_kb)
        elif kind == "limit" and text == "disk":
            words = msg("The code wrote more than {size} kB to files.", size=limits.disk_kb)
        elif kind == "limit":
            words = _stop_failure(Stopped("size"), exercise).words  # type: ignore[assignment]
        elif kind == "library":
            allowed = ", ".join(exercise.libraries)
            words = msg("“{name}” is not among your files or the allowed libraries ({allowed}).", name=name, allowed=allowed)
        elif kind == "input":
            words = msg("The code asks for input(), but nobody is there to answer.")
        elif kind == "value" and text == "NoneType":
            words = msg("The function gave None where numbers belong. Is a return missing?")
        elif kind == "value":
            words = msg("The function gave a {type} where numbers belong.", type=text)
        else:
            words = msg("{type}: {text}", type=cls or "Error", text=text) if text else msg("{type}", type=cls or "Error")
        if place := self._place(error.get("unit"), error.get("line")):
            return Failure(status, msg("{place}: {fix}", place=place[0], fix=words), place[1])
        return Failure(status, words)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _printable(value: Any) -> str:
    return "".join(c if c.isprintable() else " " for c in value[:300]) if isinstance(value, str) else ""


def _stop_failure(stopped: Stopped, exercise: Exercise) -> Failure:
    if stopped.why == "time":
        seconds = number(exercise.spec.limits.cpu_seconds)
        return Failure("timeout", msg("The code did not finish in {seconds} s. Look for a loop that never ends.", seconds=seconds))
    if stopped.why == "size":
        return Failure("limit", msg("The function gave far more numbers than the exercise has. Does it ever stop?"))
    return Failure("crashed", msg("The code ended its own process."))
