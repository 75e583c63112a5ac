"""Tells from the call stack on whose behalf a file, a module or a variable is being read.

pytest and the import system read much that no test depends on. The standard library only ever acts
for its caller, so the search goes outwards through it.
"""

from __future__ import annotations

import os
from types import FrameType

from forewarn_paths import project_path

PLUGIN_FOLDER = os.path.dirname(__file__) + "/"
STANDARD_FOLDER = os.path.dirname(os.__file__) + "/"
STANDARD_FOLDERS = (STANDARD_FOLDER, os.path.realpath(STANDARD_FOLDER) + "/")

# The kinds of code that a frame can run.
PROJECT = "project"
LIBRARY = "library"
STANDARD = "standard"
IMPORT_SYSTEM = "import system"
# pytest's own code. Tests call some of it, such as `monkeypatch` and `raises`.
PYTEST = "pytest"
# Code that only ever runs the tests, such as pluggy and this plugin.
RUNNER = "runner"

RUNNER_PACKAGES = {"pluggy", "xdist", "execnet", "coverage", "pytest_cov"}
PYTEST_PACKAGES = {"_pytest", "pytest", "py"}
# These read sources only to show where something happened.
STACK_PRINTERS = {"traceback", "warnings", "_py_warnings", "tracemalloc", "pdb", "bdb"}
STACK_INSPECTORS = {"getframeinfo", "getmodule"}
# Hypothesis reads every module for constants to try. Those only steer its random inputs.
CONSTANT_GATHERERS = {"hypothesis.internal.constants_ast"}
# These parts of the standard library keep what they read, as an installed library may.
CACHING_STANDARD_MODULES = {"gettext", "mimetypes", "zoneinfo", "tempfile"}
# Through these methods of a loader, a program reads a file without importing it.
LOADER_READERS = {"get_data", "get_source"}

# The kind of code in each file, and the name of the top-level package or module that it is in.
ORIGINS: dict[str, tuple[str, str]] = {}


def origin_of(frame: FrameType) -> tuple[str, str]:
    filename = frame.f_code.co_filename
    origin = ORIGINS.get(filename)
    if origin is None:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        origin = ORIGINS[filename] = (kind_of(filename, package), package)
    return origin


def kind_of(filename: str, package: str) -> str:
    if "importlib" in filename and "_bootstrap" in filename:
        return IMPORT_SYSTEM
    if filename.startswith(PLUGIN_FOLDER):
        return RUNNER
    if filename.startswith("<frozen ") or is_standard(filename):
        return STANDARD
    # A module of the project may have the name of one of the runner's.
    if project_path(filename):
        return PROJECT
    if package in RUNNER_PACKAGES:
        return RUNNER
    if package in PYTEST_PACKAGES:
        return PYTEST
    # Code that was compiled from a string, such as a doctest's, has no file.
    if filename.startswith("<"):
        return PROJECT
    return LIBRARY


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD_FOLDERS) and "-packages/" not in path


def asker_of(start: FrameType) -> FrameType | None:
    """Finds the frame of the project or library that wants something. None means the runner."""
    frame = start
    has_passed_pytest = False
    while True:
        kind, package = origin_of(frame)
        if kind == LIBRARY and frame.f_globals.get("__name__") in CONSTANT_GATHERERS:
            return None
        if kind in (PROJECT, LIBRARY):
            return frame
        if kind == RUNNER:
            return None
        if kind == PYTEST:
            has_passed_pytest = True
        elif kind == IMPORT_SYSTEM:
            if frame.f_code.co_name not in LOADER_READERS:
                return None
        elif package in CACHING_STANDARD_MODULES and not has_passed_pytest:
            return frame if frame.f_back and asker_of(frame.f_back) else None
        elif is_showing_the_stack(frame, package):
            return None
        if frame.f_back is None:
            # With nothing but the standard library on its stack, this is a thread of a pool.
            return None if has_passed_pytest else start
        frame = frame.f_back


def is_showing_the_stack(frame: FrameType, package: str) -> bool:
    if package == "inspect":
        return frame.f_code.co_name in STACK_INSPECTORS
    return package in STACK_PRINTERS


def frames_between(inner: FrameType, outer: FrameType) -> list[FrameType]:
    """Lists the frames from `inner` outwards, up to and with `outer`."""
    frames = [inner]
    while frames[-1] is not outer and frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return frames


def library_frames_from(start: FrameType) -> list[FrameType]:
    """Lists the frames outwards from a library's, up to and with the one that called into it."""
    frames = [start]
    while origin_of(frames[-1])[0] in (LIBRARY, STANDARD) and frames[-1].f_back:
        frames.append(frames[-1].f_back)
    return frames
