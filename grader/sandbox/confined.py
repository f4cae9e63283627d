"""The Linux sandbox: a template process forks a confined child for each student."""

import json
import select
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .process import MOST_REPLY_BYTES, Budget, Child, Sandbox, SandboxFault, Stopped
from .templates import Templates, has_ended

_POLL_MS = 50


class ConfinedSandbox(Sandbox):
    confined = True

    def __init__(self, allowed: tuple[str, ...], ahead: int) -> None:
        self.templates = Templates(allowed, ahead)
        self._control: socket.socket | None = None

    def start(self, memory_mb: int, cpu_seconds: float) -> Child:
        if self._control is None or has_ended(self._control):
            self._let_go()
            self._control = self.templates.take()
        control, (ours, theirs) = self._control, socket.socketpair()
        try:
            with theirs:
                socket.send_fds(control, [json.dumps([memory_mb, cpu_seconds]).encode()], [theirs.fileno()])
            reply = control.recv(4096).decode()
        except OSError as error:
            reply = str(error)
        if not reply.isdigit():
            ours.close()
            self._let_go()
            raise SandboxFault(reply or "the template process ended")
        child = _ConfinedChild(control, ours, int(reply))
        child.await_start()
        return child

    def _let_go(self) -> None:
        if self._control:
            self._control.close()
        self._control = None

    def close(self) -> None:
        self._let_go()
        self.templates.close()


class _ConfinedChild(Child):
    def __init__(self, control: socket.socket, channel: socket.socket, pid: int) -> None:
        self._control, self._channel, self._pid = control, channel, pid
        self._buffer = bytearray()
        self._cpu_clock = ~pid << 3 | 2  # The kernel's id for the CPU time of all a process's threads.
        self._cpu = self._queued = 0.0
        self._poll = select.poll()
        channel.setblocking(False)

    def _wait(self, event: int, budget: Budget) -> None:
        self._poll.register(self._channel, event)
        while True:
            began = time.monotonic()
            ready = self._poll.poll(_POLL_MS)
            budget.wall -= time.monotonic() - began
            with suppress(OSError):
                cpu = time.clock_gettime(self._cpu_clock)
                budget.cpu, self._cpu = budget.cpu - (cpu - self._cpu), cpu
            if budget.wall < 0:
                budget.wall += self._newly_queued()
            if budget.cpu < 0 or budget.wall < 0:
                raise Stopped("time")
            if ready:
                return

    def _newly_queued(self) -> float:
        """Time spent waiting for a core is the machine's load, and no fault of the student's."""
        before = self._queued
        with suppress(OSError):
            self._queued = int(Path(f"/proc/{self._pid}/schedstat").read_text().split()[1]) / 1e9
        return self._queued - before

    def _ended(self) -> Exception:
        return SandboxFault("the template process ended") if has_ended(self._control, _POLL_MS) else Stopped("exit")

    def send(self, request: dict[str, Any], budget: Budget) -> None:
        data = memoryview(json.dumps(request).encode() + b"\n")
        while data:
            try:
                data = data[self._channel.send(data, socket.MSG_NOSIGNAL) :]
            except BlockingIOError:
                self._wait(select.POLLOUT, budget)
            except OSError:
                raise self._ended() from None

    def read_line(self, budget: Budget) -> bytes:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            if (searched := len(self._buffer)) > MOST_REPLY_BYTES:
                raise Stopped("size")
            self._wait(select.POLLIN, budget)
            try:
                received = self._channel.recv(2**16)
            except OSError:
                received = b""
            if not received:
                raise self._ended()
            self._buffer += received
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def close(self) -> None:
        with suppress(OSError):
            self._control.send(b"end", socket.MSG_NOSIGNAL)
        self._channel.close()
