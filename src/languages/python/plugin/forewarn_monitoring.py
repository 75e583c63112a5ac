"""Collects arcs with `sys.monitoring`, which Python has had since 3.12.

Only the project's code is watched, and each line reports once and then switches itself off. When
the arcs are taken, the code that ran is switched on again. So the cost grows with the number of
different lines that a test runs, and not with how often it runs them.

Other threads may run code while one takes the arcs. A callback therefore makes no call between
storing what it saw and returning DISABLE: Python changes threads only at calls and loops, and a
line that was switched off just after its code was switched on again would stay off.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

from forewarn_bytecode import INSTRUCTION_SIZE, Bytecode, async_loops_of
from forewarn_paths import traced_path
from forewarn_scopes import Trace

if TYPE_CHECKING:
    from forewarn_scopes import CallWatcher

# The type checker reads this file as an older Python would.
monitoring: Any = vars(sys)["monitoring"]
EVENTS = monitoring.events
DISABLE = monitoring.DISABLE
use_tool_id = monitoring.use_tool_id
get_frame = sys._getframe

TOOL_NAME = "forewarn"
# Python reserves the other ids for debuggers, coverage tools, profilers and optimizers.
TOOL_IDS = (4, 3)
# Before Python 3.14 one event reports both ways of a branch, so neither can be switched off alone.
HAS_EVENT_FOR_EACH_WAY = hasattr(EVENTS, "BRANCH_LEFT")
BRANCH_EVENTS = (
    EVENTS.BRANCH_LEFT | EVENTS.BRANCH_RIGHT if HAS_EVENT_FOR_EACH_WAY else EVENTS.BRANCH
)
# These are switched on for the project's code alone.
LOCAL_EVENTS = EVENTS.LINE | EVENTS.PY_RESUME | BRANCH_EVENTS
# Python offers these only for all code at once, or they serve to find the project's code.
GLOBAL_EVENTS = EVENTS.PY_START | EVENTS.PY_THROW | (0 if HAS_EVENT_FOR_EACH_WAY else EVENTS.RAISE)
MAX_WAYS_KEPT = 50

# Code objects compare by content, even across files, and `id` would call every audit hook.
identity_of = object.__hash__


class WatchedCode:
    """One function, class body or module of the project, and what it has run in this scope."""

    def __init__(self, code: CodeType, path: str, start_offset: int) -> None:
        self.code = code
        self.path = path
        self.bytecode = Bytecode(code)
        self.reports_next_call = True
        # What to do when each of some running calls returns, by the call's frame.
        self.awaited_returns: dict[FrameType, Callable[[], None]] = {}
        # Since Python 3.13 no event reports a body that starts on the line of its `def` or `lambda`.
        start_line = self.bytecode.line_at(start_offset)
        body_line = self.bytecode.line_at(self.bytecode.offset_after(start_offset))
        self.unreported_line = start_line if body_line == start_line else None
        self.async_loops = [] if HAS_EVENT_FOR_EACH_WAY else async_loops_of(code)
        self.arcs_by_branch: dict[tuple[int, int], list[tuple[int, int]]] = {}
        # The trace of each way through the code, by the lines and branches on it.
        self.traces_by_way: dict[tuple[object, ...], Trace] = {}
        # These two are sets. A dictionary takes a new member without a call.
        self.lines: dict[int | None, None] = {}
        # Each branch goes from one offset in the bytecode to another.
        self.branches: dict[tuple[int, int], None] = {}
        # Where each branch went first, by its offset.
        self.first_destinations: dict[int, int] = {}

    def take_trace(self) -> Trace:
        lines = self.lines
        branches = self.branches
        self.lines = {}
        self.branches = {}
        self.first_destinations = {}
        way = (*lines, *branches)
        trace = self.traces_by_way.get(way)
        if trace is None:
            trace = Trace(self.path, self.arcs_of(lines, branches))
            if len(self.traces_by_way) < MAX_WAYS_KEPT:
                self.traces_by_way[way] = trace
        return trace

    def arcs_of(
        self, lines: dict[int | None, None], branches: dict[tuple[int, int], None]
    ) -> set[tuple[int, int]]:
        for loop in self.async_loops:
            start = loop.waiting.start
            if self.bytecode.line_at(start) in lines:
                branches[start, start + INSTRUCTION_SIZE] = None
        for _source, destination in list(branches):
            # Python reports no line after a loop if the body ends with a copy of the same line.
            lines[self.bytecode.line_at(destination)] = None

        # All the code of an empty module is on line 0.
        arcs = {(line or 1, 0) for line in list(lines) if line is not None}
        for branch in list(branches):
            if branch not in self.arcs_by_branch:
                self.arcs_by_branch[branch] = self.bytecode.arcs_after(*branch)
            for arc in self.arcs_by_branch[branch]:
                next_line = arc[1]
                if next_line > 0 and next_line not in lines:
                    # An exception, or the end of the scope, came first.
                    break
                arcs.add(arc)
        return arcs


class MonitoringCollector:
    """Sees all threads, and works beside any debugger, profiler or coverage tool."""

    def __init__(self) -> None:
        self.watched_code: dict[int, WatchedCode] = {}
        self.code_that_ran: dict[WatchedCode, None] = {}
        self.call_watchers: dict[str, Callable[[], None]] = {}
        self.project_call_watcher: CallWatcher | None = None
        self.awaiting_code: set[WatchedCode] = set()
        self.has_missed_code = False
        self.is_watching_exceptions = False
        self.callbacks: dict[int, Callable[..., object]] = {
            EVENTS.PY_START: self.on_start,
            EVENTS.PY_RESUME: self.on_resume,
            EVENTS.PY_THROW: self.on_throw,
            EVENTS.PY_RETURN: self.on_return,
            EVENTS.LINE: self.on_line,
        }
        if HAS_EVENT_FOR_EACH_WAY:
            self.callbacks[EVENTS.BRANCH_LEFT] = self.on_one_way
            self.callbacks[EVENTS.BRANCH_RIGHT] = self.on_one_way
        else:
            self.callbacks[EVENTS.BRANCH] = self.on_either_way
        self.tool_id = TOOL_IDS[0]
        self.start()
        monitoring.use_tool_id = self.make_way

    def start(self) -> None:
        """Claims an id and switches the events on. It does nothing while others hold the ids."""
        if not self.has_id():
            if not free_ids():
                return
            self.tool_id = free_ids()[0]
            use_tool_id(self.tool_id, TOOL_NAME)
        for event, callback in self.callbacks.items():
            monitoring.register_callback(self.tool_id, event, callback)
        monitoring.set_events(self.tool_id, GLOBAL_EVENTS)
        for watched in list(self.watched_code.values()):
            self.switch_on(watched)

    def make_way(self, tool_id: int, name: str) -> None:
        """Stands in for `use_tool_id`, which would fail for a test that asks for our id."""
        if tool_id != self.tool_id or not self.has_id():
            use_tool_id(tool_id, name)
            return
        self.stop()
        for watched in list(self.watched_code.values()):
            monitoring.set_local_events(tool_id, watched.code, 0)
        monitoring.free_tool_id(tool_id)
        # The new owner must not inherit the events that we switched off.
        monitoring.restart_events()
        self.has_missed_code = True
        use_tool_id(tool_id, name)
        self.start()

    def has_id(self) -> bool:
        return bool(monitoring.get_tool(self.tool_id) == TOOL_NAME)

    def switch_on(self, watched: WatchedCode) -> None:
        """Makes every line of the code report again.

        `restart_events` would do so too, but would also make each function of pytest and of the
        libraries report its start once more in every test.
        """
        # Within `map` no other thread can run between the two calls, while the code is unwatched.
        tool_ids = (self.tool_id, self.tool_id)
        code = watched.code
        events = LOCAL_EVENTS | EVENTS.PY_RETURN if watched.awaited_returns else LOCAL_EVENTS
        list(map(monitoring.set_local_events, tool_ids, (code, code), (0, events)))

    def watch_calls(self, filename: str, watcher: Callable[[], None]) -> bool:
        if filename not in self.call_watchers:
            self.call_watchers[filename] = watcher
            # The file's functions have already switched off the events for their starts.
            monitoring.restart_events()
        return True

    def watch_project_calls(self, watcher: CallWatcher) -> None:
        self.project_call_watcher = watcher

    def report_call(self, watched: WatchedCode, frame: FrameType) -> None:
        watched.reports_next_call = False
        if self.project_call_watcher is None:
            return
        call = self.project_call_watcher(watched.code, frame)
        watched.reports_next_call = call.wants_next_call
        if call.on_return:
            watched.awaited_returns[frame] = call.on_return
            self.awaiting_code.add(watched)
            self.switch_on(watched)

    def on_return(self, code: CodeType, _offset: int, _value: object) -> object:
        watched = self.watched_code[identity_of(code)]
        on_return = watched.awaited_returns.pop(get_frame(1), None)
        if on_return:
            on_return()
        return None if watched.awaited_returns else DISABLE

    def on_start(self, code: CodeType, offset: int) -> object:
        if code.co_filename in self.call_watchers:
            self.call_watchers[code.co_filename]()
            return None
        watched = self.watched_code.get(identity_of(code))
        if watched is None:
            try:
                path = traced_path(code.co_filename)
                if not path:
                    return DISABLE
                new = WatchedCode(code, path, offset)
            except RecursionError:
                # The program has room for this call, though this callback has none.
                self.has_missed_code = True
                return None
            # Another thread may have started the same code meanwhile.
            watched = self.watched_code.setdefault(identity_of(code), new)
            monitoring.set_local_events(self.tool_id, code, LOCAL_EVENTS)
        if watched.reports_next_call:
            self.report_call(watched, get_frame(1))
        if watched.unreported_line is None:
            return None if watched.reports_next_call else DISABLE
        # An event that is on for all code cannot be switched on again for some, so it stays on.
        watched.lines[watched.unreported_line] = None
        self.code_that_ran[watched] = None
        return None

    def on_line(self, code: CodeType, line: int | None) -> object:
        watched = self.watched_code[identity_of(code)]
        if watched.async_loops:
            self.watch_exceptions(True)
        watched.lines[line] = None
        self.code_that_ran[watched] = None
        return DISABLE

    def on_resume(self, code: CodeType, offset: int) -> object:
        """A generator goes on in the middle of a line, for which there is no other event."""
        watched = self.watched_code[identity_of(code)]
        if watched.async_loops:
            self.watch_exceptions(True)
        line = watched.bytecode.line_at(offset)
        watched.lines[line] = None
        self.code_that_ran[watched] = None
        return DISABLE

    def on_throw(self, code: CodeType, offset: int, _error: BaseException) -> None:
        watched = self.watched_code.get(identity_of(code))
        if watched:
            self.on_resume(code, offset)

    def on_one_way(self, code: CodeType, source: int, destination: int) -> object:
        watched = self.watched_code[identity_of(code)]
        watched.branches[source, destination] = None
        self.code_that_ran[watched] = None
        return DISABLE

    def on_either_way(self, code: CodeType, source: int, destination: int) -> object:
        watched = self.watched_code[identity_of(code)]
        first_destination = watched.first_destinations.get(source)
        if first_destination == destination:
            return None
        watched.first_destinations[source] = destination
        watched.branches[source, destination] = None
        self.code_that_ran[watched] = None
        return None if first_destination is None else DISABLE

    def watch_exceptions(self, is_wanted: bool) -> None:
        """Libraries raise hundreds in a test, and they matter only while an `async for` runs."""
        if is_wanted != self.is_watching_exceptions and self.has_id():
            self.is_watching_exceptions = is_wanted
            callback = self.on_raise if is_wanted else None
            monitoring.register_callback(self.tool_id, EVENTS.RAISE, callback)

    def on_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        """Sees an `async for` run out of items."""
        if not isinstance(error, StopAsyncIteration) or identity_of(code) not in self.watched_code:
            return
        for loop in self.watched_code[identity_of(code)].async_loops:
            if offset in loop.waiting:
                self.on_one_way(code, loop.waiting.start, loop.exit_offset)

    def take_traces(self) -> list[Trace]:
        traces = []
        has_id = self.has_id()
        for watched in list(self.code_that_ran):
            self.code_that_ran.pop(watched, None)
            traces.append(watched.take_trace())
            if has_id:
                self.switch_on(watched)
        return traces

    def restore(self, is_end_of_test: bool) -> bool:
        has_missed_code = self.has_missed_code or not self.is_intact()
        self.has_missed_code = False
        if has_missed_code:
            self.start()
        if is_end_of_test:
            self.watch_exceptions(False)
            # A call that raised has not returned, and its frame must not be kept alive.
            while self.awaiting_code:
                self.awaiting_code.pop().awaited_returns.clear()
        return has_missed_code

    def is_intact(self) -> bool:
        if not self.has_id() or monitoring.get_events(self.tool_id) != GLOBAL_EVENTS:
            return False
        # Only replacing a callback tells which one was there.
        return all(
            monitoring.register_callback(self.tool_id, event, self.callbacks[event])
            is self.callbacks[event]
            for event in (EVENTS.PY_START, EVENTS.LINE)
        )

    def stop(self) -> None:
        self.watch_exceptions(False)
        if self.has_id():
            monitoring.set_events(self.tool_id, 0)
            for event in self.callbacks:
                monitoring.register_callback(self.tool_id, event, None)


def free_ids() -> list[int]:
    return [tool_id for tool_id in TOOL_IDS if monitoring.get_tool(tool_id) is None]
