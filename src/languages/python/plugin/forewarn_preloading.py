"""Imports, in the server, those libraries that come out the same whenever they are imported.

Each package is first tried in a forked copy. It is left to the runs if its import warns, starts a
thread, needs the project, looks at the working folder, or reads a variable that the project sets.
"""

from __future__ import annotations

import importlib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forewarn_survey import Survey

# A run ends with this status, before any test, if it turns out to need a cold start.
TAKE_COLD_START = 117
STANDARD_FOLDER = os.path.dirname(os.__file__) + os.sep
PLUGIN_FOLDER = os.path.dirname(__file__)
# These patch the standard library, and must be the first to load.
PATCHING_PACKAGES = {"gevent", "eventlet"}
# A run that is a copy of the server finds the server's preloader here.
IN_USE: Preloader | None = None
SERVER_ID = os.getpid()

list_folder = os.listdir
stat = os.stat


def is_library_file(path: str) -> bool:
    return path.startswith(STANDARD_FOLDER) or is_installed_file(path)


def is_installed_file(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def own_import_folders(entries: Iterable[str]) -> list[str]:
    folders = [os.path.abspath(entry) for entry in entries]
    return [
        each for each in folders if not is_library_file(each + os.sep) and each != PLUGIN_FOLDER
    ]


def module_names_in(folders: list[str]) -> set[str]:
    names = set()
    for folder in filter(os.path.isdir, folders):
        for name in list_folder(folder):
            is_package = os.path.isfile(os.path.join(folder, name, "__init__.py"))
            if is_package or name.endswith((".py", ".so")):
                names.add(name.partition(".")[0])
    return names


def stamp_of(path: str) -> tuple[int, int] | None:
    try:
        status = stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


class Preloader:
    def __init__(self) -> None:
        # Python loads these before it looks into the project, so they cannot be hidden. Modules
        # are listed as they finish loading, and `site` is the last of those.
        loaded = list(sys.modules)
        first_modules = loaded[: loaded.index("site") + 1]
        self.first_packages = {name.partition(".")[0] for name in first_modules}
        # The top-level packages that have been loaded since.
        self.packages: set[str] = set()
        self.tried_modules: set[str] = set()
        self.refused_packages: set[str] = set()
        self.project_names: set[str] = set()
        self.changed_variables: set[str] = set()
        # The value of each variable that an import has read.
        self.read_variables: dict[str, str | None] = {}
        self.has_native_library = False
        self.variables_digest: int | None = None
        # The modules that each file of the project has been seen to import.
        self.imports: dict[str, set[str]] = {}
        # Installing or removing a package changes its folder, and an edit changes a file.
        self.stamps = {folder: stamp_of(folder) for folder in sys.path if folder != PLUGIN_FOLDER}
        self.has_side_effect = False

    def is_outdated(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self.stamps.items())

    def hides_a_package(self, project_names: Iterable[str]) -> bool:
        return not self.packages.isdisjoint(project_names) or "sitecustomize" in project_names

    def suits(self, survey: Survey) -> bool:
        """Says whether a cold run would have loaded the libraries just as this server did."""
        changed = set(survey["changed_variables"])
        has_other_variables = bool(changed) or survey["variables_digest"] != self.variables_digest
        return not (
            self.hides_a_package(survey["project_names"])
            or changed & self.read_variables.keys()
            # Native code reads variables unseen.
            or (has_other_variables and self.has_native_library)
            or PATCHING_PACKAGES.intersection(survey["modules"])
            or self.has_lost_an_import(survey)
        )

    def has_lost_an_import(self, survey: Survey) -> bool:
        """Code that drops `import xml.dom` and still uses `xml.dom` would fail only when cold."""
        imports_now = survey["imports"].items()
        return any(self.imports.get(path, set()).difference(names) for path, names in imports_now)

    def preload(self, survey: Survey) -> None:
        self.variables_digest = survey["variables_digest"]
        for path, names in survey["imports"].items():
            self.imports.setdefault(path, set()).update(names)
        self.project_names.update(survey["project_names"])
        self.changed_variables.update(survey["changed_variables"])
        modules_by_package: dict[str, list[str]] = {}
        for name in survey["modules"]:
            if name not in self.tried_modules:
                self.tried_modules.add(name)
                modules_by_package.setdefault(name.partition(".")[0], []).append(name)
        for package, modules in modules_by_package.items():
            missing = [name for name in modules if name not in sys.modules]
            if missing and package not in self.refused_packages:
                harmless_count = self.count_harmless(missing)
                if harmless_count < len(missing):
                    self.refused_packages.add(package)
                with self.watching():
                    for name in missing[:harmless_count]:
                        importlib.import_module(name)
        self.packages = {name.partition(".")[0] for name in sys.modules} - self.first_packages
        for path in loaded_files():
            self.stamps.setdefault(path, stamp_of(path))
        self.has_native_library = any(map(is_native_library, loaded_files()))

    def count_harmless(self, modules: list[str]) -> int:
        """Says how many of the modules, from the first, can be imported ahead of the runs."""
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                with self.watching() as caught_warnings:
                    for name in modules:
                        known_count = len(sys.modules)
                        importlib.import_module(name)
                        if (
                            caught_warnings
                            or self.has_side_effect
                            or not self.is_harmless(known_count)
                        ):
                            break
                        os.write(writer, b".")
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader, "rb") as marks:
            count = len(marks.read())
        os.waitpid(child, 0)
        return count

    def is_harmless(self, known_count: int) -> bool:
        """Judges the modules that have been loaded since there were so many."""
        new_modules = list(sys.modules)[known_count:]
        files = list(loaded_files(new_modules))
        return (
            all(map(is_library_file, files))
            and len(sys._current_frames()) == 1
            and self.changed_variables.isdisjoint(self.read_variables)
            and not (self.changed_variables and any(map(is_native_library, files)))
        )

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> None:
        """As a finder, this sees each import, even one that fails and is forgiven."""
        self.has_side_effect |= name in self.project_names

    @contextmanager
    def watching(self) -> Iterator[list[warnings.WarningMessage]]:
        environment_type: Any = type(os.environ)
        get_variable = environment_type.__getitem__
        variables_before = dict(os.environ)

        def get_noted_variable(environment: Any, key: Any) -> Any:
            name = os.fsdecode(key)
            self.read_variables[name] = variables_before.get(name)
            return get_variable(environment, key)

        def set_variable(_key: object, _value: object) -> None:
            self.has_side_effect = True

        def get_folder() -> str:
            # multiprocessing only notes the folder, and each run corrects that.
            self.has_side_effect |= (
                sys._getframe(1).f_globals["__name__"] != "multiprocessing.process"
            )
            return originals["getcwd"]()  # type: ignore[no-any-return]

        def stat_absolute(path: Any, *arguments: Any, **keywords: Any) -> os.stat_result:
            self.has_side_effect |= not isinstance(path, int) and not os.path.isabs(path)
            return stat(path, *arguments, **keywords)

        # A library would keep a stand-in that it imports by name, so only the trial gets those.
        is_trial = os.getpid() != SERVER_ID
        stand_ins = {"getcwd": get_folder, "stat": stat_absolute, "putenv": set_variable}
        originals = {name: getattr(os, name) for name in stand_ins}
        if is_trial:
            vars(os).update(stand_ins)
            os.supports_dir_fd.add(stat_absolute)
            os.supports_follow_symlinks.add(stat_absolute)
        environment_type.__getitem__ = get_noted_variable
        sys.meta_path.insert(0, self)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                yield caught
        finally:
            sys.meta_path.remove(self)
            environment_type.__getitem__ = get_variable


def loaded_files(names: Iterable[str] | None = None) -> Iterator[str]:
    for name in list(sys.modules) if names is None else names:
        module = sys.modules.get(name)
        path = vars(module).get("__file__") if type(module) is type(sys) else None
        if isinstance(path, str):
            yield path


def is_native_library(path: str) -> bool:
    return path.endswith(".so") and is_installed_file(path)
