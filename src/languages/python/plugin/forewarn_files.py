"""Sees which files of the checkout are opened, which folders listed, and which paths probed.

Python announces opening and listing to audit hooks. It announces nothing for `os.stat` and its
like, so those are replaced. Tests may patch anything in `os`, so the work here is done with the
functions of `posix`.
"""

from __future__ import annotations

import fcntl
import functools
import glob
import linecache
import os
import pathlib
import sys
from collections.abc import Callable
from posix import getcwd, readlink
from types import FrameType
from typing import Any
from urllib.parse import unquote

import forewarn_callers as callers
import forewarn_libraries as libraries
from forewarn_events import ROOT
from forewarn_usage import current

fspath = os.fspath
get_frame = sys._getframe
FILE_SYSTEM_ENCODING = sys.getfilesystemencoding()

MAX_LINKS_FOLLOWED = 40
# Tools keep these folders for themselves, and change them in every run.
CACHE_FOLDERS = {"__pycache__", ".pytest_cache", ".hypothesis", "site-packages"}
# These list every folder on the import path to find installed packages.
PACKAGE_FINDERS = ("importlib.metadata", "importlib_metadata", "pkg_resources")
# These functions of the standard library look only at whether a path exists, and at its type.
EXISTENCE_CHECKS = {
    *("exists", "lexists", "isfile", "isdir", "islink", "ismount", "samefile"),
    *("is_file", "is_dir", "is_symlink", "realpath", "_joinrealpath", "resolve"),
}
# Python itself and this plugin may lie in the checkout.
TOOL_FOLDERS = tuple(
    os.path.realpath(folder) + "/"
    for folder in (sys.prefix, sys.base_prefix, callers.PLUGIN_FOLDER)
    if os.path.realpath(folder).startswith(ROOT + "/")
)


@functools.lru_cache(maxsize=4096)
def resolve(path: str, links_left: int = MAX_LINKS_FOLLOWED) -> tuple[str, tuple[str, ...]]:
    """Gives the real form of an absolute path, and the symbolic links that lead there."""
    folder, _, name = path.rpartition("/")
    if not path:
        return "", ()
    real_folder, links = resolve(folder, links_left)
    if name in ("", "."):
        return real_folder, links
    if name == "..":
        return real_folder.rpartition("/")[0], links
    place = f"{real_folder}/{name}"
    try:
        target = readlink(place)
    except (OSError, ValueError):
        return place, links
    if links_left == 0:
        return place, links
    if not target.startswith("/"):
        target = f"{real_folder}/{target}"
    real_path, later_links = resolve(target, links_left - 1)
    return real_path, (*links, place, *later_links)


def checkout_path(real_path: str) -> str | None:
    """Gives the path from the root, or None if it is no part of the project."""
    if real_path == ROOT:
        return ""
    if not real_path.startswith(ROOT + "/") or (real_path + "/").startswith(TOOL_FOLDERS):
        return None
    path = real_path[len(ROOT) + 1 :]
    return path if CACHE_FOLDERS.isdisjoint(path.split("/")) else None


def path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        # The command is F_GETPATH, which Python 3.8 has no name for.
        return fcntl.fcntl(descriptor, 50, bytes(1024)).rstrip(b"\0").decode()
    return readlink(f"/proc/self/fd/{descriptor}")


def absolute(path: Any, folder_descriptor: int | None) -> str | None:
    """Gives None for an argument on which the call itself is about to fail."""
    try:
        if type(path) is int:
            return path_of_descriptor(path)
        text = "." if path is None else fspath(path)
        if isinstance(text, bytes):
            text = text.decode(FILE_SYSTEM_ENCODING, "surrogateescape")
        if text.startswith("/"):
            return str(text)
        if folder_descriptor is None or folder_descriptor == -1:
            return f"{getcwd()}/{text}"
        return f"{path_of_descriptor(folder_descriptor)}/{text}"
    except (OSError, TypeError, ValueError, OverflowError):
        return None


def note(field: str, path: Any, caller: FrameType, folder_descriptor: int | None = None) -> None:
    """Adds the path to a field of the current usage, if it lies in the checkout."""
    asker = callers.asker_of(caller)
    absolute_path = absolute(path, folder_descriptor) if asker else None
    if asker is None or absolute_path is None:
        return
    real_path, links = resolve(absolute_path)
    for place in (real_path, *links):
        inner_path = checkout_path(place)
        if inner_path is None or inner_path in current().written:
            continue
        if is_looking_for_packages(caller, asker) and ".egg-info" not in inner_path:
            continue
        # A link's content is its target, on which the answer to any question depends.
        place_field = field if place == real_path else "opened"
        if inner_path.endswith(".py"):
            # Libraries read sources to explain failures, and keep nothing that others rely on.
            getattr(current(), place_field).add(inner_path)
        else:
            libraries.note(place_field, inner_path, asker)


def is_looking_for_packages(caller: FrameType, asker: FrameType) -> bool:
    return any(
        str(frame.f_globals.get("__name__")).startswith(PACKAGE_FINDERS)
        and not frame.f_code.co_name.startswith(("resource_", "_get", "_listdir", "_has"))
        for frame in callers.frames_between(caller, asker)
    )


def note_written(path: Any, folder_descriptor: int | None = None) -> None:
    absolute_path = absolute(path, folder_descriptor)
    inner_path = checkout_path(resolve(absolute_path)[0]) if absolute_path else None
    if inner_path:
        current().written.add(inner_path)


def note_open(path: Any, flags: int, caller: FrameType, folder_descriptor: int | None) -> None:
    if flags & (os.O_TRUNC | os.O_EXCL):
        note_written(path, folder_descriptor)
    elif flags & os.O_ACCMODE != os.O_WRONLY:
        note("opened", path, caller, folder_descriptor)


def audit_open(arguments: tuple[Any, ...], caller: FrameType) -> None:
    path, _mode, flags = arguments
    # A descriptor was seen when it was opened. So was a call through our own `os.open`.
    if type(path) is not int and caller.f_globals is not globals():
        note_open(path, flags, caller, None)


def audit_listing(arguments: tuple[Any, ...], caller: FrameType) -> None:
    note("listed", arguments[0], caller)


def audit_native_library(arguments: tuple[Any, ...], caller: FrameType) -> None:
    # A name with no slash is sought among the system's libraries.
    if "/" in str(arguments[0]):
        note("opened", arguments[0], caller)


def audit_database(arguments: tuple[Any, ...], caller: FrameType) -> None:
    database = arguments[0]
    if isinstance(database, str) and database.startswith("file:"):
        database = unquote(database[len("file:") :].partition("?")[0])
    if database and database != ":memory:":
        note("opened", database, caller)


def audit_move(arguments: tuple[Any, ...], caller: FrameType) -> None:
    """Whoever moves or links a file may read it under its new name."""
    note("opened", arguments[0], caller, arguments[2])
    resolve.cache_clear()


def audit_new_link(_arguments: tuple[Any, ...], _caller: FrameType) -> None:
    resolve.cache_clear()


AUDITORS: dict[str, Callable[[tuple[Any, ...], FrameType], None]] = {
    "open": audit_open,
    "os.listdir": audit_listing,
    "os.scandir": audit_listing,
    "ctypes.dlopen": audit_native_library,
    "sqlite3.connect": audit_database,
    "os.rename": audit_move,
    "os.link": audit_move,
    "os.symlink": audit_new_link,
}


class WatchedFunction:
    """Stands in for a function of `os`. Like a built-in one, it does not bind to a class."""

    def __init__(self, function: Any, watch: Callable[..., None]) -> None:
        functools.update_wrapper(self, function)
        self.__module__ = "os"
        self.function = function
        self.watch = watch

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        try:
            self.watch(get_frame(1), *arguments, **keywords)
        # The function itself will complain of wrong arguments, in its own words.
        except Exception:  # noqa: BLE001
            current().miss("made a call on a file that could not be followed")
        return self.function(*arguments, **keywords)

    def __reduce__(self) -> str:
        return str(self.function.__name__)


def watch_open(
    caller: FrameType, path: Any, flags: int, mode: int = 0, dir_fd: int | None = None
) -> None:
    """The audit event of `os.open` leaves out the folder that the path starts from."""
    note_open(path, flags, caller, dir_fd)


def watch_status(caller: FrameType, path: Any, dir_fd: int | None = None, **_options: Any) -> None:
    """A file's size or time follows its content, unless the caller is known not to look at it."""
    if type(path) is int:
        return
    checker = caller
    if caller.f_code.co_name in ("stat", "lstat") and caller.f_back:
        checker = caller.f_back
    is_standard = callers.origin_of(checker)[0] == callers.STANDARD
    only_probes = is_standard and checker.f_code.co_name in EXISTENCE_CHECKS
    note("probed" if only_probes else "opened", path, caller, dir_fd)


def watch_access(
    caller: FrameType, path: Any, mode: int, dir_fd: int | None = None, **_options: Any
) -> None:
    note("probed" if mode == os.F_OK else "opened", path, caller, dir_fd)


def watch_folder_change(caller: FrameType, path: Any) -> None:
    note("probed", path, caller)


def replace_in_os(name: str, watch: Callable[..., None]) -> None:
    original = getattr(os, name)
    watched = WatchedFunction(original, watch)
    setattr(os, name, watched)
    for abilities in (
        os.supports_dir_fd,
        os.supports_fd,
        os.supports_follow_symlinks,
        os.supports_effective_ids,
    ):
        if original in abilities:
            abilities.add(watched)
    # Some versions of pathlib and glob took their own references when they were imported.
    for module in (pathlib, glob):
        for holder in vars(module).values():
            if isinstance(holder, type) and getattr(holder, name, None) is original:
                setattr(holder, name, watched)


def watch_source_lines() -> None:
    """`inspect.getsource` reads through `linecache`, which opens each file only once."""
    get_lines = linecache.getlines

    @functools.wraps(get_lines)
    def get_watched_lines(filename: str, module_globals: Any = None) -> list[str]:
        if isinstance(filename, str) and not filename.startswith("<"):
            note("opened", filename, get_frame(1))
        return get_lines(filename, module_globals)

    linecache.getlines = get_watched_lines


def install() -> None:
    replace_in_os("open", watch_open)
    replace_in_os("stat", watch_status)
    replace_in_os("lstat", watch_status)
    replace_in_os("readlink", watch_status)
    replace_in_os("access", watch_access)
    replace_in_os("chdir", watch_folder_change)
    watch_source_lines()
