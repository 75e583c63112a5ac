"""A suite of unittest's that follows the plan, and credits what runs to the test that it is for."""

from __future__ import annotations

import contextlib
import sys
import unittest
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import forewarn_plan
import forewarn_survey
from forewarn_events import REQUEST, emit
from forewarn_unittest_results import Reporter, class_id_of, id_of, is_loading_failure

if REQUEST["coverage"]:
    import forewarn_watching as watching
    import forewarn_work as work
    from forewarn_lazy import LAZY_VALUES
    from forewarn_mentions import all_mentionable_work

    watching.start()

if TYPE_CHECKING:
    from forewarn_scopes import Trace

# unittest calls some methods of a suite between any two tests, which its types do not list.
BaseSuite: Any = unittest.TestSuite


def flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.BaseTestSuite):
            yield from flattened(member)
        else:
            yield member


def ties_among(tests: list[unittest.TestCase]) -> forewarn_plan.Ties:
    """A class is set up again whenever another has come between, and so is a module."""
    users: dict[object, list[int]] = {}
    for index, test in enumerate(tests):
        module = sys.modules.get(type(test).__module__)
        has_set_up = hasattr(module, "setUpModule") or hasattr(module, "tearDownModule")
        users.setdefault(module if has_set_up else type(test), []).append(index)
    return forewarn_plan.Ties([], list(users.values()))


def django_stage_of(test: unittest.TestCase) -> int:
    """Django runs the tests that roll their changes back before those that empty the database."""
    django_tests = sys.modules.get("django.test")
    if django_tests is None or isinstance(test, django_tests.TestCase):
        return 0
    return 1 if isinstance(test, django_tests.SimpleTestCase) else 2


def in_planned_order(tests: list[unittest.TestCase]) -> list[unittest.TestCase]:
    """Also tells forewarn which tests are about to run."""
    ids = [id_of(test) for test in tests]
    plan = REQUEST["plan"]
    ties = ties_among(tests)
    requested = forewarn_plan.requested_tests(ids, ties, REQUEST["only"])
    chosen = forewarn_plan.chosen_tests(ids, ties, plan).intersection(requested)
    running = sorted(chosen)
    if not plan["keeps_order"]:
        order = forewarn_plan.planned_order(ids, ties, plan)
        running = [index for index in order if index in chosen]
        running.sort(key=lambda index: django_stage_of(tests[index]))
    if REQUEST["neighbours"]:
        running += forewarn_plan.nearest(requested, len(tests))
        running.sort(key=lambda index: django_stage_of(tests[index]))
    own_order = [ids[index] for index in requested]
    emit("plan", ids=[ids[index] for index in running], own_order=own_order)
    return [tests[index] for index in running]


class PlannedSuite(BaseSuite):  # type: ignore[misc]
    is_running = False

    def __init__(self, found: unittest.TestSuite, result: Any) -> None:
        forewarn_survey.take()
        tests = list(flattened(found))
        self.unloadable = [test for test in tests if is_loading_failure(test)]
        planned = in_planned_order([test for test in tests if not is_loading_failure(test)])
        super().__init__(planned)
        self.result = result
        self.reporter = Reporter(result)
        self.test_work: work.Work | None = None
        # What the set-up of each class and module ran, by its description.
        self.set_up_traces: dict[str, set[Trace]] = {}
        if REQUEST["coverage"]:
            watching.finish_loading()
            LAZY_VALUES.test_files.update(id_of(test).partition("::")[0] for test in planned)

    def run_with(self, run: Callable[..., object]) -> None:
        for test in self.unloadable:
            self.reporter.report_unloadable(test)
        run(self, self.result)

    @contextlib.contextmanager
    def as_shared_work(self, description: str) -> Iterator[None]:
        if not REQUEST["coverage"]:
            yield
            return
        shared = work.Work("shared", description)
        shared.may_use_children = True
        work.begin(shared)
        try:
            yield
        finally:
            work.end(shared)
            self.set_up_traces.setdefault(description, shared.scope.all_traces())

    def _tearDownPreviousClass(self, test: Any, result: Any) -> None:
        """This comes first after each test, also after the last."""
        self.end_test()
        previous_class = getattr(result, "_previousTestClass", None)
        if previous_class not in (None, type(test)):
            with self.as_shared_work(set_up_of(previous_class)):
                super()._tearDownPreviousClass(test, result)

    def _handleModuleTearDown(self, result: Any) -> None:
        previous_module = self._get_previous_module(result)
        if previous_module is not None:
            with self.as_shared_work(f"the set-up of {previous_module}"):
                super()._handleModuleTearDown(result)

    def _handleModuleFixture(self, test: Any, result: Any) -> None:
        if type(test).__module__ != self._get_previous_module(result):
            with self.as_shared_work(f"the set-up of {type(test).__module__}"):
                super()._handleModuleFixture(test, result)

    def _handleClassSetUp(self, test: Any, result: Any) -> None:
        """This comes last before each test. Django prepares its database after it."""
        if type(test) is not getattr(result, "_previousTestClass", None):
            with self.as_shared_work(set_up_of(type(test))):
                super()._handleClassSetUp(test, result)
        self.begin_test(test)

    def begin_test(self, test: unittest.TestCase) -> None:
        self.reporter.begin(test)
        if not REQUEST["coverage"]:
            return
        watching.report_work_outside_tests()
        self.test_work = work.Work("test", id_of(test))
        self.test_work.uses.add(set_up_of(type(test)))
        self.test_work.uses.add(f"the set-up of {type(test).__module__}")
        if hasattr(test, "_dt_test"):
            # A doctest is made of its file's text.
            self.test_work.opened.add(id_of(test).partition("::")[0])
            self.test_work.uses.update(all_mentionable_work())
        watching.begin_test(self.test_work)

    def end_test(self) -> None:
        if self.test_work is not None:
            watching.end_test(self.test_work, self.set_up_traces)
            self.test_work = None
        self.reporter.end()


def set_up_of(test_class: Any) -> str:
    return f"the set-up of {class_id_of(test_class)}"
