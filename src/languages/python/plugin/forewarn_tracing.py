"""Starts the best tracer that works in this interpreter, and checks it, when this is imported."""

from __future__ import annotations

import os
import sys
import warnings
from typing import Any

import forewarn_callbacks
import forewarn_coverage_settings
from forewarn_events import ROOT, emit
from forewarn_scopes import Collector, Tracer

# The tracer is tried on this code, under the name of a file that the project does not have.
PROBE_PATH = "forewarn_tracer_probe.py"
PROBE_SOURCE = """\
def probe(is_first):
    if is_first:
        return 3
    return 4
"""


def start_tracer() -> Tracer:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tracer = Tracer(start_collector(report_coverage_settings()))
    forewarn_callbacks.watch(tracer)
    if not credits_every_scope(tracer):
        tracer.lasting_blind_spot = "ran under a tracer that failed its check"
        problem = f"the tracer failed its check in {sys.executable}"
        emit("note", text=f"{problem}, so coverage may be incomplete and every test is affected")
    return tracer


def report_coverage_settings() -> list[str]:
    """Tells forewarn what does not count for coverage, and returns the `concurrency` setting."""
    try:
        settings = forewarn_coverage_settings.read()
    # Whatever is wrong with the project's coverage settings, its tests can still run.
    except Exception as error:  # noqa: BLE001
        emit("note", text=f"the settings of coverage.py were ignored: {error}")
        return []
    emit("settings", exclude=settings.exclude, omit=settings.omit)
    return settings.concurrency


def start_collector(concurrency: list[str]) -> Collector:
    # Each of these modules can be imported only where it is used.
    if hasattr(sys, "monitoring"):
        import forewarn_monitoring

        if forewarn_monitoring.free_ids():
            return forewarn_monitoring.MonitoringCollector()

    import forewarn_trace_functions

    try:
        return forewarn_trace_functions.CoveragePyCollector(concurrency)
    except ImportError:
        # The tracer below sees the same. `forewarn doctor` says that coverage.py would be faster.
        pass
    except Exception as error:  # noqa: BLE001
        emit("note", text=f"coverage.py did not start, so a slower tracer ran: {error}")
    return forewarn_trace_functions.PurePythonCollector()


def credits_every_scope(tracer: Tracer) -> bool:
    """Says whether each of several scopes is credited with just the lines that ran in it."""
    namespace: dict[str, Any] = {}
    exec(compile(PROBE_SOURCE, os.path.join(ROOT, PROBE_PATH), "exec"), namespace)  # noqa: S102
    # The probe must not be reported with the project's code.
    tracer.take_outermost_scope()

    for is_first in (True, True, False):
        scope = tracer.begin_scope()
        returning_line = namespace["probe"](is_first)
        tracer.end_scope(scope, is_part_of_outer=False)
        if scope.blind_spot or scope.own_lines().get(PROBE_PATH) != [2, returning_line]:
            return False
    return True


TRACER = start_tracer()
