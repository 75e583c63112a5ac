"""Names unittest's tests as pytest would, and reports each one's start and outcome."""

from __future__ import annotations

import os
import sys
import time
import traceback
import unittest
from typing import Any

import forewarn_plan
from forewarn_events import REQUEST, emit, valid_text
from forewarn_failures import Failure, add_later_failure, described, frames_of, section
from forewarn_paths import path_from_root, project_path

# Tests may patch these.
clock = time.perf_counter
stat = os.stat


def path_of_module(name: str) -> str:
    filename = getattr(sys.modules.get(name), "__file__", None)
    if filename:
        return path_from_root(filename)
    # The module has failed to load.
    for folder in sys.path:
        stem = os.path.join(os.path.abspath(folder), *name.split("."))
        for candidate in (stem + ".py", os.path.join(stem, "__init__.py")):
            if os.path.isfile(candidate):
                return path_from_root(candidate)
    return name


def class_id_of(test_class: type) -> str:
    return f"{path_of_module(test_class.__module__)}::{test_class.__qualname__.replace('.', '::')}"


def id_of(test: Any) -> str:
    doctest = getattr(test, "_dt_test", None)
    if doctest is not None:
        return valid_text(f"{project_path(doctest.filename or '<none>')}::{doctest.name}")
    if type(test).__name__ == "ModuleSkipped":
        return path_of_module(test._testMethodName)
    return valid_text(f"{class_id_of(type(test))}::{test._testMethodName}")


def is_loading_failure(test: unittest.TestCase) -> bool:
    return type(test).__name__ == "_FailedTest"


class Reporter:
    """Listens to what the tests tell the runner's own result."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.options = REQUEST["plan"]["options"]
        result.failfast = result.failfast or self.options["stops_at_first_failure"]
        self.running_test: unittest.TestCase | None = None
        # These are the fields of the running test's `finish` event.
        self.fields: dict[str, Any] = {}
        self.started = 0.0
        self.log_size_at_start = 0
        # What came of each class or module that did not set up, by its dotted name.
        self.outcomes_of_set_up: dict[str, dict[str, Any]] = {}
        listeners = {
            "addError": self.on_failure,
            "addFailure": self.on_failure,
            "addSubTest": self.on_subtest,
            "addSkip": self.on_skip,
            "addExpectedFailure": self.on_expected_failure,
            "addUnexpectedSuccess": self.on_unexpected_success,
        }
        for name, listener in listeners.items():
            self.listen_to(name, listener)

    def listen_to(self, name: str, listener: Any) -> None:
        method = getattr(self.result, name)

        def tell_both(*arguments: Any) -> None:
            listener(*arguments)
            method(*arguments)

        setattr(self.result, name, tell_both)

    def report_unloadable(self, test: Any) -> None:
        path = path_of_module(test._testMethodName)
        asked_for = [name.partition("::")[0] for name in REQUEST["only"] or ()]
        if REQUEST["only"] is None or forewarn_plan.is_named(path, set(asked_for)):
            trace = str(test._exception).strip()
            failure = described(trace.rpartition("\n")[2], trace, [])
            emit("uncollectable", id=path, failure=failure)

    def begin(self, test: Any) -> None:
        self.running_test = test
        self.fields = {"id": id_of(test), "outcome": "pass"}
        # unittest passes over the tests of a class or a module that did not set up.
        module = type(test).__module__
        for owner in (module, f"{module}.{type(test).__qualname__}"):
            self.fields.update(self.outcomes_of_set_up.get(owner, {}))
        emit("start", id=self.fields["id"])
        self.log_size_at_start = stat(REQUEST["log"]).st_size
        self.started = clock()

    def end(self) -> None:
        if self.running_test is None:
            return
        self.running_test = None
        seconds = clock() - self.started
        if "failure" in self.fields:
            failure = self.fields["failure"] = dict(self.fields["failure"])
            failure["trace"] += section("Captured output", self.printed_text())
        emit("finish", seconds=seconds, **self.fields)

    def printed_text(self) -> str:
        """unittest captures nothing, so this reads back the log, without the runner's own marks."""
        with open(REQUEST["log"], "rb") as log:
            log.seek(self.log_size_at_start)
            return log.read().decode(errors="replace").rstrip("FE")

    def failure_of(self, test: Any, error_info: Any, heading: str = "") -> Failure:
        _kind, error, _traceback = error_info
        frames = frames_of(error)
        if self.options["debugs_failures"]:
            import pdb  # noqa: T100

            traceback.print_exception(*error_info)
            pdb.post_mortem(innermost_of_project(error_info[2]))
        message = "".join(traceback.format_exception_only(type(error), error)).strip()
        return described(
            message, heading + self.result._exc_info_to_string(error_info, test), frames
        )

    def on_failure(self, test: Any, error_info: Any) -> None:
        failure = self.failure_of(test, error_info)
        if self.running_test is None:
            self.on_outcome_outside_tests(test, {"outcome": "fail", "failure": failure})
        else:
            self.fail(failure)

    def on_subtest(self, test: Any, subtest: Any, error_info: Any) -> None:
        if error_info is not None:
            self.fail(self.failure_of(test, error_info, heading=f"{subtest}\n"))

    def on_unexpected_success(self, _test: Any) -> None:
        message = "the test passed, though it is marked as an expected failure"
        self.fail(described(message, message, []))

    def fail(self, failure: Failure) -> None:
        if "failure" in self.fields:
            add_later_failure(self.fields["failure"], failure)
        else:
            self.fields.update(outcome="fail", failure=failure)

    def on_expected_failure(self, _test: Any, _error_info: Any) -> None:
        self.fields.update(outcome="skip", unconditional=True, expected_failure=True)

    def on_skip(self, test: Any, _reason: str) -> None:
        if self.running_test is None:
            self.on_outcome_outside_tests(test, {"outcome": "skip"})
        # A skipped subtest comes as another object.
        elif test is self.running_test and self.fields["outcome"] == "pass":
            method = getattr(test, test._testMethodName, None)
            is_marked = any(getattr(each, "__unittest_skip__", False) for each in (test, method))
            self.fields.update(outcome="skip", unconditional=is_marked)

    def on_outcome_outside_tests(self, holder: Any, fields: dict[str, Any]) -> None:
        """The holder's description reads like `setUpClass (module.Class)`."""
        step, _, owner = str(holder).rstrip(")").partition(" (")
        if step.startswith("setUp"):
            self.outcomes_of_set_up[owner] = fields
        elif fields["outcome"] == "fail" and self.fields:
            # As under pytest, a tear-down fails the test that came last before it.
            emit("finish", id=self.fields["id"], seconds=0.0, **fields)


def innermost_of_project(first: Any) -> Any:
    """Cuts unittest's own assertion methods off the end of a traceback."""
    entry = last_of_project = first
    while entry is not None:
        if "__unittest" not in entry.tb_frame.f_globals:
            last_of_project = entry
        entry = entry.tb_next
    last_of_project.tb_next = None
    return first
