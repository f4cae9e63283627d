"""What both kinds of sandbox share: a child that is asked one thing at a time, within a budget."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

MOST_REPLY_BYTES = 8 * 2**20
START_SECONDS = 120


class SandboxFault(Exception):
    """The sandbox itself failed. No student is to blame."""


class Stopped(Exception):
    """The student's process ended, or had to be ended."""

    def __init__(self, why: Literal["time", "exit", "size"]) -> None:
        self.why = why


@dataclass
class Budget:
    """The seconds that are left."""

    cpu: float
    wall: float


class Child:
    def send(self, request: dict[str, Any], budget: Budget) -> None:
        raise NotImplementedError

    def read_line(self, budget: Budget) -> bytes:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def receive(self, budget: Budget) -> dict[str, Any]:
        """The student's code can forge this, so the caller trusts nothing in it."""
        try:
            reply = json.loads(self.read_line(budget))
        except (ValueError, RecursionError):
            raise Stopped("exit") from None
        if not isinstance(reply, dict):
            raise Stopped("exit")
        return reply

    def await_start(self) -> None:
        """No student's code has run yet, so a failure here is ours."""
        try:
            reply = self.receive(Budget(START_SECONDS, START_SECONDS))
        except Stopped:
            reply = {}
        if not reply.get("ready"):
            self.close()
            raise SandboxFault(reply.get("fault", "the process did not start"))


class Sandbox:
    confined: bool

    def start(self, memory_mb: int, cpu_seconds: float) -> Child:
        raise NotImplementedError

    def close(self) -> None:
        pass


def interpreter(module: str, libraries: Sequence[str], importable: Sequence[str], *more: object) -> list[str]:
    """The command for a fresh Python that has loaded nothing of the grader but `inside`."""
    start = (
        "import json, sys; folder, path, *settings = json.loads(sys.argv.pop()); sys.path.insert(0, folder); "
        f"from inside.{module} import main; sys.path[:] = sys.path[1:] + path; main(*settings)"
    )
    from .libraries import folders_of

    settings = [str(Path(__file__).parent), folders_of(importable), libraries, importable, *more]
    return [sys.executable, "-S", "-s", "-P", "-B", "-X", "utf8", "-c", start, json.dumps(settings)]


def environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return kept | threads | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "JOBLIB_MULTIPROCESSING": "0"}
