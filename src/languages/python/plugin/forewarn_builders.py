"""Tells the building of a lazy value from the rest of the test that happens to trigger it.

Two kinds of call become shared work of their own, so that what they build does not depend on all
that the calling test did. One is a miss of a `functools` cache, whose result follows from its key.
The other is the first call of what may be the getter of a singleton: a function that stores
something, and takes nothing from its caller except one long-lived object such as `self`. Only
Python 3.12 and later can report such calls.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dis import opmap
from types import CodeType, FrameType

import forewarn_work as work
from forewarn_lazy import LAZY_VALUES
from forewarn_paths import project_path
from forewarn_scopes import WatchedCall
from forewarn_tracing import TRACER
from forewarn_usage import UNDER_WAY, current

# Each watched call costs about as much as a test does, so a busy cache is given up on.
MAX_WATCHED_MISSES = 200
STORING_OPCODES = {opmap["STORE_GLOBAL"], opmap["STORE_ATTR"]}
# A function with any of these flags takes further values, or returns before it has finished.
UNFIT_FLAGS = (
    inspect.CO_VARARGS
    | inspect.CO_VARKEYWORDS
    | inspect.CO_GENERATOR
    | inspect.CO_COROUTINE
    | inspect.CO_ASYNC_GENERATOR
)


def may_build_alone(code: CodeType, frame: FrameType) -> bool:
    """Says whether the call can store only what it makes from the project's long-lived state."""
    is_plain_function = code.co_flags & inspect.CO_OPTIMIZED and not code.co_flags & UNFIT_FLAGS
    if not is_plain_function or code.co_name.startswith("test"):
        return False
    if code.co_argcount > 1 or code.co_kwonlyargcount or set(code.co_freevars) - {"__class__"}:
        return False
    # Each instruction is one byte for its kind and one for its argument.
    if STORING_OPCODES.isdisjoint(code.co_code[::2]):
        return False
    return code.co_argcount == 0 or LAZY_VALUES.has(frame.f_locals.get(code.co_varnames[0]))


def on_call(code: CodeType, frame: FrameType) -> WatchedCall:
    outer = current()
    is_for_a_test = isinstance(outer, work.Work) and not outer.serves_all
    may_watch = is_for_a_test and work.get_thread_id() == work.MAIN_THREAD_ID
    cache = LAZY_VALUES.cache_around(code)
    if cache is not None:
        if not may_watch:
            return WatchedCall(on_return=None, wants_next_call=True)
        wants_next_call = cache.watched_misses < MAX_WATCHED_MISSES
        return WatchedCall(begin_builder(LAZY_VALUES.watch_miss(cache)), wants_next_call)
    if may_watch and may_build_alone(code, frame):
        description = f"the first call of `{code.co_name}` in {project_path(code.co_filename)}"
        return WatchedCall(begin_builder(description), wants_next_call=False)
    return WatchedCall(on_return=None, wants_next_call=False)


def begin_builder(description: str) -> Callable[[], None]:
    """Gives the function that ends it."""
    current().uses.add(description)
    builder = work.Work("shared", description)
    builder.ends_with_outer = True
    work.begin(builder)

    def end_builder() -> None:
        if builder in UNDER_WAY:
            work.end(builder)

    return end_builder


def install() -> None:
    TRACER.collector.watch_project_calls(on_call)
