"""The hooks that write down pytest's own account of the run. PYTEST_DONT_REWRITE

forewarn holds it against the events. A run with no such account did not come to its end.
"""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest
from forewarn_events import REQUEST, is_forked_child, valid_text
from forewarn_failures import failure_of
from forewarn_paths import path_from_root

if TYPE_CHECKING:
    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

# In such a run pytest-cov stays on, so that it can fail the run for too little coverage.
APPLIES_THRESHOLD = "FOREWARN_APPLY_THRESHOLD" in os.environ


class SessionState:
    """What the hooks remember between calls."""

    def __init__(self) -> None:
        # pytest-cov is off, though the project has it fail a run for too little coverage.
        self.has_unchecked_threshold = False


STATE = SessionState()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> HookWrapper:
    options = early_config.known_args_namespace
    if getattr(options, "cov_source", None) and not options.no_cov:
        if APPLIES_THRESHOLD:
            # This one empty name stands for no report, so nothing is written into the project.
            options.cov_report = {"": None}
        else:
            STATE.has_unchecked_threshold = coverage_threshold(options) > 0
            # With no source, pytest-cov never starts, and so does not replace our tracer.
            options.cov_source = []
    yield


def coverage_threshold(options: Any) -> float:
    if options.cov_fail_under is not None:
        return float(options.cov_fail_under)
    # pytest-cov needs this package, which other projects may lack.
    import coverage

    threshold: Any = coverage.Coverage(config_file=options.cov_config).get_option(
        "report:fail_under"
    )
    return float(threshold)


def pytest_unconfigure(config: pytest.Config) -> None:
    # Each worker of xdist passes its reports on to the process that started it.
    if hasattr(config, "workerinput") or is_forked_child():
        return
    summary = {
        "failures": reported_failures(config),
        "has_unchecked_threshold": STATE.has_unchecked_threshold,
    }
    with open(REQUEST["summary"], "w", encoding="utf-8") as summary_file:
        json.dump(summary, summary_file)


def reported_failures(config: pytest.Config) -> list[dict[str, Any]]:
    """Lists the tests and files that pytest's closing summary counts as failed, each once."""
    reports_by_kind = getattr(config.pluginmanager.getplugin("terminalreporter"), "stats", {})
    failures: dict[str, dict[str, Any]] = {}
    for reports in reports_by_kind.values():
        for report in reports:
            if getattr(report, "outcome", None) == "failed" and report.nodeid not in failures:
                test = id_of(report.nodeid, config)
                failures[report.nodeid] = {"id": test, "failure": failure_of(report, [])}
    return list(failures.values())


def id_of(node_id: str, config: pytest.Config) -> str:
    path, separator, name = node_id.partition("::")
    # Before pytest 6.1, the configuration has only `rootdir`.
    root = str(getattr(config, "rootpath", None) or config.rootdir)  # type: ignore[attr-defined]
    path = path_from_root(os.path.join(root, path))
    return valid_text(node_id if path.startswith("..") else path + separator + name)
