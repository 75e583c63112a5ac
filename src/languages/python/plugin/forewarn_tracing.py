"""Records which arcs ran. They are handed over piece by piece, and never written to the project.

An arc is a jump from one line to another. As in coverage.py, minus the first line of a function
stands for entering or leaving it.
"""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # The arcs of each file, by its path from the project's root.
    Arcs = dict[str, set[tuple[int, int]]]
    # Sends forewarn an event with the given name and fields.
    Emit = Callable[..., None]

# Tests may patch this function, and the tracer runs while they do.
realpath = os.path.realpath


def start(root: str, emit: Emit) -> Tracer:
    """Starts the best tracer that works in this interpreter."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return CoveragePyTracer(root, emit)
        except ImportError:
            install = f"{sys.executable} -m pip install coverage"
            emit("note", text=f"coverage.py is missing, so a slower tracer ran: {install}")
        # Whatever is wrong with the project's coverage settings, its tests can still run.
        except Exception as error:  # noqa: BLE001
            emit("note", text=f"coverage.py did not start, so a slower tracer ran: {error}")
    return PurePythonTracer(root)


def merge(total: Arcs, more: Arcs) -> None:
    for path, arcs in more.items():
        total.setdefault(path, set()).update(arcs)


def call_untraced(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls the function at full speed. A tracer slows even the code that it does not record."""
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        return function(*arguments)
    finally:
        sys.settrace(tracer)


class Tracer:
    """The base of the tracers. It records nothing, and so serves a run without coverage."""

    def __init__(self, root: str) -> None:
        self.root_prefix = root + os.sep
        # Relative file names start here, even after a test has changed the working folder.
        self.start_folder = os.getcwd()
        self.project_paths: dict[str, str] = {}
        self.arcs: Arcs = {}

    def project_path(self, filename: str) -> str:
        """Returns the file's path from the root, or an empty one if it is not the project's."""
        if filename not in self.project_paths:
            path = realpath(os.path.join(self.start_folder, filename))
            is_in_project = (
                path.startswith(self.root_prefix)
                and "/site-packages/" not in path
                and not filename.startswith("<")
            )
            self.project_paths[filename] = path[len(self.root_prefix) :] if is_in_project else ""
        return self.project_paths[filename]

    def take_arcs(self) -> Arcs:
        """Returns what has run since the last call."""
        taken = self.arcs
        self.arcs = {}
        return taken

    def stop(self) -> None:
        pass


class CoveragePyTracer(Tracer):
    """Uses the fast tracer of coverage.py, and takes the arcs that it would store."""

    def __init__(self, root: str, emit: Emit) -> None:
        import coverage

        super().__init__(root)
        project_config: Any = coverage.Coverage(data_file=None).config
        omitted = [*(project_config.run_omit or []), *(project_config.report_omit or [])]
        emit("settings", exclude=project_config.exclude_list, omit=omitted)
        concurrency = [
            library for library in project_config.concurrency or [] if library != "multiprocessing"
        ]
        self.coverage = coverage.Coverage(
            data_file=None,
            config_file=False,
            branch=True,
            source=[root],
            omit=["*/site-packages/*"],
            concurrency=concurrency or None,
        )
        self.coverage.set_option(
            "run:disable_warnings", ["no-data-collected", "trace-changed", "already-imported"]
        )
        self.start_with_c_tracer()
        self.bypass_database()

    def start_with_c_tracer(self) -> None:
        # The default core of newer Pythons reports a line only for the first test that reaches it.
        environment = dict(os.environ)
        os.environ["COVERAGE_CORE"] = "ctrace"
        self.coverage.start()
        os.environ.clear()
        os.environ.update(environment)

    def bypass_database(self) -> None:
        database: Any = self.coverage.get_data()
        database.add_arcs = self.receive_arcs
        database.set_context = lambda _context: None
        database.add_file_tracers = lambda _tracers: None

    def receive_arcs(self, arcs_by_file: Mapping[str, Iterable[tuple[int, int]]]) -> None:
        for filename, arcs in arcs_by_file.items():
            if not arcs:
                continue
            path = self.project_path(filename)
            if path:
                self.arcs.setdefault(path, set()).update(arcs)

    def take_arcs(self) -> Arcs:
        # Switching the context makes coverage.py hand over what it has collected.
        self.coverage.switch_context("")
        return super().take_arcs()

    def stop(self) -> None:
        self.coverage.stop()


class PurePythonTracer(Tracer):
    """Serves an interpreter without coverage.py, and is several times slower."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        threading.settrace(self.trace_call)
        sys.settrace(self.trace_call)

    def trace_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        """Returns the function that traces the lines of this call, if it is in the project."""
        # This runs for every call in the process, so it looks in the cache without a further one.
        path = self.project_paths.get(frame.f_code.co_filename)
        if path is None:
            path = self.project_path(frame.f_code.co_filename)
        if not path:
            return None
        outside = -frame.f_code.co_firstlineno
        previous_line = outside

        def trace_line(frame: FrameType, event: str, _argument: object) -> Any:
            nonlocal previous_line
            if event != "exception":
                line = (frame.f_lineno or outside) if event == "line" else outside
                if path not in self.arcs:
                    self.arcs[path] = set()
                self.arcs[path].add((previous_line, line))
                previous_line = line
            return trace_line

        return trace_line

    def stop(self) -> None:
        sys.settrace(None)
