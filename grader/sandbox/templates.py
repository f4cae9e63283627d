"""Launching template processes, ahead of need where that is known, for this process and those forked from it."""

import os
import select
import socket
import subprocess
from contextlib import suppress

from . import libraries, policy
from .process import START_SECONDS, environment, interpreter

_MOST_AHEAD = 64
"""More might not fit in the socket that they wait in."""


def has_ended(control: socket.socket, patience_ms: int = 0) -> bool:
    """A template says nothing unasked, so a readable socket is a closed one."""
    poll = select.poll()
    poll.register(control, select.POLLIN)
    return bool(poll.poll(patience_ms))


class Templates:
    def __init__(self, allowed: tuple[str, ...], ahead: int) -> None:
        """`ahead` of them start loading their libraries now, while the caller does other work."""
        self._allowed = allowed
        self.launched: list[subprocess.Popen[bytes]] = []
        # Their control sockets wait inside another socket, so that exactly one process receives each.
        self._waiting, entrance = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with entrance:
            for control, template in zip(self._launch(min(ahead, _MOST_AHEAD)), self.launched):
                with control:
                    socket.send_fds(entrance, [str(template.pid).encode()], [control.fileno()])

    def take(self) -> socket.socket:
        """The control socket of a template that nobody else uses. Closing it ends the template."""
        control = self._next_waiting() or self._launch(1)[0]
        control.settimeout(START_SECONDS)
        return control

    def _next_waiting(self) -> socket.socket | None:
        while True:
            pid, received, _, _ = socket.recv_fds(self._waiting, 16, 1)
            if not received:
                return None
            if not has_ended(control := socket.socket(fileno=received[0])):
                with suppress(OSError):  # As if this process had launched it.
                    os.sched_setaffinity(int(pid), os.sched_getaffinity(0))
                return control
            control.close()

    def _launch(self, count: int) -> list[socket.socket]:
        if not count:
            return []
        names, paths = libraries.closure(self._allowed)
        calls, rules = policy.call_filter().hex(), policy.file_rules(paths)
        self.launched = [template for template in self.launched if template.poll() is None]
        try:
            return [self._launch_one(names, rules, calls) for _ in range(count)]
        finally:
            os.close(rules)

    def _launch_one(self, importable: list[str], rules: int, calls: str) -> socket.socket:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            template = subprocess.Popen(
                interpreter("template", libraries.real(self._allowed), importable, theirs.fileno(), rules, calls),
                pass_fds=(theirs.fileno(), rules),
                env=environment(),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C must not look like a student's crash.
            )
        self.launched.append(template)
        return ours

    def close(self) -> None:
        self._waiting.close()
        for template in self.launched:
            template.kill()  # Its child dies with it.
        for template in self.launched:
            template.wait()
