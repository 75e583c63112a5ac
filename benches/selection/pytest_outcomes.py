"""A pytest plugin that writes what was collected, and what failed, to the file in $OUTCOMES."""

import json
import os
from pathlib import Path

import pytest

tests: list[str] = []
failed: list[str] = []
unloadable: list[str] = []


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        unloadable.append(report.nodeid.removeprefix("."))


def pytest_collection_finish(session: pytest.Session) -> None:
    tests.extend(item.nodeid for item in session.items)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed:
        failed.append(report.nodeid)


def pytest_sessionfinish() -> None:
    outcomes = {"tests": tests, "failed": failed, "unloadable": unloadable}
    Path(os.environ["OUTCOMES"]).write_text(json.dumps(outcomes))
