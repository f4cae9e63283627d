"""The template process. It loads the libraries once, and forks a child that confines itself.

It never reads a student's source or result: a later child would find them in its inherited memory.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import socket
import struct
import sys

from . import runner, surroundings

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset, _syscall = _libc.prctl, _libc.capset, _libc.syscall
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_LANDLOCK_RESTRICT_SELF = 446  # One number on every architecture.
_CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)
_ZEROS = (ctypes.c_ulong(0),) * 3


def _must(result: int, what: str) -> None:
    if result != 0:
        raise OSError(f"{what}: {os.strerror(ctypes.get_errno())}")


def _confine(template: int, rules: int, program: bytes, address_space: int, cpu_seconds: float) -> None:
    _must(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, *_ZEROS), "prctl")
    if os.getppid() != template:
        os._exit(1)
    surroundings.limit_resources(address_space, cpu_seconds)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    _must(_capset(ctypes.create_string_buffer(_CAPABILITY_HEADER), bytes(24)), "capset")
    _must(_prctl(_PR_SET_NO_NEW_PRIVS, 1, *_ZEROS), "prctl")
    _must(_syscall(_LANDLOCK_RESTRICT_SELF, rules, 0), "Landlock")
    os.close(rules)
    _must(_prctl(_PR_SET_SECCOMP, 2, program, *_ZEROS[:2]), "seccomp")


def main(libraries: list[str], importable: list[str], control_fd: int, rules: int, filter_hex: str) -> None:
    control = socket.socket(fileno=control_fd)
    try:
        surroundings.prepare(libraries, importable)
    except Exception as error:
        control.recv(256)
        control.send(repr(error).encode()[:1000])
        return
    runner.warm_up()
    instructions = ctypes.create_string_buffer(bytes.fromhex(filter_hex))
    program = struct.pack("HP", len(filter_hex) // 16, ctypes.addressof(instructions))
    in_use, template = surroundings.address_space(), os.getpid()
    gc.freeze()  # A collection in the child would touch, and so copy, every page.
    while True:
        request, channels, _, _ = socket.recv_fds(control, 256, 1)
        if not channels:
            sys.exit()
        memory_mb, cpu_seconds = json.loads(request)
        if (pid := os.fork()) == 0:
            try:
                control.close()
                try:
                    _confine(template, rules, program, in_use + memory_mb * 2**20, cpu_seconds)
                except (OSError, ValueError) as error:
                    os.write(channels[0], json.dumps({"fault": str(error)}).encode() + b"\n")
                else:
                    runner.serve(channels[0], channels[0])
            finally:
                os._exit(0)
        os.close(channels[0])
        control.send(str(pid).encode())
        control.recv(16)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
