"""Sees which files are opened, which folders listed, and which paths probed.

Python announces opening and listing to audit hooks. It announces nothing for `os.stat` and its
like, so those are replaced.
"""

from __future__ import annotations

import functools
import glob
import linecache
import os
import pathlib
import sys
from collections.abc import Callable
from posix import access
from types import FrameType
from typing import Any
from urllib.parse import unquote

import forewarn_callers as callers
import forewarn_libraries as libraries
from forewarn_places import MADE_BY_THIS_RUN, absolute, checkout_path, is_outside_input, resolve
from forewarn_usage import UNDER_WAY, Usage, current

get_frame = sys._getframe

# These list every folder on the import path to find installed packages.
PACKAGE_FINDERS = ("importlib.metadata", "importlib_metadata", "pkg_resources")
# These functions of the standard library look only at whether a path exists, and at its type.
EXISTENCE_CHECKS = {
    *("exists", "lexists", "isfile", "isdir", "islink", "ismount", "samefile"),
    *("is_file", "is_dir", "is_symlink", "realpath", "_joinrealpath", "resolve"),
}

# The work that last wrote each file from scratch, by the file's real path.
WRITERS: dict[str, Usage] = {}


def note(field: str, path: Any, caller: FrameType, folder_descriptor: int | None = None) -> None:
    """Adds the path to a field of the current usage, if a test can depend on it."""
    asker = callers.asker_of(caller)
    absolute_path = absolute(path, folder_descriptor) if asker else None
    if asker is None or absolute_path is None:
        return
    real_path, links = resolve(absolute_path)
    writer = WRITERS.get(real_path)
    if writer is not None:
        depend_on_writer(writer, real_path)
    for place in links if writer is current() else (real_path, *links):
        name = checkout_path(place)
        if name is None and is_outside_input(place):
            # Libraries look all over the system, and keep their own caches there.
            is_own_question = callers.origin_of(asker)[0] == callers.PROJECT
            name = place if is_own_question or field == "opened" else None
        if name is None or (is_looking_for_packages(caller, asker) and ".egg-info" not in name):
            continue
        # A link's content is its target, on which the answer to any question depends.
        place_field = field if place == real_path else "opened"
        if name.endswith(".py"):
            # Libraries read sources to explain failures, and keep nothing that others rely on.
            getattr(current(), place_field).add(name)
        else:
            libraries.note(place_field, name, asker)


def depend_on_writer(writer: Usage, real_path: str) -> None:
    """Whoever reads a file that an earlier test or a fixture wrote depends on all that went in."""
    if writer.kind == "shared":
        current().uses.add(writer.name)
    elif writer.kind == "test" and writer not in UNDER_WAY:
        description = f"the file {real_path.rpartition('/')[2]} that {writer.name} wrote"
        if description not in current().uses:
            current().uses.add(description)
            writer.report_as("shared", description, writer.lines)


def is_looking_for_packages(caller: FrameType, asker: FrameType) -> bool:
    return any(
        str(frame.f_globals.get("__name__")).startswith(PACKAGE_FINDERS)
        and not frame.f_code.co_name.startswith(("resource_", "_get", "_listdir", "_has"))
        for frame in callers.frames_between(caller, asker)
    )


def note_written(path: Any, folder_descriptor: int | None) -> None:
    absolute_path = absolute(path, folder_descriptor)
    if absolute_path is None:
        return
    real_path = resolve(absolute_path)[0]
    if not real_path.startswith("/dev/"):
        MADE_BY_THIS_RUN.add(real_path)
        WRITERS[real_path] = current()
        current().written.add(checkout_path(real_path) or real_path)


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
    note_written(arguments[1], arguments[3])


def audit_new_folder(arguments: tuple[Any, ...], _caller: FrameType) -> None:
    absolute_path = absolute(arguments[0], arguments[2])
    if absolute_path is not None and not access(absolute_path, os.F_OK):
        MADE_BY_THIS_RUN.add(resolve(absolute_path)[0])


def audit_new_link(_arguments: tuple[Any, ...], _caller: FrameType) -> None:
    resolve.cache_clear()


AUDITORS: dict[str, Callable[[tuple[Any, ...], FrameType], None]] = {
    "open": audit_open,
    "os.listdir": audit_listing,
    "os.scandir": audit_listing,
    "ctypes.dlopen": audit_native_library,
    "sqlite3.connect": audit_database,
    "os.mkdir": audit_new_folder,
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
