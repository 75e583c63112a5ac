"""The hooks that make pytest follow the plan. PYTEST_DONT_REWRITE"""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_plan
import pytest
from forewarn_events import REQUEST, emit
from forewarn_paths import test_id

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


STATE = SessionState()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> HookWrapper:
    # The other plugins go first, so that the plan has the last word on the order.
    yield
    selection = forewarn_plan.select([test_id(item) for item in items], REQUEST)
    STATE.neighbour_node_ids.update(items[index].nodeid for index in selection.neighbours)
    items[:] = [items[index] for index in selection.required + selection.neighbours]
    emit("plan", ids=[test_id(item) for item in items])


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    is_neighbour = item.nodeid in STATE.neighbour_node_ids
    if is_neighbour and STATE.neighbour_seconds > NEIGHBOUR_BUDGET_SECONDS:
        pytest.skip("enough neighbours have run")


def pytest_runtest_logreport(report: Any) -> None:
    is_subtest = hasattr(report, "context")
    if report.nodeid in STATE.neighbour_node_ids and not is_subtest:
        STATE.neighbour_seconds += report.duration
