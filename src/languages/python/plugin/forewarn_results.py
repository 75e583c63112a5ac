"""The hooks that report each test's start and outcome. PYTEST_DONT_REWRITE"""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest
from forewarn_events import emit
from forewarn_failures import Frame, add_later_failure, failure_of, frames_of
from forewarn_paths import test_id

if TYPE_CHECKING:
    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]


class RunningTest:
    """What is known so far of the test that this process is in."""

    def __init__(self, item: pytest.Item) -> None:
        self.node_id = item.nodeid
        self.id = test_id(item)
        # These are the fields of its `finish` event.
        self.result: dict[str, Any] = {"id": self.id, "outcome": "pass", "seconds": 0.0}
        self.latest_exception_frames: list[Frame] = []

    def add_report(self, report: Any) -> None:
        """Takes in the report on its set-up, its call, its tear-down or one of its subtests."""
        is_subtest = hasattr(report, "context")
        if not is_subtest:
            self.result["seconds"] += report.duration
        if report.outcome == "rerun":
            self.result["flaky"] = True
        elif report.failed and self.result["outcome"] != "fail":
            failure = failure_of(report, self.latest_exception_frames)
            self.result.update(outcome="fail", flaky=False, failure=failure)
        elif report.failed and (is_subtest or report.when == "teardown"):
            add_later_failure(self.result["failure"], failure_of(report, []))
        elif report.skipped and self.result["outcome"] == "pass" and not is_subtest:
            self.result["outcome"] = "skip"
            # An expected failure counts as skipped, but the test has had its chance to run.
            if hasattr(report, "wasxfail"):
                self.result.update(unconditional=True, expected_failure=True)


class SessionState:
    """What the hooks remember between calls."""

    def __init__(self) -> None:
        self.running_test: RunningTest | None = None


STATE = SessionState()


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> HookWrapper:
    outcome = yield
    report = outcome.get_result()
    if report.failed:
        call = getattr(report, "call", None)
        raised = getattr(call, "excinfo", None)
        frames = frames_of(raised.value) if raised else []
        emit("uncollectable", id=test_id(collector), failure=failure_of(report, frames))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> HookWrapper:
    test = RunningTest(item)
    STATE.running_test = test
    emit("start", id=test.id)
    outcome = yield
    STATE.running_test = None
    # An exception here, such as KeyboardInterrupt, means that the test never got an outcome.
    if outcome.excinfo is None:
        emit("finish", **test.result)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> HookWrapper:
    yield
    if STATE.running_test and call.excinfo:
        STATE.running_test.latest_exception_frames = frames_of(call.excinfo.value)
        if is_skipped_in_any_order(item, call):
            STATE.running_test.result["unconditional"] = True


def is_skipped_in_any_order(item: pytest.Item, call: Any) -> bool:
    """Says whether a mark, a decorator or a missing module has skipped the test."""
    error = call.excinfo.value
    if not isinstance(error, pytest.skip.Exception):
        return False
    # pytest sets this on the skips that it raises on a test's behalf.
    is_marked = call.when == "setup" and getattr(error, "_use_item_location", False)
    is_decorated = getattr(getattr(item, "obj", None), "__unittest_skip__", False)
    return bool(is_marked or is_decorated) or str(error).startswith("could not import")


def pytest_runtest_logreport(report: Any) -> None:
    test = STATE.running_test
    if test is not None and test.node_id == report.nodeid:
        test.add_report(report)
