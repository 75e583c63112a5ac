"""Reports each test to forewarn as a line of JSON. PYTEST_DONT_REWRITE

Runs in the project's interpreter, so it keeps to Python 3.8, and never warns or prints.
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
from typing import Any

import forewarn_imports
import forewarn_plan
import forewarn_tracing
import pytest

Wrapper = Generator[None, Any, None]

MAX_TRACE = 32_000
MAX_FRAMES = 100
NEIGHBOUR_SECONDS = 1.5
# Hooks in which pytest only reports.
UNTRACED = {
    "pytest_runtest_makereport",
    "pytest_runtest_logreport",
    "pytest_runtest_logstart",
    "pytest_runtest_logfinish",
    "pytest_terminal_summary",
}

with open(os.environ["FOREWARN_PLAN"], encoding="utf-8") as plan_file:
    PLAN: dict[str, Any] = json.load(plan_file)
ROOT: str = PLAN["root"]
EVENTS = os.open(PLAN["events"], os.O_WRONLY | os.O_APPEND)
# Tests patch these, and we report while they do.
encode, write, usage, process = json.JSONEncoder().encode, os.write, resource.getrusage, os.getpid()


def emit(event: str, **fields: Any) -> None:
    # One write to a file in append mode is never mixed with another worker's.
    write(EVENTS, encode({"event": event, **fields}).encode() + b"\n")


def text(value: object) -> str:
    return str(value).encode("utf-8", "backslashreplace").decode()


if PLAN["origin"] != ROOT:
    forewarn_imports.redirect(PLAN["origin"], ROOT)
TRACER = forewarn_tracing.start(ROOT, emit) if PLAN["coverage"] else forewarn_tracing.Tracer(ROOT)
faulthandler.register(
    signal.SIGUSR2, os.open(PLAN["stacks"], os.O_WRONLY | os.O_APPEND), all_threads=True
)


class Running:
    """The test that this process is in."""

    def __init__(self, item: pytest.Item) -> None:
        self.node = item.nodeid
        self.result: dict[str, Any] = {"id": test_id(item), "outcome": "pass", "seconds": 0.0}
        self.frames: list[dict[str, Any]] = []
        self.arcs: forewarn_tracing.Arcs = {}
        self.children = usage(resource.RUSAGE_CHILDREN)


running: Running | None = None
shared_fixtures: dict[str, forewarn_tracing.Arcs] = {}
# Neighbours, which run while there is time.
optional: set[str] = set()
optional_seconds = 0.0


@functools.lru_cache(maxsize=None)  # noqa: UP033
def from_root(path: str) -> str:
    return os.path.relpath(os.path.realpath(path), ROOT)


def test_id(node: Any) -> str:
    """The node id from the repository's root, wherever pytest's own root is."""
    path = from_root(str(getattr(node, "path", None) or node.fspath))
    _, separator, rest = node.nodeid.partition("::")
    return text(node.nodeid if path.startswith("..") else path + separator + rest)


def frames_of(error: BaseException | None) -> list[dict[str, Any]]:
    """Innermost first, starting in the exception that caused the others."""
    frames: list[dict[str, Any]] = []
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1))
        frames += [
            {"path": TRACER.relative(name), "line": line or 1}
            for name, line in places
            if TRACER.relative(name)
        ]
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return frames[::-1][:MAX_FRAMES]


def failure_of(report: Any, frames: list[dict[str, Any]]) -> dict[str, Any]:
    trace = text(report.longreprtext)
    crash = getattr(report.longrepr, "reprcrash", None)
    message = (
        text(crash.message) if crash else trace.strip().rpartition("\n")[2].replace("E   ", "", 1)
    )
    return {"message": message[:MAX_TRACE], "trace": trace[-MAX_TRACE:], "frames": frames}


def send_arcs(owner: str | None, arcs: forewarn_tracing.Arcs, incomplete: bool = False) -> None:
    if PLAN["coverage"] and (arcs or owner) and os.getpid() == process:
        emit(
            "arcs",
            id=owner,
            files={path: list(ran) for path, ran in arcs.items()},
            incomplete=incomplete,
        )


@atexit.register
def finish() -> None:
    send_arcs(None, TRACER.take())
    TRACER.stop()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    # With no source pytest-cov never starts, so it neither takes our tracer nor applies its threshold.
    if hasattr(early_config.known_args_namespace, "cov_source"):
        early_config.known_args_namespace.cov_source = []
    manager: Any = early_config.pluginmanager
    call = manager._inner_hookexec
    manager._inner_hookexec = lambda hook, *rest: (
        forewarn_tracing.untraced(call, hook, *rest) if hook in UNTRACED else call(hook, *rest)
    )
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Wrapper:
    report = (yield).get_result()
    if report.failed:
        raised = getattr(getattr(report, "call", None), "excinfo", None)
        emit(
            "uncollectable",
            id=test_id(collector),
            failure=failure_of(report, frames_of(raised and raised.value)),
        )


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Wrapper:
    yield
    chosen, near = forewarn_plan.choose([test_id(item) for item in items], PLAN)
    optional.update(items[place].nodeid for place in near)
    items[:] = [items[place] for place in chosen + near]
    emit("plan", ids=[test_id(item) for item in items])


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Wrapper:
    """A fixture that is set up once counts for every test that uses it."""
    if fixturedef.scope == "function" or running is None:
        yield
        return
    forewarn_tracing.merge(running.arcs, TRACER.take())
    yield
    arcs = shared_fixtures[fixturedef.argname] = TRACER.take()
    forewarn_tracing.merge(running.arcs, arcs)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Wrapper:
    global running, optional_seconds
    send_arcs(None, TRACER.take())
    test = running = Running(item)
    emit("start", id=test.result["id"])
    ended = yield
    running = None
    optional_seconds += test.result["seconds"] if item.nodeid in optional else 0
    for arcs in [
        TRACER.take(),
        *(shared_fixtures.get(name, {}) for name in getattr(item, "fixturenames", [])),
    ]:
        forewarn_tracing.merge(test.arcs, arcs)
    send_arcs(
        test.result["id"], test.arcs, incomplete=usage(resource.RUSAGE_CHILDREN) != test.children
    )
    if ended.excinfo is None:
        emit("finish", **test.result)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.nodeid in optional and optional_seconds > NEIGHBOUR_SECONDS:
        pytest.skip("enough neighbours have run")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: Any) -> Wrapper:
    yield
    if running and call.excinfo:
        running.frames = frames_of(call.excinfo.value)


def pytest_runtest_logreport(report: Any) -> None:
    if running is None or running.node != report.nodeid:
        return
    result = running.result
    is_subtest = hasattr(report, "context")
    result["seconds"] += 0 if is_subtest else report.duration
    if report.outcome == "rerun":
        result["flaky"] = True
    elif report.failed and result["outcome"] != "fail":
        result.update(outcome="fail", flaky=False, failure=failure_of(report, running.frames))
    elif report.skipped and result["outcome"] == "pass" and not is_subtest:
        result["outcome"] = "skip"


def pytest_sessionfinish() -> None:
    send_arcs(None, TRACER.take())
    for name, path in forewarn_imports.installed_copies(PLAN["packages"], ROOT):
        emit(
            "note",
            text=f"{name} was imported from {path}, not from this checkout; set test.python_path",
        )
