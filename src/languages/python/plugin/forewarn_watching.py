"""Watches what the tests run and use, and reports it. This serves any runner."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import forewarn_builders as builders
import forewarn_child_lines as child_lines
import forewarn_files as files
import forewarn_importlib_bootstrap as imports
import forewarn_processes as processes
import forewarn_survey as survey
import forewarn_variables as variables
import forewarn_work as work
from forewarn_events import PROCESS_ID, REQUEST, ROOT, emit, encode_json, is_forked_child
from forewarn_tracing import TRACER
from forewarn_usage import current

if TYPE_CHECKING:
    from forewarn_scopes import Trace

AUDITORS = {**files.AUDITORS, **imports.AUDITORS, **processes.AUDITORS}

get_frame = sys._getframe
set_variable = os.environ.__setitem__


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this even for each `id()`, so it returns at once from most events."""
    if event in AUDITORS:
        try:
            caller = get_frame().f_back
            if caller is not None:
                AUDITORS[event](arguments, caller)
        # An exception from here would fail the call that is being announced.
        except Exception:  # noqa: BLE001
            current().miss(f"did something that could not be followed ({event})")


def start(install_in_runner: Callable[[], None] = lambda: None) -> None:
    child_lines.prepare_children()
    try:
        files.install()
        variables.install()
        imports.install()
        install_in_runner()
        builders.install()
        processes.install()
        work.release_state_for_collections()
    # Some of what is wrapped is private to Python or pytest, and a later version may lack it.
    except AttributeError as error:
        current().miss("could not be watched in this version of Python or pytest")
        emit("note", text=f"what the tests depend on cannot be seen, so all are affected: {error}")
    note_work_of_server()
    sys.addaudithook(audit)
    # All that exists now is pytest's or ours, and lives to the end. Sparing the collector these
    # objects makes up for some of those that the watching adds.
    gc.freeze()


def note_work_of_server() -> None:
    """What a library depended on as the server imported it counts for every test."""
    if survey.SERVER is not None:
        current().variables.update(survey.SERVER.read_variables)
        for name in survey.SERVER.packages:
            imports.note_places_searched(name, sys.path, is_missing=False)


def emit_arcs(test: str | None, traces: set[Trace], incomplete: bool = False) -> None:
    """Reports what a test ran, or with None what ran outside the tests."""
    # A forked child holds a copy of its parent's traces, which the parent will report.
    if is_forked_child() or not (traces or test):
        return
    new_traces = []
    for trace in traces:
        if not trace.is_reported:
            trace.is_reported = True
            new_traces.append({"number": trace.number, "path": trace.path, "arcs": [*trace.arcs]})
    emit(
        "arcs",
        id=test,
        process=PROCESS_ID,
        new_traces=new_traces,
        traces=[trace.number for trace in traces],
        incomplete=incomplete,
    )


def report_work_outside_tests() -> None:
    scope = TRACER.take_outermost_scope()
    emit_arcs(None, scope.all_traces())
    work.report_outside(scope)


@atexit.register
def stop_tracer() -> None:
    report_work_outside_tests()
    TRACER.stop()


def finish_loading() -> None:
    """Is called once the runner has found its tests."""
    # With `--import-mode=importlib`, pytest loads modules past the import system.
    for name, path in imports.project_modules():
        work.watch_module(name, path)
    work.settle(current(), needs_fresh_readings=True)


def begin_test(test: work.Work) -> None:
    orders = [REQUEST["events"], ROOT, encode_json(test.name)]
    set_variable(child_lines.ORDERS_VARIABLE, "\n".join(orders))
    work.begin(test)


def end_test(test: work.Work, set_up_traces: Mapping[str, Iterable[Trace]]) -> None:
    """`set_up_traces` holds what each piece of shared work ran, by its description."""
    work.end(test)
    traces = test.scope.all_traces()
    for description in test.uses:
        traces.update(set_up_traces.get(description, ()))
    emit_arcs(test.name, traces, incomplete=test.blind_spot is not None)
