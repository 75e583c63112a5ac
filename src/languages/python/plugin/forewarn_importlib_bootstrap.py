"""Makes each import of a project module a piece of work, and sees the modules loaded by name.

The functions here wrap those of the import system, and so stand on the stack while a module runs.
The `warnings` module passes over files that have both "importlib" and "_bootstrap" in their names.
So, thanks to this file's name, a module's warning still points at the line that imported it.
"""

from __future__ import annotations

import _imp
import builtins
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any

import forewarn_callers as callers
import forewarn_libraries as libraries
import forewarn_mentions as mentions
import forewarn_places as places
import forewarn_work as work
from forewarn_events import emit, valid_text
from forewarn_lazy import LAZY_VALUES
from forewarn_paths import TOOL_FOLDERS, project_path
from forewarn_tracebacks import drop_own_frame
from forewarn_usage import current

BOOTSTRAP: Any = sys.modules["_frozen_importlib"]
# A module that names one of these has functions compiled to machine code, which run unseen.
COMPILER_NAMES = {"numba", "jit", "njit", "guvectorize", "jitclass"}

get_frame = sys._getframe
original_import = builtins.__import__
original_find_and_load = BOOTSTRAP._find_and_load
original_find_spec = BOOTSTRAP._find_spec
original_load = BOOTSTRAP._load_unlocked


def file_of(module: object) -> str:
    """Reads the module's namespace directly, since a lazy module loads itself when asked."""
    if not issubclass(type(module), ModuleType):
        return ""
    filename = ModuleType.__getattribute__(module, "__dict__").get("__file__")
    return filename if type(filename) is str else ""


def importer_of(start: FrameType) -> FrameType | None:
    """Finds who wants a module, starting from a frame that may be the import system's."""
    frame = start
    while only_imports(frame) and frame.f_back:
        frame = frame.f_back
    return callers.asker_of(frame)


def only_imports(frame: FrameType) -> bool:
    """Many libraries have an `import_string`, which hands on what it finds and keeps nothing."""
    kind = callers.origin_of(frame)[0]
    is_helper = kind == callers.LIBRARY and frame.f_code.co_name == "import_string"
    return kind == callers.IMPORT_SYSTEM or is_helper


def note_loaded_by_name(name: str, caller: FrameType) -> None:
    path = project_path(file_of(sys.modules.get(name)) or "<none>")
    asker = importer_of(caller) if path else None
    if asker is not None:
        libraries.note("inspected", path, asker)
        if path in mentions.USED_BY_RUNNING:
            libraries.note("uses", mentions.USED_BY_RUNNING[path], asker)


def watched_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    __tracebackhide__ = True
    try:
        module = original_import(name, globals, locals, fromlist, level)
    except BaseException as error:
        drop_own_frame(error)
        raise
    caller = get_frame().f_back
    if caller is not None and caller.f_code.co_code[caller.f_lasti] != mentions.IMPORT_STATEMENT:
        full_name = getattr(module, "__name__", name) if level else name
        note_loaded_by_name(full_name, caller)
        for member in fromlist or ():
            note_loaded_by_name(f"{full_name}.{member}", caller)
    return module


def watched_find_and_load(name: str, importer: Any) -> Any:
    """`import_module` comes here even for a module that is loaded already."""
    __tracebackhide__ = True
    try:
        module = original_find_and_load(name, importer)
    except BaseException as error:
        drop_own_frame(error)
        raise
    caller = get_frame().f_back
    if caller is not None and caller.f_code.co_name == "_gcd_import":
        note_loaded_by_name(name, caller)
    return module


def watched_find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
    """A module that is missing, or that comes from a library, might be added to the project."""
    __tracebackhide__ = True
    spec: ModuleSpec | None = original_find_spec(name, path, target)
    found_path = project_path(spec.origin) if spec and spec.has_location and spec.origin else ""
    caller = get_frame(1)
    if not found_path:
        if spec is None or spec.origin not in ("built-in", "frozen"):
            note_places_searched(name, sys.path if path is None else path, is_missing=spec is None)
    elif caller.f_code.co_name == "find_spec" and importer_of(caller):
        current().probed.add(found_path)
    return spec


def note_places_searched(name: str, folders: Any, is_missing: bool) -> None:
    last_name = name.rpartition(".")[2]
    for folder in folders:
        absolute_folder = places.absolute(folder or ".", None)
        if absolute_folder is None:
            continue
        inner_folder = places.checkout_path(places.resolve(absolute_folder)[0])
        if inner_folder is not None:
            stem = f"{inner_folder}/{last_name}".lstrip("/")
            current().probed.update([f"{stem}.py", f"{stem}/__init__.py"])
            if is_missing:
                # Where there is no module, any folder of its name serves as a package.
                current().probed.add(stem)


def watched_load(spec: ModuleSpec) -> Any:
    __tracebackhide__ = True
    origin = spec.origin if spec.has_location else None
    path = project_path(origin) if origin else ""
    if origin and not path:
        note_if_loose(origin)
    # A module that the running test has written is no part of the project.
    is_watched = bool(path) and path not in current().written
    module_work = begin_import(spec.name, path, get_frame(1)) if is_watched else None
    try:
        return original_load(spec)
    except BaseException as error:
        drop_own_frame(error)
        raise
    finally:
        if is_watched:
            work.watch_module(spec.name, path)
        if module_work is not None:
            work.end(module_work)


def begin_import(module_name: str, path: str, caller: FrameType) -> work.Work | None:
    importer = current()
    if importer.kind == "import" and importer.name == path:
        # pytest is collecting this module, which is one piece of work with its import.
        return None
    if importer.kind in ("test", "shared"):
        importer.inspected.add(path)
    module_work = work.begin(work_of_import(module_name, path, caller))
    if not path.endswith(".py"):
        module_work.opened.add(path)
    return module_work


def work_of_import(module_name: str, path: str, caller: FrameType) -> work.Work:
    """An import counts for all tests, unless a test imports a helper such as a sample project."""
    asker = importer_of(caller)
    is_asked_by_project = asker is not None and callers.origin_of(asker)[0] == callers.PROJECT
    is_for_a_test = current().kind in ("test", "shared")
    if not (is_for_a_test and is_asked_by_project and LAZY_VALUES.is_among_tests(path)):
        return work.Work("import", path, serves_all=True)
    description = f"the import of {path}"
    current().uses.add(description)
    mentions.share_with_mentioners(description, [mentions.import_of(module_name)])
    mentions.USED_BY_RUNNING[path] = description
    return work.Work("shared", description)


def note_if_loose(filename: str) -> None:
    """Reports a module from outside the checkout for which no package's version may stand."""
    _, is_installed, inner_path = filename.rpartition("-packages/")
    if is_installed and "/" in inner_path:
        return
    if not callers.is_standard(filename) and not filename.startswith(callers.PLUGIN_FOLDER):
        path = places.absolute(filename, None)
        if path and not places.is_made_by_this_run(places.resolve(path)[0]):
            emit("library", path=valid_text(path))


def audit_execution(arguments: tuple[Any, ...], caller: FrameType) -> None:
    """Sees each module that runs, also by way of `runpy`, `reload` or a loader's `exec_module`."""
    code = arguments[0]
    if type(code) is not CodeType or code.co_name != "<module>":
        return
    if caller.f_globals.get("__name__") == "_pytest.assertion.rewrite":
        correct_filename(code, caller.f_locals.get("module"))
    path = project_path(code.co_filename)
    if not path.endswith(".py"):
        return
    mentions.add_module(path, code)
    usage = current()
    is_its_import = usage.kind == "import" and usage.name == path
    if not is_its_import and path not in usage.written and importer_of(caller):
        usage.inspected.add(path)
    if any(name.partition(".")[0] in COMPILER_NAMES for name in code.co_names):
        usage.opened.add(path)


def correct_filename(code: CodeType, module: object) -> None:
    """Does for pytest's cache of compiled tests what Python does for its own.

    After a checkout was moved or copied, the cached code still names the old place, and so would
    not be traced.
    """
    filename = file_of(module)
    if filename and filename != code.co_filename:
        vars(_imp)["_fix_co_filename"](code, filename)


def project_modules() -> list[tuple[str, str]]:
    """Lists the name and the path of each module of the project that is loaded."""
    modules = [(name, file_of(module)) for name, module in sys.modules.copy().items()]
    paths = [(name, project_path(filename)) for name, filename in modules if is_ours(filename)]
    return [(name, path) for name, path in paths if path]


def is_ours(filename: str) -> bool:
    """Rules out most modules without asking the file system."""
    return bool(filename) and not filename.startswith(TOOL_FOLDERS)


def install() -> None:
    # These modules ran before tracing began.
    for name, path in project_modules():
        current().opened.add(path)
        work.watch_module(name, path)
    for module in sys.modules.copy().values():
        filename = file_of(module)
        if is_ours(filename) and not project_path(filename):
            note_if_loose(filename)
    builtins.__import__ = watched_import
    BOOTSTRAP._find_and_load = watched_find_and_load
    BOOTSTRAP._find_spec = watched_find_spec
    vars(importlib.util)["_find_spec"] = watched_find_spec
    BOOTSTRAP._load_unlocked = watched_load


AUDITORS = {"exec": audit_execution}
