"""Makes a scratch checkout import its own code, though the environment points at the user's checkout."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


class Redirector:
    """Overrules the finders after it, such as those of editable installs."""

    def __init__(self, origin: str, root: str) -> None:
        self.origin, self.root = origin, root

    def moved(self, path: str) -> str:
        real = os.path.realpath(path) + os.sep
        # A virtual environment or the scratch checkout may itself lie in the user's checkout.
        apart = [
            os.path.realpath(folder) + os.sep
            for folder in (sys.prefix, sys.base_prefix, os.path.dirname(__file__))
        ]
        stays = [
            folder
            for folder in (*apart, self.root + os.sep)
            if folder.startswith(self.origin + os.sep)
        ]
        if (
            not real.startswith(self.origin + os.sep)
            or real.startswith(tuple(stays))
            or "/site-packages/" in real
        ):
            return path
        return self.root + real[len(self.origin) : -1]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        finders = [
            finder
            for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]
            if hasattr(finder, "find_spec")
        ]
        spec = next(
            filter(None, (finder.find_spec(name, path, target) for finder in finders)), None
        )
        if (
            spec is None
            or not spec.has_location
            or not spec.origin
            or self.moved(spec.origin) == spec.origin
        ):
            return spec
        if not os.path.exists(self.moved(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, self.moved(spec.origin))


def redirect(origin: str, root: str) -> None:
    redirector = Redirector(origin, root)
    moved = [redirector.moved(entry) for entry in sys.path]
    # For the interpreters that tests start.
    ahead = [new for old, new in zip(sys.path, moved) if old != new]
    os.environ["PYTHONPATH"] = os.pathsep.join([*ahead, os.environ["PYTHONPATH"]])
    sys.path[:] = moved
    sys.meta_path.insert(0, redirector)


def installed_copies(packages: Sequence[str], root: str) -> Iterator[tuple[str, str]]:
    """The project's packages that were loaded from somewhere else."""
    for name in packages:
        path = os.path.realpath(getattr(sys.modules.get(name), "__file__", None) or root)
        if "/site-packages/" in path:
            yield name, os.path.dirname(path)
