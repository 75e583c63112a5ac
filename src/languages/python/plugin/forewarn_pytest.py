"""The pytest plugin, which reports each test to forewarn. PYTEST_DONT_REWRITE

It runs in the project's interpreter, so it keeps to Python 3.8, and never warns or prints. Tracing
starts when pytest imports this module, which is before it loads any of the project's code.

Each event is a line of JSON:

    settings       what the project's coverage settings exclude and omit
    uncollectable  a file or class that pytest could not load
    plan           the tests that will run, in order
    start, finish  a test, and then its outcome
    arcs           what one test ran or, with no id, what ran outside the tests
    note           something to tell the user
"""

from __future__ import annotations

import atexit
import faulthandler
import functools
import json
import os
import resource
import signal
import traceback
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, TypedDict

import forewarn_imports
import forewarn_plan
import forewarn_tracing
import pytest

if TYPE_CHECKING:
    from forewarn_tracing import Arcs

    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

MAX_TRACE_CHARACTERS = 32_000
MAX_FRAMES = 100
# Once the neighbours of the requested tests have taken this long, the rest of them are skipped.
NEIGHBOUR_BUDGET_SECONDS = 1.5
# In these hooks pytest only reports, so they run untraced.
REPORTING_HOOKS = {
    "pytest_runtest_makereport",
    "pytest_runtest_logreport",
    "pytest_runtest_logstart",
    "pytest_runtest_logfinish",
    "pytest_terminal_summary",
}

with open(os.environ["FOREWARN_PLAN"], encoding="utf-8") as request_file:
    REQUEST: forewarn_plan.Request = json.load(request_file)
ROOT = REQUEST["root"]
EVENTS_FILE = os.open(REQUEST["events"], os.O_WRONLY | os.O_APPEND)
PROCESS_ID = os.getpid()

# Tests may patch these functions, and the plugin reports while they do.
encode_json = json.JSONEncoder().encode
write = os.write
getrusage = resource.getrusage


class Frame(TypedDict):
    """A place in the project's code through which an exception passed."""

    path: str
    line: int


class Failure(TypedDict):
    message: str
    trace: str
    frames: list[Frame]


class RunningTest:
    """What is known so far of the test that this process is in."""

    def __init__(self, item: pytest.Item) -> None:
        self.node_id = item.nodeid
        self.id = test_id(item)
        # These are the fields of its `finish` event.
        self.result: dict[str, Any] = {"id": self.id, "outcome": "pass", "seconds": 0.0}
        self.latest_exception_frames: list[Frame] = []
        self.arcs: Arcs = {}
        self.child_usage_at_start = getrusage(resource.RUSAGE_CHILDREN)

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
        elif report.skipped and self.result["outcome"] == "pass" and not is_subtest:
            self.result["outcome"] = "skip"

    def has_run_a_process(self) -> bool:
        return getrusage(resource.RUSAGE_CHILDREN) != self.child_usage_at_start


class SessionState:
    """What the hooks remember between calls."""

    def __init__(self) -> None:
        self.running_test: RunningTest | None = None
        # What the set-up of each fixture that outlives a test ran, by the fixture's name.
        self.shared_fixture_arcs: dict[str, Arcs] = {}
        self.neighbour_node_ids: set[str] = set()
        self.neighbour_seconds = 0.0


def emit(event: str, **fields: Any) -> None:
    # One write to a file in append mode is never mixed with another xdist worker's.
    write(EVENTS_FILE, encode_json({"event": event, **fields}).encode() + b"\n")


def emit_arcs(test: str | None, arcs: Arcs, incomplete: bool = False) -> None:
    """Reports what a test ran, or with None what ran outside the tests."""
    if not REQUEST["coverage"] or not (arcs or test):
        return
    # A forked child holds a copy of its parent's arcs, which the parent will report.
    if os.getpid() == PROCESS_ID:
        files = {path: list(file_arcs) for path, file_arcs in arcs.items()}
        emit("arcs", id=test, files=files, incomplete=incomplete)


def valid_text(value: object) -> str:
    """Escapes lone surrogates, which forewarn's JSON reader would refuse."""
    return str(value).encode("utf-8", "backslashreplace").decode()


# Python 3.8 has no `functools.cache`.
@functools.lru_cache(maxsize=None)  # noqa: UP033
def path_from_root(path: str) -> str:
    return os.path.relpath(os.path.realpath(path), ROOT)


def test_id(node: Any) -> str:
    """Returns the node's id from the repository's root, wherever pytest's own root is."""
    # Before pytest 7, a node has only `fspath`.
    path = path_from_root(str(getattr(node, "path", None) or node.fspath))
    if path.startswith(".."):
        return valid_text(node.nodeid)
    _, separator, name = node.nodeid.partition("::")
    return valid_text(path + separator + name)


def frames_of(error: BaseException | None) -> list[Frame]:
    """Lists the project's frames, innermost first, starting in the root cause of the error."""
    frames: list[Frame] = []
    seen_errors = set()
    while error is not None and id(error) not in seen_errors:
        seen_errors.add(id(error))
        frames += own_frames_of(error)
        error = cause_of(error)
    frames.reverse()
    return frames[:MAX_FRAMES]


def own_frames_of(error: BaseException) -> list[Frame]:
    """Lists the project's frames in the traceback of this one exception, outermost first."""
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    frames = []
    for filename, line in places:
        path = TRACER.project_path(filename)
        if path:
            frames.append(Frame(path=path, line=line or 1))
    return frames


def cause_of(error: BaseException) -> BaseException | None:
    if error.__cause__:
        return error.__cause__
    return None if error.__suppress_context__ else error.__context__


def failure_of(report: Any, frames: list[Frame]) -> Failure:
    trace = valid_text(report.longreprtext)
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        message = valid_text(crash.message)
    else:
        last_line = trace.strip().rpartition("\n")[2]
        message = last_line.replace("E   ", "", 1)
    return Failure(
        message=message[:MAX_TRACE_CHARACTERS], trace=trace[-MAX_TRACE_CHARACTERS:], frames=frames
    )


def start_tracer() -> forewarn_tracing.Tracer:
    if REQUEST["coverage"]:
        return forewarn_tracing.start(ROOT, emit)
    return forewarn_tracing.Tracer(ROOT)


if REQUEST["origin"] != ROOT:
    forewarn_imports.redirect(REQUEST["origin"], ROOT)
STATE = SessionState()
TRACER = start_tracer()
STACKS_FILE = os.open(REQUEST["stacks"], os.O_WRONLY | os.O_APPEND)
faulthandler.register(signal.SIGUSR2, STACKS_FILE, all_threads=True)


@atexit.register
def stop_tracer() -> None:
    emit_arcs(None, TRACER.take_arcs())
    TRACER.stop()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> HookWrapper:
    # With no source, pytest-cov never starts. So it neither replaces the tracer nor applies its
    # threshold.
    if hasattr(early_config.known_args_namespace, "cov_source"):
        early_config.known_args_namespace.cov_source = []
    run_reporting_hooks_untraced(early_config.pluginmanager)
    yield


def run_reporting_hooks_untraced(plugin_manager: Any) -> None:
    call_hook = plugin_manager._inner_hookexec

    def call_hook_untraced_if_reporting(hook: str, *arguments: Any) -> Any:
        if hook in REPORTING_HOOKS:
            return forewarn_tracing.call_untraced(call_hook, hook, *arguments)
        return call_hook(hook, *arguments)

    plugin_manager._inner_hookexec = call_hook_untraced_if_reporting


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
def pytest_collection_modifyitems(items: list[pytest.Item]) -> HookWrapper:
    # The other plugins go first, so that the plan has the last word on the order.
    yield
    selection = forewarn_plan.select([test_id(item) for item in items], REQUEST)
    STATE.neighbour_node_ids.update(items[index].nodeid for index in selection.neighbours)
    items[:] = [items[index] for index in selection.required + selection.neighbours]
    emit("plan", ids=[test_id(item) for item in items])


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> HookWrapper:
    """Keeps what a shared fixture runs, since that counts for every test that uses the fixture."""
    test = STATE.running_test
    if fixturedef.scope == "function" or test is None:
        yield
        return
    forewarn_tracing.merge(test.arcs, TRACER.take_arcs())
    yield
    fixture_arcs = TRACER.take_arcs()
    STATE.shared_fixture_arcs[fixturedef.argname] = fixture_arcs
    forewarn_tracing.merge(test.arcs, fixture_arcs)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> HookWrapper:
    emit_arcs(None, TRACER.take_arcs())
    test = RunningTest(item)
    STATE.running_test = test
    emit("start", id=test.id)
    outcome = yield
    STATE.running_test = None
    if item.nodeid in STATE.neighbour_node_ids:
        STATE.neighbour_seconds += test.result["seconds"]

    forewarn_tracing.merge(test.arcs, TRACER.take_arcs())
    for fixture in getattr(item, "fixturenames", []):
        forewarn_tracing.merge(test.arcs, STATE.shared_fixture_arcs.get(fixture, {}))
    emit_arcs(test.id, test.arcs, incomplete=test.has_run_a_process())
    # An exception here, such as KeyboardInterrupt, means that the test never got an outcome.
    if outcome.excinfo is None:
        emit("finish", **test.result)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    is_neighbour = item.nodeid in STATE.neighbour_node_ids
    if is_neighbour and STATE.neighbour_seconds > NEIGHBOUR_BUDGET_SECONDS:
        pytest.skip("enough neighbours have run")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: Any) -> HookWrapper:
    yield
    if STATE.running_test and call.excinfo:
        STATE.running_test.latest_exception_frames = frames_of(call.excinfo.value)


def pytest_runtest_logreport(report: Any) -> None:
    test = STATE.running_test
    if test is not None and test.node_id == report.nodeid:
        test.add_report(report)


def pytest_sessionfinish() -> None:
    emit_arcs(None, TRACER.take_arcs())
    for package, folder in forewarn_imports.installed_copies(REQUEST["packages"], ROOT):
        problem = f"{package} was imported from {folder}, not from this checkout"
        emit("note", text=f"{problem}; set test.python_path")
