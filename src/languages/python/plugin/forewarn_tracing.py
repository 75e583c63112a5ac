"""Starts the best tracer that works in this interpreter, as soon as this module is imported."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

from forewarn_events import ROOT, emit
from forewarn_paths import project_path
from forewarn_scopes import Collector, Tracer

if TYPE_CHECKING:
    from forewarn_scopes import Arcs


def start_collector() -> Collector:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return CoveragePyCollector()
        except ImportError:
            install = f"{sys.executable} -m pip install coverage"
            emit("note", text=f"coverage.py is missing, so a slower tracer ran: {install}")
        # Whatever is wrong with the project's coverage settings, its tests can still run.
        except Exception as error:  # noqa: BLE001
            emit("note", text=f"coverage.py did not start, so a slower tracer ran: {error}")
    return PurePythonCollector()


class CoveragePyCollector:
    """Uses the fast tracer of coverage.py, and takes the arcs that it would store."""

    def __init__(self) -> None:
        import coverage

        self.arcs: Arcs = {}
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
            source=[ROOT],
            omit=["*/site-packages/*"],
            concurrency=concurrency or None,
        )
        self.coverage.set_option(
            "run:disable_warnings", ["no-data-collected", "trace-changed", "already-imported"]
        )
        self.start_with_c_tracer()
        self.bypass_database()
        self.trace_function = sys.gettrace()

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
            path = project_path(filename)
            if path:
                self.arcs.setdefault(path, set()).update(arcs)

    def take_arcs(self) -> Arcs:
        # Switching the context makes coverage.py hand over what it has collected.
        self.coverage.switch_context("")
        taken = self.arcs
        self.arcs = {}
        return taken

    def restore(self) -> bool:
        is_lost = sys.gettrace() is not self.trace_function
        sys.settrace(self.trace_function)
        return is_lost

    def stop(self) -> None:
        self.coverage.stop()


class PurePythonCollector:
    """Serves an interpreter without coverage.py, and is several times slower."""

    def __init__(self) -> None:
        self.arcs: Arcs = {}
        threading.settrace(self.trace_call)
        sys.settrace(self.trace_call)
        self.trace_function = sys.gettrace()

    def trace_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        """Returns the function that traces the lines of this call, if it is in the project."""
        path = project_path(frame.f_code.co_filename)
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

    def take_arcs(self) -> Arcs:
        taken = self.arcs
        self.arcs = {}
        return taken

    def restore(self) -> bool:
        is_lost = sys.gettrace() is not self.trace_function
        sys.settrace(self.trace_function)
        return is_lost

    def stop(self) -> None:
        sys.settrace(None)


TRACER = Tracer(start_collector())
