"""The hooks that make pytest follow the plan. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_plan
import pytest
from forewarn_declared_order import within_declared_order
from forewarn_events import REQUEST, emit
from forewarn_paths import test_id
from forewarn_ties import find_ties

if TYPE_CHECKING:
    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

# Once the neighbours of the requested tests have taken this long, the rest of them are skipped.
NEIGHBOUR_BUDGET_SECONDS = 1.5


class SessionState:
    """What the hooks remember between calls."""

    def __init__(self) -> None:
        self.neighbour_node_ids: set[str] = set()
        self.neighbour_seconds = 0.0
        self.unloaded_files = set(REQUEST["unloaded_files"])
        self.has_passed_over_a_file = False


STATE = SessionState()


def pytest_configure(config: pytest.Config) -> None:
    # With such a plugin, a test may need one of another file, which then has to be loaded.
    plugins = [name for name, _plugin in config.pluginmanager.list_name_plugin()]
    libraries = [
        name for name in plugins if not name.startswith("forewarn_") and os.sep not in name
    ]
    if any(word in name for name in libraries for word in ("order", "depend")):
        STATE.unloaded_files.clear()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> HookWrapper:
    if isinstance(collector, pytest.Module) and test_id(collector) in STATE.unloaded_files:
        STATE.has_passed_over_a_file = True
        vars(collector)["collect"] = list
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> HookWrapper:
    # Every plugin has chosen and sorted the tests by now, just as it would without forewarn.
    items = list(session.items)
    tests = [test_id(item) for item in items]
    plan = REQUEST["plan"]
    ties = find_ties(items)
    requested = forewarn_plan.requested_tests(tests, ties, REQUEST["only"])
    chosen = forewarn_plan.chosen_tests(tests, ties, plan).intersection(requested)

    running = sorted(chosen)
    if not plan["keeps_order"]:
        order = forewarn_plan.planned_order(tests, ties, plan)
        if [index for index in order if index in chosen] != running:
            running = [index for index in within_declared_order(session, order) if index in chosen]
    if REQUEST["neighbours"]:
        neighbours = forewarn_plan.nearest(requested, len(tests))
        STATE.neighbour_node_ids.update(items[index].nodeid for index in neighbours)
        running += neighbours

    session.items[:] = [items[index] for index in running]
    own_order = None if STATE.has_passed_over_a_file else [tests[index] for index in requested]
    emit("plan", ids=[tests[index] for index in running], own_order=own_order)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    is_neighbour = item.nodeid in STATE.neighbour_node_ids
    if is_neighbour and STATE.neighbour_seconds > NEIGHBOUR_BUDGET_SECONDS:
        pytest.skip("enough neighbours have run")


def pytest_runtest_logreport(report: Any) -> None:
    is_subtest = hasattr(report, "context")
    if report.nodeid in STATE.neighbour_node_ids and not is_subtest:
        STATE.neighbour_seconds += report.duration
