"""Makes a scratch checkout import its own code, though the environment points at the user's."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


class Redirector:
    """An import finder that overrules those after it, such as the finders of editable installs."""

    def __init__(self, user_root: str, scratch_root: str) -> None:
        self.user_root = user_root
        self.scratch_root = scratch_root

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = self.ask_later_finders(name, path, target)
        if spec is None or not spec.has_location or not spec.origin:
            return spec
        location = self.redirected(spec.origin)
        if location == spec.origin:
            return spec
        if not os.path.exists(location):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, location)

    def ask_later_finders(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None
    ) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec"):
                spec = finder.find_spec(name, path, target)
                if spec:
                    return spec
        return None

    def redirected(self, path: str) -> str:
        """Moves a path of the user's checkout to the scratch checkout, and leaves any other."""
        real_path = os.path.realpath(path)
        if not self.is_project_code(real_path):
            return path
        return self.scratch_root + real_path[len(self.user_root) :]

    def is_project_code(self, real_path: str) -> bool:
        if not is_within(real_path, self.user_root) or "/site-packages/" in real_path + os.sep:
            return False
        # Python, this plugin and the scratch checkout may themselves lie in the user's checkout.
        tool_folders = (sys.prefix, sys.base_prefix, os.path.dirname(__file__))
        foreign_folders = [*map(os.path.realpath, tool_folders), self.scratch_root]
        return not any(
            is_within(folder, self.user_root) and is_within(real_path, folder)
            for folder in foreign_folders
        )


def is_within(path: str, folder: str) -> bool:
    """Says whether the path is the folder, or lies in it."""
    return (path + os.sep).startswith(folder + os.sep)


def redirect(user_root: str, scratch_root: str) -> None:
    """From here on, what would be imported from the user's checkout comes from the scratch one."""
    redirector = Redirector(user_root, scratch_root)
    search_path = [redirector.redirected(entry) for entry in sys.path]
    # The interpreters that tests start must find the scratch checkout first too.
    moved_entries = [new for old, new in zip(sys.path, search_path) if old != new]
    os.environ["PYTHONPATH"] = os.pathsep.join([*moved_entries, os.environ["PYTHONPATH"]])
    sys.path[:] = search_path
    sys.meta_path.insert(0, redirector)


def installed_copies(packages: Sequence[str], root: str) -> Iterator[tuple[str, str]]:
    """Yields the name and folder of each of the packages that was loaded from site-packages."""
    for name in packages:
        module_file = getattr(sys.modules.get(name), "__file__", None)
        path = os.path.realpath(module_file or root)
        if "/site-packages/" in path:
            yield name, os.path.dirname(path)
