"""The hooks that credit what runs to the test that it runs for. PYTEST_DONT_REWRITE

pytest loads them only in a run that measures coverage. Loading them starts all the watching.
"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_fixtures as fixtures
import forewarn_watching as watching
import forewarn_work as work
import pytest
from forewarn_lazy import LAZY_VALUES
from forewarn_mentions import all_mentionable_work
from forewarn_paths import START_FOLDER, project_path, test_id
from forewarn_places import checkout_path
from forewarn_usage import current

if TYPE_CHECKING:
    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

pytest_plugins = ["forewarn_fixtures"]

# These files hold the settings of many tools, and forewarn compares pytest's part of them itself.
SHARED_SETTINGS_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")

watching.start(fixtures.install)


def file_of(node: Any) -> str:
    # Before pytest 7, a node has only `fspath`.
    return project_path(str(getattr(node, "path", None) or node.fspath))


def collection_of(path: str) -> str:
    """Describes the shared work of finding the tests in a file that is not a module."""
    return f"the collection of {path}"


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> HookWrapper:
    """What it takes to find and parametrize a module's tests goes with the module's import."""
    file = collector.getparent(pytest.File)  # type: ignore[type-abstract]
    # Before pytest 8, a package is a kind of file.
    path = "" if file is None or isinstance(file, pytest.Package) else file_of(file)
    if not path:
        yield
        return
    if path.endswith(".py"):
        collection = work.begin(work.Work("import", path))
    else:
        collection = work.begin(work.Work("shared", collection_of(path)))
    yield
    work.end(collection)


def pytest_configure(config: pytest.Config) -> None:
    """pytest read these files before the watching began, and they may have any name."""
    arguments = config.invocation_params.args
    names = [argument[1:] for argument in map(str, arguments) if argument.startswith("@")]
    settings_file = config.getoption("inifilename")
    if settings_file and not str(settings_file).endswith(SHARED_SETTINGS_FILES):
        names.append(str(settings_file))
    for name in names:
        real_path = os.path.realpath(os.path.join(START_FOLDER, name))
        current().opened.add(checkout_path(real_path) or real_path)


def pytest_collection_finish(session: pytest.Session) -> None:
    watching.finish_loading()
    functions = [item for item in session.items if isinstance(item, pytest.Function)]
    LAZY_VALUES.test_files.update(map(file_of, functions))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> HookWrapper:
    watching.report_work_outside_tests()
    test = work.Work("test", test_id(item))
    path = file_of(item)
    if not path:
        test.miss("lies outside the repository")
    elif not isinstance(item, pytest.Function):
        # A doctest is made of its file's text, and so is any test that a plugin finds there.
        test.opened.add(path)
        test.uses.update(all_mentionable_work())
        if not path.endswith(".py"):
            test.uses.add(collection_of(path))
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    test.uses.update(LAZY_VALUES.held_by(parameters.values()))
    watching.begin_test(test)
    yield
    test.uses.update(fixtures.packages_around(item))
    watching.end_test(test, fixtures.SET_UP_TRACES)


def pytest_sessionfinish() -> None:
    watching.report_work_outside_tests()
    # pytest is about to collect garbage several times, to find what the tests left unclosed.
    LAZY_VALUES.release_objects()
