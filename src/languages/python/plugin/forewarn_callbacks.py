"""Notices when the project's own code becomes a trace or profile function.

Python reports nothing of what runs within such a function, to any tool.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from forewarn_paths import project_path
from forewarn_scopes import Tracer


def watch(tracer: Tracer) -> None:
    for name in ("settrace", "setprofile"):
        setattr(sys, name, watching(getattr(sys, name), tracer))


def watching(install: Callable[[Any], None], tracer: Tracer) -> Callable[[Any], None]:
    def install_and_tell(function: Any) -> None:
        if function is not None and is_project_code(function):
            tracer.open_scopes[-1].blind_spot = "ran a trace function of the project's own"
        install(function)

    return install_and_tell


def is_project_code(function: Any) -> bool:
    """A library's method counts too if its object's class is the project's, as a debugger's is."""
    code = getattr(function, "__code__", None)
    owner = getattr(function, "__self__", function)
    module = sys.modules.get(type(owner).__module__)
    filenames = [getattr(code, "co_filename", None), getattr(module, "__file__", None)]
    return any(isinstance(name, str) and project_path(name) for name in filenames)
