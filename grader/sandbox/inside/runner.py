"""Loading a student's function and calling it, at the grader's request. One JSON object a line, both ways."""

import builtins
import contextlib
import copy
import importlib.abc
import importlib.machinery
import json
import os
import re
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

from . import surroundings
from .script import Script

Reply = dict[str, Any]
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


class NotNumbers(Exception):
    pass


def _described(error: BaseException) -> Reply:
    """The error, at the innermost line of the student's own code."""
    unit, line, traceback = None, None, error.__traceback__
    places = [(error.filename, error.lineno)] if isinstance(error, SyntaxError) else []
    while traceback:
        places.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno))
        traceback = traceback.tb_next
    for name, number in places:
        if own := re.fullmatch(r"<unit (\d+)>", name or ""):
            unit, line = int(own[1]), number
    kinds = {
        surroundings.LimitReached: "limit",
        surroundings.NotAllowed: "library",
        surroundings.AskedForInput: "input",
        MemoryError: "memory",
        NotNumbers: "value",
    }
    kind = next((name for cls, name in kinds.items() if isinstance(error, cls)), "error")
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    name = getattr(error, "name", None) if isinstance(error, NameError | ImportError) else None
    return {"kind": kind, "type": type(error).__name__, "text": text[:300], "name": name, "unit": unit, "line": line}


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


class _Program(importlib.abc.Loader):
    """One function, with the parts of the student's files that it needs."""

    def __init__(self, files: dict[str, Any], request: Reply, tell: Callable[[Reply], None]) -> None:
        self.files, self.tell = files, tell
        self.name: str = request["function"]
        self.avoided = {tuple(place) for place in request["avoid"]}
        self.names = {self.name}
        self.skipped: list[Reply] = []
        self.unused: list[list[int]] = []
        self.failures: dict[str, Reply] = {}
        """Why a name was left undefined."""
        self.function: Any = None
        self.helpers: list[str] = []
        self._globals: dict[str, Any] = {}
        self._state: dict[str, Any] = {}
        self._defaults: Any = None

    def find_helper(self, name: str) -> importlib.machinery.ModuleSpec | None:
        last = name.rpartition(".")[2]
        if self._file_of(last) is None and not any(last in path.split("/")[:-1] for path in self.files):
            return None
        self.helpers.append(name)
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def _file_of(self, module: str) -> str | None:
        endings = (f"/{module}.py", f"/{module}/__init__.py")
        return next((path for path in self.files if f"/{path}".endswith(endings)), None)

    def exec_module(self, module: types.ModuleType) -> None:
        if path := self._file_of(module.__name__.rpartition(".")[2]):
            self.run(Script(self.files[path], is_main=False), module)

    def run(self, script: Script, module: types.ModuleType) -> None:
        for error, text in script.broken:
            self._skip(error, re.findall(r"^(?:def +|class +)?(\w+)", text, re.MULTILINE))
        needed = script.needed(self.names, self.name)
        is_main = module.__name__ == "submission"
        self.unused += [[s.unit, s.line] for s in script.statements if is_main and not s.declares and s not in needed]
        for statement in needed:
            if (statement.unit, statement.line) in self.avoided:
                continue
            if not statement.declares:
                self.tell({"at": [statement.unit, statement.line]})
            before = {name: vars(module).get(name, vars(builtins).get(name)) for name in statement.binds}
            try:
                if not isinstance(statement.code, types.CodeType):
                    raise statement.code or SyntaxError()
                exec(statement.code, vars(module))
            except BaseException as error:
                self._skip(error, statement.binds)
            # A script may go on to reuse a function's name for a result, as in `error = error(w)`.
            for name, earlier in before.items():
                if (
                    callable(earlier)
                    and not callable(vars(module).get(name))
                    and re.search(rf"\b{name}\(", script.text)
                ):
                    vars(module)[name] = earlier
        if is_main and callable(found := vars(module).get(self.name)):
            self.function = found
            mutable = (list, dict, set, sys.modules["numpy"].ndarray)
            self._globals = vars(module)
            self._state = {
                name: x
                for name, x in self._globals.items()
                if name in self.names and isinstance(x, (*mutable, int, float))
            }
            self._defaults = getattr(found, "__defaults__", None)

    def fresh_function(self) -> Any:
        """As just after loading, so that a history kept in a global or a default does not span cases."""
        if self._state or self._defaults:
            with contextlib.suppress(Exception):
                state, self.function.__defaults__ = copy.deepcopy((self._state, self._defaults))
                self._globals.update(state)
        return self.function

    def _skip(self, error: BaseException, names: Any) -> None:
        self.skipped.append(self.cause(error))
        self.failures |= dict.fromkeys(names, self.skipped[-1])

    def cause(self, error: BaseException) -> Reply:
        described = _described(error)
        return self.failures.get(described["name"], described) if described["kind"] == "error" else described


class _Runner:
    def __init__(self, tell: Callable[[Reply], None]) -> None:
        self.tell = tell
        self.files: dict[str, Any] = {}
        self.scripts: dict[str, Script] = {}
        self.programs: dict[str, _Program] = {}

    def handle(self, request: Reply) -> None:
        self.files = request.get("files", self.files)
        surroundings.left.update(request["limits"])
        sys.stdout = sys.stderr = surroundings.sink("output")
        if request["exercise"] not in self.programs:
            self.programs[request["exercise"]] = self._load(request)
            surroundings.left.update(request["limits"])
        program = self.programs[request["exercise"]]
        surroundings.helper = program.find_helper
        if program.function:
            self.tell({"results": [self._call(program, arguments) for arguments in request["calls"]]})

    def _load(self, request: Reply) -> _Program:
        program = _Program(self.files, request, self.tell)
        for name in (name for earlier in self.programs.values() for name in earlier.helpers):
            sys.modules.pop(name, None)
        surroundings.helper = program.find_helper
        module = sys.modules["submission"] = types.ModuleType("submission")
        module.__file__ = main = request["main"]
        try:
            if main not in self.scripts:
                self.scripts[main] = Script(self.files[main], is_main=True)
            program.run(self.scripts[main], module)
        except (RecursionError, MemoryError, ValueError) as error:
            program.failures[program.name] = _described(error)
        failure = None if program.function else program.failures.get(program.name)
        report = {"skipped": program.skipped[:20], "unused": program.unused[:200], "failure": failure}
        self.tell({"loaded": bool(program.function), **report})
        return program

    def _call(self, program: _Program, arguments: Reply) -> Reply:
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
