"""Calling a student's function at the grader's request. One JSON object a line, both ways."""

import json
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

from . import surroundings
from .loading import Program
from .reports import NotNumbers, Reply, described
from .script import Script

_MOST_NUMBERS = 300_000
_TYPICAL = """
import numpy as np
K = 1
def f(X):
    print(X)
    return [np.append(np.hstack([X, np.ones((1, 1))])[0], 1) @ np.zeros(3) * K]
if __name__ == "__main__":
    f(
"""


class Plain:
    """Turns what a function gave into nested lists of floats."""

    def __init__(self) -> None:
        self.room = _MOST_NUMBERS

    def __call__(self, value: Any, depth: int = 0) -> Any:
        if type(value).__name__ in ("DataFrame", "Series"):
            value = value.to_numpy()
        is_array = getattr(getattr(value, "dtype", None), "kind", "O") in "fiub"
        self.room -= value.size if is_array else 1
        if self.room < 0:
            raise surroundings.LimitReached("result")
        if is_array:
            return value.tolist()
        if value is None or depth > 4 or isinstance(value, str | bytes | dict | set | complex):
            raise NotNumbers(type(value).__name__)
        if hasattr(value, "__iter__"):
            # Item by item, so that a generator that yields one array again and again is read rightly.
            return [self(item, depth + 1) for item in value]
        try:
            return float(value)
        except TypeError:
            raise NotNumbers(type(value).__name__) from None


class _Runner:
    def __init__(self, tell: Callable[[Reply], None]) -> None:
        self.tell = tell
        self.files: dict[str, Any] = {}
        self.scripts: dict[str, Script] = {}
        self.programs: dict[str, Program] = {}

    def handle(self, request: Reply) -> None:
        self.files = request.get("files", self.files)
        surroundings.left.update(request["limits"])
        sys.stdout = sys.stderr = surroundings.sink("output")
        if "function" in request:
            self.programs[request["exercise"]] = self._load(request)
            surroundings.left.update(request["limits"])
        program = self.programs[request["exercise"]]
        surroundings.helper = program.find_helper
        if program.function:
            self.tell({"results": [self._call(program, arguments) for arguments in request["calls"]]})

    def _load(self, request: Reply) -> Program:
        program = Program(self.files, request, self.tell)
        for name in (name for earlier in self.programs.values() for name in earlier.helpers):
            sys.modules.pop(name, None)
        surroundings.helper = program.find_helper
        module = sys.modules["submission"] = types.ModuleType("submission")
        module.__file__ = main = request["main"]
        try:
            if main not in self.scripts:
                self.scripts[main] = Script(self.files[main], is_main=True)
            program.load(self.scripts[main], module)
        except (RecursionError, MemoryError, ValueError) as error:
            program.failures[program.name] = described(error)
        failure = None if program.function else program.failures.get(program.name)
        report = {"skipped": program.skipped[:20], "unused": program.unused[:200], "failure": failure}
        report["changed"] = program.changed
        self.tell({"loaded": bool(program.function), **report})
        return program

    def _call(self, program: Program, arguments: Reply) -> Reply:
        if program.names & {"random", "shuffle", "permutation", "default_rng", "sample", "choice"}:
            _seed()
        try:
            return {"value": call(program.fresh_function(), arguments)}
        except BaseException as error:
            return {"error": program.cause(error)}


def call(function: Callable[..., Any], arguments: Reply) -> Any:
    """By name where the function uses our names, so that their order does not matter; else by position."""
    import numpy

    values = {name: numpy.array(x) if isinstance(x, list) else x for name, x in arguments.items()}
    code = getattr(function, "__code__", None)
    named = code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount] if code else ()
    return Plain()(function(**values) if set(values) <= set(named) else function(*values.values()))


def _seed() -> None:
    """The same submission must get the same marks every time."""
    import random

    import numpy

    random.seed(0)
    numpy.random.seed(0)
    if not hasattr(fresh := numpy.random.default_rng, "seeded"):
        numpy.random.default_rng = lambda seed=None: fresh(numpy.random.randint(2**31) if seed is None else seed)
        vars(numpy.random.default_rng)["seeded"] = True


def _requests(fd: int) -> Iterator[Reply]:
    with open(fd, "rb", closefd=False) as lines:
        yield from map(json.loads, lines)


def serve(requests: int, replies: int) -> None:
    def tell(reply: Reply) -> None:
        data = memoryview(json.dumps(reply).encode() + b"\n")
        while data:
            data = data[os.write(replies, data) :]

    tell({"ready": True})
    runner = _Runner(tell)
    for request in _requests(requests):
        runner.handle(request)


def warm_up() -> None:
    """Whatever is done once before the fork, no child has to do."""
    request = {"exercise": "", "function": "f", "main": "", "avoid": [], "limits": {"output": 10_000}}
    replies: list[str] = []
    runner = _Runner(lambda reply: replies.append(json.dumps(reply)))
    runner.handle(request | {"files": {"": [(0, _TYPICAL)]}, "calls": [{"X": [[1.0]]}] * 20})
    _seed()
