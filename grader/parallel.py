"""One job spread over processes, none of which outlives the command."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")
Progress = Callable[[int, int], None]
"""Told how many items are done, of how many."""

_work: Any = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _begin(rebuild: Callable[[], Any]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    _work = _work or rebuild()  # A forked worker has inherited it.


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do(items: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in items]


def spread(
    work: Callable[[Item], Done],
    rebuild: Callable[[], Callable[[Item], Done]],
    items: Sequence[Item],
    jobs: int,
    fork: bool = True,
) -> Iterator[Done]:
    """Results in the items' order. A process that is not forked calls `rebuild` for its own `work`."""
    global _work
    if (jobs := min(jobs, len(items))) < 2:
        yield from map(work, items)
        return
    _work, others = work, set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if fork and sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(jobs, context, _begin, (rebuild,)) as pool:
        try:
            size = max(1, min(8, len(items) // (16 * jobs)))
            # Not `map`: it cancels the rest on an error, and the pool then trips over its killed workers.
            for future in [pool.submit(_do, items[at : at + size]) for at in range(0, len(items), size)]:
                yield from future.result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise
        finally:
            _work = None
