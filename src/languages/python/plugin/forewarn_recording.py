"""The hooks that credit what runs to the test that it runs for. PYTEST_DONT_REWRITE

pytest loads them only in a run that measures coverage. Loading them starts all the watching.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_builders as builders
import forewarn_files as files
import forewarn_fixtures as fixtures
import forewarn_importlib_bootstrap as imports
import forewarn_processes as processes
import forewarn_variables as variables
import forewarn_work as work
import pytest
from forewarn_events import PROCESS_ID, emit, is_forked_child
from forewarn_lazy import LAZY_VALUES
from forewarn_mentions import all_mentionable_work
from forewarn_paths import START_FOLDER, project_path, test_id
from forewarn_places import checkout_path
from forewarn_tracing import TRACER
from forewarn_usage import current

if TYPE_CHECKING:
    from forewarn_scopes import Trace

    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

pytest_plugins = ["forewarn_fixtures"]

AUDITORS = {**files.AUDITORS, **imports.AUDITORS, **processes.AUDITORS}

# These files hold the settings of many tools, and forewarn compares pytest's part of them itself.
SHARED_SETTINGS_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")

get_frame = sys._getframe


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this even for each `id()`, so it returns at once from most events."""
    if event in AUDITORS:
        try:
            caller = get_frame().f_back
            if caller is not None:
                AUDITORS[event](arguments, caller)
        # An exception from here would fail the call that is being announced.
        except Exception:  # noqa: BLE001
            current().miss(f"did something that could not be followed ({event})")


def start_watching() -> None:
    try:
        files.install()
        variables.install()
        imports.install()
        fixtures.install()
        builders.install()
        processes.install()
        work.release_state_for_collections()
    # Some of what is wrapped is private to Python or pytest, and a later version may lack it.
    except AttributeError as error:
        current().miss("could not be watched in this version of Python or pytest")
        emit("note", text=f"what the tests depend on cannot be seen, so all are affected: {error}")
    sys.addaudithook(audit)
    # All that exists now is pytest's or ours, and lives to the end. Sparing the collector these
    # objects makes up for some of those that the watching adds.
    gc.freeze()


start_watching()


def emit_arcs(test: str | None, traces: set[Trace], incomplete: bool = False) -> None:
    """Reports what a test ran, or with None what ran outside the tests."""
    # A forked child holds a copy of its parent's traces, which the parent will report.
    if is_forked_child() or not (traces or test):
        return
    new_traces = []
    for trace in traces:
        if not trace.is_reported:
            trace.is_reported = True
            new_traces.append({"number": trace.number, "path": trace.path, "arcs": [*trace.arcs]})
    emit(
        "arcs",
        id=test,
        process=PROCESS_ID,
        new_traces=new_traces,
        traces=[trace.number for trace in traces],
        incomplete=incomplete,
    )


def report_work_outside_tests() -> None:
    scope = TRACER.take_outermost_scope()
    emit_arcs(None, scope.all_traces())
    work.report_outside(scope)


@atexit.register
def stop_tracer() -> None:
    report_work_outside_tests()
    TRACER.stop()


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
    # With `--import-mode=importlib`, pytest loads modules past the import system.
    for name, path in imports.project_modules():
        work.watch_module(name, path)
    work.settle(current(), needs_fresh_readings=True)
    functions = [item for item in session.items if isinstance(item, pytest.Function)]
    LAZY_VALUES.test_files.update(map(file_of, functions))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> HookWrapper:
    report_work_outside_tests()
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
    work.begin(test)
    yield
    test.uses.update(fixtures.packages_around(item))
    work.end(test)

    traces = test.scope.all_traces()
    for description in test.uses:
        traces.update(fixtures.SET_UP_TRACES.get(description, ()))
    emit_arcs(test.name, traces, incomplete=test.blind_spot is not None)


def pytest_sessionfinish() -> None:
    report_work_outside_tests()
    # pytest is about to collect garbage several times, to find what the tests left unclosed.
    LAZY_VALUES.release_objects()
