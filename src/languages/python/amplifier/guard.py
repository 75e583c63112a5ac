"""Stops a script before it starts a process, opens a socket, or writes outside its own folder.

This prevents accidents. It is no sandbox: native code does not pass through audit hooks.
"""

from __future__ import annotations

import os
import resource
import sys
from typing import Any

MAX_EXTRA_BYTES = 1 << 30
MAX_FILE_BYTES = 64 << 20
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

FORBIDDEN_EVENTS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"),
    *("os.forkpty", "os.kill", "os.killpg", "signal.pthread_kill", "webbrowser.open"),
    *("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr", "syslog.syslog", "ctypes.dlopen"),
    # Threads also make two runs of one script differ.
    *("_thread.start_new_thread", "_thread.start_joinable_thread"),
}
# For each event that changes files, the index of each path among its arguments, with that of the
# descriptor of the folder that the path starts from.
CHANGED_PATHS: dict[str, list[tuple[int, int | None]]] = {
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.mkdir": [(0, 2)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.utime": [(0, 3)],
    "os.truncate": [(0, None)],
    "os.setxattr": [(0, None)],
    "os.removexattr": [(0, None)],
    "shutil.rmtree": [(0, None)],
    "sqlite3.connect": [(0, None)],
}


class Stopped(BaseException):
    """The script was about to do something that it may not."""


class Guard:
    def __init__(self, writable_folder: str) -> None:
        """The folder itself may not be changed, since in a saved test it is the system's own."""
        self.writable_prefix = os.path.realpath(writable_folder) + "/"
        self.is_active = False
        # The script may swallow the exception, so this is kept too.
        self.has_stopped_script = False
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.is_active and not self.allows(event, arguments):
            self.has_stopped_script = True
            raise Stopped(event)

    def allows(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "open":
            path, _mode, flags = arguments
            if type(path) is int:
                # Closing one of the low descriptors would cut the server off.
                return self.may_change(path, None)
            return not flags & WRITING_FLAGS or self.may_change(path, None)
        for path_index, folder_index in CHANGED_PATHS.get(event, ()):
            folder = None if folder_index is None else arguments[folder_index]
            if not self.may_change(arguments[path_index], folder):
                return False
        return event not in FORBIDDEN_EVENTS

    def may_change(self, path: Any, folder_descriptor: int | None) -> bool:
        try:
            name = path_of_descriptor(path) if type(path) is int else os.fsdecode(path)
            if folder_descriptor not in (None, -1):
                name = os.path.join(path_of_descriptor(folder_descriptor), name)
            # Both the link and its target must lie inside, since a call may change either.
            places = [os.path.realpath(name), os.path.realpath(os.path.dirname(name) or ".") + "/"]
        except (TypeError, ValueError, OSError):
            return False
        is_no_file = name in (os.devnull, ":memory:")
        return is_no_file or all(place.startswith(self.writable_prefix) for place in places)


def path_of_descriptor(descriptor: int | None) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Only Linux holds a process to a limit on its memory.
    if sys.platform == "linux":
        with open("/proc/self/statm", encoding="ascii") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + MAX_EXTRA_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
