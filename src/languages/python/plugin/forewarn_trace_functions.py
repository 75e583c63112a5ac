"""Collects arcs with a trace function, where `sys.monitoring` cannot be used."""

from __future__ import annotations

import dis
import os
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

from forewarn_events import ROOT
from forewarn_paths import traced_path
from forewarn_scopes import Trace, traces_of
from forewarn_trace_slot import TraceSlots, gettrace, settrace

if TYPE_CHECKING:
    from forewarn_scopes import Arcs, CallWatcher
    from forewarn_trace_slot import TraceReference

RETURNS = {dis.opmap["RETURN_VALUE"], dis.opmap.get("RETURN_CONST")}
# Loops and `await` end by these exceptions, and the flow goes on as if there had been none.
ENDS_OF_ITERATION = (StopIteration, StopAsyncIteration)
# How coverage.py reports an empty module, all of whose code is on line 0.
EMPTY_MODULE_ARC = (0, -1)


class CoveragePyCollector:
    """Uses the fast tracer of coverage.py, and takes the arcs that it would store."""

    def __init__(self, concurrency: list[str]) -> None:
        import coverage

        self.arcs: Arcs = {}
        self.coverage = coverage.Coverage(
            data_file=None,
            config_file=False,
            branch=True,
            source=[ROOT],
            concurrency=sorted({*concurrency, "thread"} - {"multiprocessing"}),
        )
        self.coverage.set_option(
            "run:disable_warnings", ["no-data-collected", "trace-changed", "already-imported"]
        )
        self.start_with_c_tracer()
        self.bypass_database()
        # coverage.py leaves this function for new threads. Its first call installs a new tracer.
        self.thread_hook = vars(threading)["_trace_hook"]
        self.slots = TraceSlots(self.install, self.thread_hook)

    def start_with_c_tracer(self) -> None:
        # The default core of newer Pythons reports a line only for the first test that reaches it.
        environment = dict(os.environ)
        os.environ["COVERAGE_CORE"] = "ctrace"
        try:
            self.coverage.start()
        finally:
            os.environ.clear()
            os.environ.update(environment)

    def bypass_database(self) -> None:
        database: Any = self.coverage.get_data()
        database.add_arcs = self.receive_arcs
        database.set_context = lambda _context: None
        database.add_file_tracers = lambda _tracers: None

    def install(self) -> TraceReference:
        """A tracer that missed some returns would confuse files, so this always makes a new one."""
        settrace(self.thread_hook)
        call_nothing()
        tracer = gettrace()
        return lambda: tracer

    def receive_arcs(self, arcs_by_file: Mapping[str, Iterable[tuple[int, int]]]) -> None:
        for filename, arcs in arcs_by_file.items():
            if not arcs:
                continue
            path = traced_path(filename)
            if path:
                file_arcs = self.arcs.setdefault(path, set())
                file_arcs.update(arcs)
                if EMPTY_MODULE_ARC in file_arcs:
                    file_arcs.add((1, 0))

    def take_traces(self) -> list[Trace]:
        # Switching the context makes coverage.py hand over what it has collected.
        self.coverage.switch_context("")
        taken = self.arcs
        self.arcs = {}
        return traces_of(taken)

    def restore(self, is_end_of_test: bool) -> bool:
        return self.slots.restore(is_end_of_test)

    def watch_project_calls(self, watcher: CallWatcher) -> None:
        """A trace function that looked at each call for this would be too slow."""

    def watch_calls(self, filename: str, watcher: Callable[[], None]) -> bool:
        return False

    def stop(self) -> None:
        self.coverage.stop()


def call_nothing() -> None:
    """Gives the trace function a call to see."""


class PurePythonCollector:
    """Serves an interpreter without coverage.py, and is several times slower."""

    def __init__(self) -> None:
        self.arcs: Arcs = defaultdict(set)
        self.call_watchers: dict[str, Callable[[], None]] = {}
        self.slots = TraceSlots(self.install)

    def install(self) -> TraceReference:
        # Each thread holds the only reference to a bound method of its own.
        trace_function = self.trace_call
        settrace(trace_function)
        return weakref.ref(trace_function)

    def trace_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        """Returns the function that traces the lines of this call, if it is in the project."""
        code = frame.f_code
        path = traced_path(code.co_filename)
        if not path:
            if code.co_filename in self.call_watchers:
                self.call_watchers[code.co_filename]()
            return None
        outside = -code.co_firstlineno
        is_resumed = (frame.f_lineno or 0) > code.co_firstlineno
        previous_line = frame.f_lineno if is_resumed else outside

        def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal previous_line
            if event == "line":
                line = frame.f_lineno or 1
            elif event == "return":
                # A yield or an exception leaves the function too, but by no branch.
                line = outside if code.co_code[frame.f_lasti] in RETURNS else 0
            elif issubclass(argument[0], ENDS_OF_ITERATION):
                return trace_line
            else:
                line = 0
            self.arcs[path].add((previous_line, line))
            previous_line = line
            return trace_line

        return trace_line

    def take_traces(self) -> list[Trace]:
        taken = self.arcs
        self.arcs = defaultdict(set)
        return traces_of(taken)

    def restore(self, is_end_of_test: bool) -> bool:
        return self.slots.restore(is_end_of_test)

    def watch_project_calls(self, watcher: CallWatcher) -> None:
        """A trace function that looked at each call for this would be too slow."""

    def watch_calls(self, filename: str, watcher: Callable[[], None]) -> bool:
        self.call_watchers[filename] = watcher
        return True

    def stop(self) -> None:
        settrace(None)
