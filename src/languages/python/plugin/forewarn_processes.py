"""Notices other processes, in which nothing is seen.

Work that starts one has a blind spot. So has a test that runs while one is alive, since it may
hand work to a pool or a server that an earlier test or a fixture started. A server that something
else started on this machine may run the project's code too.
"""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Callable
from resource import RUSAGE_CHILDREN, getrusage
from types import FrameType
from typing import Any

import forewarn_callers as callers
from forewarn_tracing import TRACER
from forewarn_usage import Usage, current

RAN_A_PROCESS = "ran another process"
RAN_BESIDE_A_PROCESS = "ran while a child process was alive"
TALKED_TO_A_PROCESS = "connected to a server in another process"
RAN_AN_INTERPRETER = "ran another interpreter"
# The hosts of this machine start like this.
LOCAL_HOSTS = ("localhost", "127.", "0.0.0.0", "::")
# These parts of the standard library run programs only to learn about the system.
SYSTEM_INSPECTORS = {"platform", "ctypes", "uuid", "sysconfig", "_osx_support"}
# More than the size of `siginfo_t` on any system.
SIGNAL_INFO_BYTES = 256

waitid = getattr(os, "waitid", None)

# The sockets on which this process may be serving.
BOUND_SOCKETS: weakref.WeakSet[Any] = weakref.WeakSet()


class ChildWatch:
    """Finds the processes that no audit event announces, such as those that C code starts."""

    def __init__(self) -> None:
        self.ended_children = getrusage(RUSAGE_CHILDREN)
        # A harmless process was announced since the last check, and accounts for any change.
        self.expects_an_end = False

    def check(self, usage: Usage, may_use_children: bool) -> None:
        """Judges the time since the last check, which belongs to `usage`."""
        ended_children = getrusage(RUSAGE_CHILDREN)
        if ended_children != self.ended_children and not self.expects_an_end:
            usage.miss(RAN_A_PROCESS)
        self.ended_children = ended_children
        self.expects_an_end = False
        if may_use_children and has_working_children():
            usage.miss(RAN_BESIDE_A_PROCESS)

    def skip(self) -> None:
        """Passes over the time since the last check."""
        self.ended_children = getrusage(RUSAGE_CHILDREN)
        self.expects_an_end = False


CHILDREN = ChildWatch()


def has_children() -> bool:
    """Asks without waiting, and without taking a child's exit status from its owner."""
    options = os.WEXITED | os.WNOHANG | os.WNOWAIT
    if waitid is None:
        # Before Python 3.13, macOS has this call only in its C library.
        import ctypes

        info = ctypes.create_string_buffer(SIGNAL_INFO_BYTES)
        return bool(ctypes.CDLL(None).waitid(os.P_ALL, 0, info, options) == 0)
    try:
        waitid(os.P_ALL, 0, options)
    except ChildProcessError:
        return False
    return True


def has_working_children() -> bool:
    """multiprocessing keeps two helpers to the end, which run none of the project's code."""
    if not has_children():
        return False
    tracker = helper_id("multiprocessing.resource_tracker", "_resource_tracker", "_pid")
    fork_server = helper_id("multiprocessing.forkserver", "_forkserver", "_forkserver_pid")
    if tracker is None and fork_server is None:
        return True
    try:
        if children_of("self") - {tracker, fork_server}:
            return True
        return fork_server is not None and bool(children_of(fork_server))
    except OSError:
        return True


def helper_id(module: str, instance: str, attribute: str) -> str | None:
    process_id = getattr(getattr(sys.modules.get(module), instance, None), attribute, None)
    return str(process_id) if process_id else None


def children_of(process: str, list_folder: Any = os.listdir, open_file: Any = open) -> set[str]:
    """Only Linux can tell. The default arguments keep what a test may patch."""
    children = set()
    for thread in list_folder(f"/proc/{process}/task"):
        with open_file(f"/proc/{process}/task/{thread}/children", encoding="ascii") as listing:
            children.update(listing.read().split())
    return children


def is_harmless(caller: FrameType) -> bool:
    """Says whether the process serves the runner, or a library that is finding its bearings."""
    asker = callers.asker_of(caller)
    if asker is None:
        return True
    for frame in callers.frames_between(caller, asker):
        if callers.origin_of(frame)[1] in SYSTEM_INSPECTORS:
            return True
    if callers.origin_of(asker)[0] != callers.LIBRARY:
        return False
    entrance = callers.origin_of(callers.library_frames_from(asker)[-1])[0]
    if entrance == callers.IMPORT_SYSTEM:
        return True
    # Outside the tests, a plugin may ask git or the system for something to print.
    return entrance != callers.PROJECT and current().kind == "outside"


def audit_start(_arguments: tuple[Any, ...], caller: FrameType) -> None:
    if is_harmless(caller):
        CHILDREN.expects_an_end = True
    else:
        current().miss(RAN_A_PROCESS)


def audit_binding(arguments: tuple[Any, ...], _caller: FrameType) -> None:
    # Only the `socket` module's own kind of socket can have a weak reference.
    if hasattr(arguments[0], "__weakref__"):
        BOUND_SOCKETS.add(arguments[0])


def audit_connection(arguments: tuple[Any, ...], caller: FrameType) -> None:
    # The workers that a fork server starts on request are not children of this process.
    if caller.f_globals.get("__name__") == "multiprocessing.forkserver":
        current().miss(RAN_A_PROCESS)
    elif current().kind in ("test", "shared") and is_served_by_neighbour(arguments[1]):
        current().miss(TALKED_TO_A_PROCESS)


def is_served_by_neighbour(address: Any) -> bool:
    """Says whether the address is on this machine, and none of this process's own."""
    if isinstance(address, tuple) and not str(address[0] or "localhost").startswith(LOCAL_HOSTS):
        return False
    open_sockets = [bound for bound in BOUND_SOCKETS if bound.fileno() != -1]
    return all(port_of(bound.getsockname()) != port_of(address) for bound in open_sockets)


def port_of(address: Any) -> object:
    """A Unix socket has a path in place of a port."""
    return address[1] if isinstance(address, tuple) else address


def install() -> None:
    """Since Python 3.14, a process can hold other interpreters. No audit event tells of those."""
    if sys.version_info >= (3, 14):
        TRACER.collector.watch_calls(
            callers.STANDARD_FOLDER + "concurrent/interpreters/__init__.py", note_interpreter
        )


def note_interpreter() -> None:
    if current().kind in ("test", "shared"):
        current().miss(RAN_AN_INTERPRETER)


AUDITORS: dict[str, Callable[[tuple[Any, ...], FrameType], None]] = {
    "subprocess.Popen": audit_start,
    "os.system": audit_start,
    "os.fork": audit_start,
    "os.forkpty": audit_start,
    "os.posix_spawn": audit_start,
    "socket.bind": audit_binding,
    "socket.connect": audit_connection,
}
