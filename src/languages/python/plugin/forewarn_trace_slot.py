"""Keeps our trace function in every thread, and notices when it was not there.

Before Python 3.12, a thread has room for one trace function. A test or another tool may replace
ours, and Python removes it if it raises, as it does at the recursion limit.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # Gives the trace function that was installed, or None once Python has let go of it.
    TraceReference = Callable[[], object]

# Tests and libraries may patch these functions, and so does this module.
gettrace = sys.gettrace
settrace = sys.settrace
set_trace_of_new_threads = threading.settrace
get_thread_id = threading.get_ident


class TraceSlots:
    """Guards the trace functions of this thread, and of each thread that starts later."""

    def __init__(self, install: Callable[[], TraceReference], thread_hook: object = None) -> None:
        """`install` starts tracing the calling thread. `thread_hook` must be kept out of others."""
        self.install = install
        self.thread_hook = thread_hook
        self.own_functions: dict[int, TraceReference] = {get_thread_id(): install()}
        self.untraced_threads: set[int] = set()
        self.has_missed_code = False
        # Another tool's trace function, which it may still need.
        self.tolerated_function: object = None

        set_trace_of_new_threads(None)
        setattr(sys, "settrace", self.settrace)  # noqa: B010
        setattr(threading, "settrace", self.set_trace_of_new_threads)  # noqa: B010
        self.trace_new_threads()

    def trace_new_threads(self) -> None:
        # `threading.settrace` would not tell whether a thread was still traced when it ended.
        thread_class: Any = threading.Thread
        run_thread = thread_class._bootstrap_inner

        def run_traced(thread: threading.Thread) -> None:
            thread_id = get_thread_id()
            if thread_id in self.own_functions:
                # gevent runs its threads within one that is traced already.
                run_thread(thread)
                return
            self.own_functions[thread_id] = self.install()
            try:
                run_thread(thread)
            finally:
                if not self.is_tracing_this_thread():
                    self.has_missed_code = True
                del self.own_functions[thread_id]
                self.untraced_threads.discard(thread_id)

        thread_class._bootstrap_inner = run_traced

    def is_tracing_this_thread(self) -> bool:
        return self.is_own(gettrace())

    def is_own(self, function: object) -> bool:
        reference = self.own_functions.get(get_thread_id())
        return function is not None and reference is not None and function is reference()

    def settrace(self, function: Any) -> None:
        """Stands in for `sys.settrace`, since ours may be back before the scope ends."""
        if self.is_own(function):
            self.untraced_threads.discard(get_thread_id())
        elif get_thread_id() in self.own_functions:
            self.untraced_threads.add(get_thread_id())
            self.has_missed_code = True
        settrace(function)

    def set_trace_of_new_threads(self, function: Any) -> None:
        """Stands in for `threading.settrace`, which even a tracer written in C calls."""
        if function is not None:
            self.has_missed_code = True
        set_trace_of_new_threads(None if function == self.thread_hook else function)

    def restore(self, is_end_of_test: bool) -> bool:
        has_missed_code = self.has_missed_code or self.has_untraced_thread()
        if not self.is_tracing_this_thread():
            has_missed_code = True
            other_function = gettrace()
            # What a fixture or an import installed may be needed later, unlike what a test left.
            is_left_behind = is_end_of_test and other_function is not self.tolerated_function
            if other_function is None or is_left_behind:
                self.own_functions[get_thread_id()] = self.install()
                self.untraced_threads.discard(get_thread_id())
            else:
                self.tolerated_function = other_function
        self.has_missed_code = False
        return has_missed_code

    def has_untraced_thread(self) -> bool:
        """One thread cannot restore the tracing of another, so this lasts until that one ends."""
        references = list(self.own_functions.values())
        return bool(self.untraced_threads) or any(reference() is None for reference in references)
