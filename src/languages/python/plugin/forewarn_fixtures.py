"""Makes shared work of each fixture that outlives a test. PYTEST_DONT_REWRITE

pytest turns `setUpClass`, `setup_module` and their like into such fixtures too.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_work as work
import pytest
from _pytest.fixtures import FixtureDef, FixtureRequest
from forewarn_lazy import LAZY_VALUES
from forewarn_usage import current

if TYPE_CHECKING:
    from forewarn_scopes import Trace

    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

# The description of each shared fixture that is set up at present.
DESCRIPTIONS: dict[Any, str] = {}
# The description of the set-up of each package of tests.
PACKAGES: dict[Any, str] = {}
# What the latest set-up of each shared fixture ran, by its description.
SET_UP_TRACES: dict[str, set[Trace]] = {}


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> HookWrapper:
    if fixturedef.scope == "function":
        yield
        return
    # One fixture may do different things for each class or module that it is set up for.
    place = f" in {request.node.nodeid}" if request.node.nodeid else ""
    description = DESCRIPTIONS[fixturedef] = f"the fixture `{fixturedef.argname}`{place}"
    current().uses.add(description)
    set_up = work.Work("shared", description)
    set_up.may_use_children = True
    work.begin(set_up)
    outcome = yield
    work.end(set_up)
    SET_UP_TRACES[description] = set_up.scope.all_traces()
    if outcome.excinfo is None:
        work.look_at_state(LAZY_VALUES.add_fixture, description, outcome.get_result())


def watch_requests() -> None:
    """Every route to a fixture leads through this method, and no hook tells of a cached one."""
    request_type: Any = FixtureRequest
    find_fixture = request_type._get_active_fixturedef

    def find_watched_fixture(request: Any, argname: str) -> Any:
        __tracebackhide__ = True
        try:
            fixturedef = find_fixture(request, argname)
        except BaseException:
            # A fixture that failed or skipped does the same to all who ask for it later.
            for failed, description in DESCRIPTIONS.items():
                if failed.argname == argname:
                    current().uses.add(description)
            raise
        if isinstance(fixturedef, FixtureDef) and fixturedef in DESCRIPTIONS:
            current().uses.add(DESCRIPTIONS[fixturedef])
        return fixturedef

    request_type._get_active_fixturedef = find_watched_fixture


def watch_tear_downs() -> None:
    """A tear-down runs during whichever test comes last, which need not have used the fixture."""
    definition_type: Any = FixtureDef
    finish = definition_type.finish

    def finish_watched(fixturedef: Any, request: Any) -> None:
        __tracebackhide__ = True
        description = DESCRIPTIONS.pop(fixturedef, None)
        if description is None:
            finish(fixturedef, request)
            return
        tear_down = work.begin(work.Work("shared", description))
        LAZY_VALUES.remove_fixture(description)
        try:
            finish(fixturedef, request)
        finally:
            work.end(tear_down)

    definition_type.finish = finish_watched


def watch_packages() -> None:
    """The `setup_module` and `teardown_module` of a package's `__init__.py` are not fixtures."""
    package_type: Any = pytest.Package
    set_up_package = package_type.setup

    def set_up_watched(package: Any) -> None:
        __tracebackhide__ = True
        description = PACKAGES[package] = f"the set-up of the package {package.nodeid}"
        tear_downs: list[work.Work] = []
        # Finalizers run from the last to the first, so these two enclose the package's own.
        package.addfinalizer(lambda: work.end(tear_downs.pop()))
        set_up = work.begin(work.Work("shared", description))
        try:
            set_up_package(package)
        finally:
            work.end(set_up)
            tear_down = work.Work("shared", description)
            package.addfinalizer(lambda: tear_downs.append(work.begin(tear_down)))

    package_type.setup = set_up_watched


def packages_around(item: pytest.Item) -> list[str]:
    """Describes the set-up of each package that holds the test."""
    return [PACKAGES[node] for node in item.listchain() if node in PACKAGES]


def install() -> None:
    watch_requests()
    watch_tear_downs()
    watch_packages()
