"""Names files and tests by their paths from the root of the checkout."""

from __future__ import annotations

import functools
import os
import site
from typing import Any

from forewarn_events import ROOT, valid_text

ROOT_PREFIX = ROOT + os.sep
# Relative file names start here, even after a test has changed the working folder.
START_FOLDER = os.getcwd()
# These hold the standard library, the installed packages and this plugin. Any of them may lie in
# the checkout. Each is listed as Python names it and with its links followed, and ends in a slash.
TOOL_FOLDERS = tuple(
    spelling + os.sep
    for folder in (
        os.path.dirname(os.__file__),
        os.path.dirname(__file__),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
    for spelling in (folder, os.path.realpath(folder))
    if not ROOT_PREFIX.startswith(spelling + os.sep)
)

# Tests may patch these functions, and the tracer runs while they do.
realpath = os.path.realpath
readlink = os.readlink


# Python 3.8 has no `functools.cache`.
@functools.lru_cache(maxsize=None)  # noqa: UP033
def resolved(path: str) -> str:
    """Follows the links in an absolute path.

    `realpath` calls other functions of `os` that a test may have patched, so it is left for the
    rare path that needs it.
    """
    folder, _, name = path.rpartition(os.sep)
    if not path or name in ("", os.curdir):
        return resolved(folder) if path else ""
    if name == os.pardir:
        return resolved(folder).rpartition(os.sep)[0]
    try:
        readlink(path)
    except (OSError, ValueError):
        return resolved(folder) + os.sep + name
    return realpath(path)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def project_path(filename: str) -> str:
    """Returns a source file's path from the root, or an empty one if it is not the project's."""
    if filename.startswith("<"):
        return ""
    path = resolved(filename if filename.startswith(os.sep) else START_FOLDER + os.sep + filename)
    if not path.startswith(ROOT_PREFIX) or path.startswith(TOOL_FOLDERS):
        return ""
    return path[len(ROOT_PREFIX) :]


@functools.lru_cache(maxsize=None)  # noqa: UP033
def traced_path(filename: str) -> str:
    """Is as `project_path`, but leaves out templates, whose compiled code has other lines."""
    path = project_path(filename)
    name = path.rpartition(os.sep)[2]
    return path if name.endswith((".py", ".pyw")) or "." not in name else ""


@functools.lru_cache(maxsize=None)  # noqa: UP033
def path_from_root(path: str) -> str:
    return os.path.relpath(os.path.realpath(path), ROOT)


def test_id(node: Any) -> str:
    """Returns the node's id from the repository's root, wherever pytest's own root is."""
    # Before pytest 7, a node has only `fspath`.
    path = path_from_root(str(getattr(node, "path", None) or node.fspath))
    if path.startswith(".."):
        return valid_text(node.nodeid)
    _, separator, name = node.nodeid.partition("::")
    return valid_text(path + separator + name)
