"""Divides what runs among scopes: a test, a fixture's set-up, an import, or all that is outside.

What runs is recorded as arcs. An arc is a jump from one line to another. As in coverage.py, a
negative number stands for a place outside the function. A line that is known only to have run
jumps to 0.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from types import CodeType, FrameType
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    # The arcs of each file, by its path from the project's root.
    Arcs = dict[str, set[tuple[int, int]]]
    CallWatcher = Callable[[CodeType, FrameType], "WatchedCall"]

TRACE_NUMBERS = itertools.count()


class Trace:
    """Some arcs of one file.

    Most tests take one of a few ways through a function. A collector may hand out the same trace
    for each of them, so that what follows from it is worked out and reported only once.
    """

    def __init__(self, path: str, arcs: set[tuple[int, int]]) -> None:
        self.path = path
        self.arcs = arcs
        self.lines = {line for arc in arcs for line in arc if line > 0}
        self.number = next(TRACE_NUMBERS)
        self.is_reported = False
        # The names in the functions that it runs through, once somebody has asked for them.
        self.mentioned_names: frozenset[str] | None = None


class WatchedCall(NamedTuple):
    """What a watcher wants, once it has been told that a function starts."""

    on_return: Callable[[], None] | None
    wants_next_call: bool


class Collector(Protocol):
    """One way of learning from the interpreter which of the project's lines run, in any thread."""

    def take_traces(self) -> list[Trace]:
        """Returns what has run since the last call."""

    def restore(self, is_end_of_test: bool) -> bool:
        """Collects again if it can, and says whether it missed anything since the last call."""

    def watch_calls(self, filename: str, watcher: Callable[[], None]) -> bool:
        """Calls `watcher` at the start of each function in a library's file, and says if it can."""

    def watch_project_calls(self, watcher: CallWatcher) -> None:
        """Calls `watcher` as each function of the project first starts, if it can."""

    def stop(self) -> None:
        """Stops collecting for good."""


class Scope:
    """What ran during one piece of work. It is complete once the scope has ended."""

    def __init__(self) -> None:
        # What ran while this was the innermost scope.
        self.own_traces: set[Trace] = set()
        # What ran in the scopes within it.
        self.nested_traces: set[Trace] = set()
        # Why some of what ran may be missing. This follows "the test" in a sentence.
        self.blind_spot: str | None = None

    def own_lines(self) -> dict[str, list[int]]:
        """Lists the lines by file, and in order."""
        lines: dict[str, set[int]] = {}
        for trace in self.own_traces:
            lines.setdefault(trace.path, set()).update(trace.lines)
        return {path: sorted(numbers) for path, numbers in lines.items()}

    def all_traces(self) -> set[Trace]:
        return self.own_traces | self.nested_traces


class Tracer:
    """Credits each line that runs to the innermost of the scopes that are open at that time."""

    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        # Why nothing that the collector reports can be trusted to be complete.
        self.lasting_blind_spot: str | None = None
        # The outermost scope comes first, and never ends.
        self.open_scopes = [Scope()]

    def begin_scope(self) -> Scope:
        self.credit_innermost_scope()
        scope = Scope()
        self.open_scopes.append(scope)
        return scope

    def end_scope(self, scope: Scope, is_part_of_outer: bool = True) -> None:
        """Completes the scope. Scopes that different threads began may end in any order.

        Only the scope of a test is no part of the scope around it.
        """
        self.credit_innermost_scope(is_end_of_test=not is_part_of_outer)
        outer = self.open_scopes[self.open_scopes.index(scope) - 1]
        self.open_scopes.remove(scope)
        if is_part_of_outer:
            outer.nested_traces.update(scope.all_traces())
            outer.blind_spot = outer.blind_spot or scope.blind_spot

    def take_outermost_scope(self) -> Scope:
        """Returns what has run outside all other scopes since the last call."""
        self.credit_innermost_scope()
        taken = self.open_scopes[0]
        self.open_scopes[0] = Scope()
        return taken

    def credit_innermost_scope(self, is_end_of_test: bool = False) -> None:
        scope = self.open_scopes[-1]
        scope.own_traces.update(self.collector.take_traces())
        if self.collector.restore(is_end_of_test):
            scope.blind_spot = "ran while tracing was lost"
        if self.lasting_blind_spot:
            scope.blind_spot = self.lasting_blind_spot

    def stop(self) -> None:
        self.collector.stop()


def traces_of(arcs: Arcs) -> list[Trace]:
    # Another thread may be about to add to the dictionary, or to one of its sets.
    return [Trace(path, file_arcs.copy()) for path, file_arcs in arcs.copy().items()]
