"""The hooks that credit what runs to the test that it runs for. PYTEST_DONT_REWRITE

pytest loads them only in a run that measures coverage.
"""

from __future__ import annotations

import atexit
import resource
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest
from forewarn_events import emit, is_forked_child
from forewarn_paths import test_id
from forewarn_scopes import merge
from forewarn_tracing import TRACER

if TYPE_CHECKING:
    from forewarn_scopes import Arcs

    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

# Tests may patch this function, and the plugin reports while they do.
getrusage = resource.getrusage

# What the set-up of each fixture that outlives a test ran, by the fixture's name.
SHARED_FIXTURE_ARCS: dict[str, Arcs] = {}


def emit_arcs(test: str | None, arcs: Arcs, incomplete: bool = False) -> None:
    """Reports what a test ran, or with None what ran outside the tests."""
    # A forked child holds a copy of its parent's arcs, which the parent will report.
    if (arcs or test) and not is_forked_child():
        files = {path: list(file_arcs) for path, file_arcs in arcs.items()}
        emit("arcs", id=test, files=files, incomplete=incomplete)


def report_work_outside_tests() -> None:
    emit_arcs(None, TRACER.take_outermost_scope().all_arcs())


@atexit.register
def stop_tracer() -> None:
    report_work_outside_tests()
    TRACER.stop()


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> HookWrapper:
    """Keeps what a shared fixture runs, since that counts for every test that uses the fixture."""
    if fixturedef.scope == "function":
        yield
        return
    scope = TRACER.begin_scope()
    yield
    TRACER.end_scope(scope)
    SHARED_FIXTURE_ARCS[fixturedef.argname] = scope.all_arcs()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> HookWrapper:
    report_work_outside_tests()
    child_usage_at_start = getrusage(resource.RUSAGE_CHILDREN)
    scope = TRACER.begin_scope()
    yield
    TRACER.end_scope(scope, is_part_of_outer=False)

    arcs = scope.all_arcs()
    for fixture in getattr(item, "fixturenames", []):
        merge(arcs, SHARED_FIXTURE_ARCS.get(fixture, {}))
    has_run_a_process = getrusage(resource.RUSAGE_CHILDREN) != child_usage_at_start
    emit_arcs(test_id(item), arcs, incomplete=has_run_a_process or scope.blind_spot is not None)


def pytest_sessionfinish() -> None:
    report_work_outside_tests()
