"""Begins and ends the pieces of work, and settles at each such boundary what belongs to whom."""

from __future__ import annotations

import functools
import gc
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

import forewarn_callers as callers
import forewarn_libraries as libraries
import forewarn_variables as variables
from forewarn_events import is_forked_child
from forewarn_lazy import LAZY_VALUES
from forewarn_mentions import shared_work_mentioned_in
from forewarn_paths import project_path
from forewarn_processes import CHILDREN
from forewarn_scopes import Scope
from forewarn_tracing import TRACER
from forewarn_usage import UNDER_WAY, Usage

current_frames = sys._current_frames
get_thread_id = threading.get_ident
MAIN_THREAD_ID = get_thread_id()

# Imports begin and end in any thread.
LOCK = threading.RLock()
# The description of the shared work of each thread that was left running the project's code.
BACKGROUND_THREADS: dict[int, str] = {}


class Work(Usage):
    """A piece of work that has a beginning and an end."""

    def __init__(self, kind: str, name: str, serves_all: bool = False) -> None:
        super().__init__(kind, name)
        # It counts for every test, so that nobody needs to be told of what it leaves behind.
        self.serves_all = serves_all
        # It may hand a job to a child process that was started before it.
        self.may_use_children = kind == "test"
        # The descriptions of the lazy values and the threads that it leaves behind.
        self.leaves_behind: set[str] = set()
        # It is ended with the work around it, since nothing reports a call that raises.
        self.ends_with_outer = False
        self.scope = Scope()

    def lines_for_others(self) -> dict[str, list[int]]:
        lines = self.scope.own_lines()
        if self.kind == "import":
            lines.pop(self.name, None)
        return lines


def begin(work: Work) -> Work:
    if is_forked_child():
        return work
    with LOCK:
        outer = UNDER_WAY[-1]
        work.scope = TRACER.begin_scope()
        # Between two tests nothing is filled, and a test that is wrongly credited only runs more.
        settle(outer, needs_fresh_readings=work.kind != "test" and not work.serves_all)
        UNDER_WAY.append(work)
        if work.kind == "test":
            work.uses.update(BACKGROUND_THREADS.values())
            CHILDREN.check(work, may_use_children=True)
    return work


def end(work: Work) -> None:
    if is_forked_child():
        return
    with LOCK:
        for inner in reversed(UNDER_WAY[UNDER_WAY.index(work) + 1 :]):
            if isinstance(inner, Work) and inner.ends_with_outer:
                end(inner)
        TRACER.end_scope(work.scope, is_part_of_outer=work.kind != "test")
        outer = UNDER_WAY[UNDER_WAY.index(work) - 1]
        returns_to_own_work = isinstance(outer, Work) and not outer.serves_all
        settle(work, needs_fresh_readings=returns_to_own_work)
        UNDER_WAY.remove(work)
        if work.scope.blind_spot:
            work.miss(work.scope.blind_spot)
        if not work.serves_all:
            work.uses.update(shared_work_mentioned_in(work.scope.own_traces))
            note_background_threads(work)
        if work.kind == "test":
            work.uses.update(libraries.USED_BY_ALL)
            look_at_state(LAZY_VALUES.renew_if_grown)
        for description in work.leaves_behind:
            work.report_as("shared", description, work.lines_for_others())
        # The lines of a test are reported with its arcs.
        if work.kind != "test":
            work.lines = work.scope.own_lines()
        work.report()
        if work.kind == "test" and work.written:
            # A later test may read what this one wrote.
            work.lines = work.scope.own_lines()


def settle(usage: Usage, needs_fresh_readings: bool) -> None:
    """Credits `usage` with the processes and the lazy values since the last boundary."""
    if isinstance(usage, Work):
        CHILDREN.check(usage, usage.may_use_children)
    else:
        CHILDREN.skip()
    left_set = variables.take_variables_left_set()
    if isinstance(usage, Work) and not usage.serves_all:
        usage.leaves_behind.update(map(variables.share_setting_of, left_set))
        built = look_at_state(LAZY_VALUES.take_built_values, usage.scope.own_traces)
        usage.leaves_behind.update(built or ())
    elif needs_fresh_readings:
        look_at_state(LAZY_VALUES.skip_fills)


def look_at_state(look: Callable[..., Any], *arguments: object) -> Any:
    """The project's objects can be anything, and the tests must run whatever they are."""
    try:
        with LOCK:
            return look(*arguments)
    except Exception as error:  # noqa: BLE001
        UNDER_WAY[0].miss(f"had state that could not be watched ({type(error).__name__})")
        return None


def watch_module(name: str, path: str) -> None:
    if not is_forked_child():
        look_at_state(LAZY_VALUES.add_module, name, path)


def release_state_for_collections() -> None:
    """Watching an object keeps it alive, which a test of weak references would notice."""
    collect = gc.collect

    @functools.wraps(collect)
    def collect_unwatched(*arguments: Any, **keywords: Any) -> int:
        caller = sys._getframe().f_back
        is_for_tests = caller is not None and callers.asker_of(caller) and not is_forked_child()
        if not is_for_tests or not look_at_state(LAZY_VALUES.could_delay_a_death):
            return collect(*arguments, **keywords)
        with LOCK:
            settle(UNDER_WAY[-1], needs_fresh_readings=False)
            LAZY_VALUES.release_objects()
        try:
            return collect(*arguments, **keywords)
        finally:
            look_at_state(LAZY_VALUES.renew)

    gc.collect = collect_unwatched


def note_background_threads(work: Work) -> None:
    """Work that leaves a thread in the project's code counts for all tests while it stays there."""
    busy_threads = {}
    for thread_id, frame in current_frames().items():
        is_background = thread_id not in (get_thread_id(), MAIN_THREAD_ID)
        lines = project_lines_on_stack(frame) if is_background else {}
        if not lines:
            continue
        description = BACKGROUND_THREADS.get(thread_id)
        if description is None:
            description = f"a thread left running by {work.name}"
            work.leaves_behind.add(description)
        busy_threads[thread_id] = description
        Usage("shared").report_as("shared", description, lines)
    BACKGROUND_THREADS.clear()
    BACKGROUND_THREADS.update(busy_threads)


def project_lines_on_stack(innermost: FrameType) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    frame: FrameType | None = innermost
    while frame is not None:
        path = project_path(frame.f_code.co_filename)
        if path and frame.f_lineno:
            lines.setdefault(path, []).append(frame.f_lineno)
        frame = frame.f_back
    return lines


def report_outside(scope: Scope) -> None:
    """Reports what was used outside all pieces of work since the last call."""
    outside = UNDER_WAY[0]
    UNDER_WAY[0] = Usage("outside")
    outside.lines = scope.own_lines()
    if scope.blind_spot:
        outside.miss(scope.blind_spot)
    outside.uses.update(shared_work_mentioned_in(scope.own_traces))
    outside.report()
