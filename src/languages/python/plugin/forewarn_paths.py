"""Names files and tests by their paths from the root of the checkout."""

from __future__ import annotations

import functools
import os
from typing import Any

from forewarn_events import ROOT, valid_text

ROOT_PREFIX = ROOT + os.sep
# Relative file names start here, even after a test has changed the working folder.
START_FOLDER = os.getcwd()

# Tests may patch this function, and the tracer runs while they do.
realpath = os.path.realpath


# Python 3.8 has no `functools.cache`.
@functools.lru_cache(maxsize=None)  # noqa: UP033
def project_path(filename: str) -> str:
    """Returns a source file's path from the root, or an empty one if it is not the project's."""
    if filename.startswith("<"):
        return ""
    path = realpath(os.path.join(START_FOLDER, filename))
    if not path.startswith(ROOT_PREFIX) or "/site-packages/" in path:
        return ""
    return path[len(ROOT_PREFIX) :]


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
