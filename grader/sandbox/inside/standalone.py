"""The unconfined child: one interpreter for one student."""

import os
import sys
import threading
import time

from . import runner, surroundings


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main(libraries: list[str], importable: list[str], memory_mb: int, cpu_seconds: float) -> None:
    requests, replies = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    surroundings.prepare(libraries, importable)
    if sys.platform != "win32":
        space = surroundings.address_space() + memory_mb * 2**20 if sys.platform == "linux" else None
        surroundings.limit_resources(space, cpu_seconds)
    runner.serve(requests, replies)
