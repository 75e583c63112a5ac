"""Works out where the path that a call was given leads, and whether tests can depend on that place.

Tests may patch anything in `os`, so the work here is done with the functions of `posix`.
"""

from __future__ import annotations

import fcntl
import functools
import os
import sys
from posix import getcwd, readlink
from typing import Any

from forewarn_events import REQUEST, ROOT
from forewarn_paths import ROOT_PREFIX, TOOL_FOLDERS

fspath = os.fspath
FILE_SYSTEM_ENCODING = sys.getfilesystemencoding()

MAX_LINKS_FOLLOWED = 40
# Tools keep these folders for themselves, and change them in every run.
CACHE_FOLDERS = {"__pycache__", ".pytest_cache", ".hypothesis"}
# forewarn keeps this run's own files here.
SESSION_FOLDER = os.path.realpath(os.path.dirname(REQUEST["events"])) + "/"
NO_INPUT_FOLDERS = (ROOT_PREFIX, SESSION_FOLDER, *TOOL_FOLDERS, "/dev/", "/proc/", "/sys/")

# The real paths of the files and folders that this process made, such as temporary ones.
MADE_BY_THIS_RUN: set[str] = set()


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


def is_outside_input(real_path: str) -> bool:
    """Says whether the path lies outside the checkout, and can differ the next time a test runs."""
    if (real_path + "/").startswith(NO_INPUT_FOLDERS) or "-packages/" in real_path:
        return False
    is_in_cache = not CACHE_FOLDERS.isdisjoint(real_path.split("/"))
    return bool(real_path) and not is_in_cache and not is_made_by_this_run(real_path)


def is_made_by_this_run(real_path: str) -> bool:
    place = real_path
    while place and place not in MADE_BY_THIS_RUN:
        place = place.rpartition("/")[0]
    return bool(place)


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
