"""The pytest plugin that runs scripts on one version of the project. PYTEST_DONT_REWRITE

pytest collects only stand-ins for the new files of tests. Each has the imports, helpers and fixtures
of its original, and an empty test for each set of fixtures that scripts take. After that, every
connection gets a forked process of its own.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import tempfile
import warnings
from collections.abc import Generator
from fnmatch import fnmatch
from multiprocessing.connection import Connection, Listener
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from . import probes
from .execution import Execution, Order
from .guard import Guard, Stopped, limit_resources
from .inspection import Inspector
from .script import Run
from .sides import SETTINGS_VARIABLE, ServerSettings

with open(os.environ[SETTINGS_VARIABLE], "rb") as settings_file:
    SETTINGS: ServerSettings = pickle.load(settings_file)
REPORTER = probes.install(SETTINGS.root, SETTINGS.probes)


def load_suite(path: str, namespace: dict[str, Any]) -> None:
    """Each stand-in calls this as it is imported."""
    suite = SETTINGS.suites[path]
    for source in suite.definitions:
        try:
            exec(compile(source, namespace["__file__"], "exec"), namespace)  # noqa: S102
        # The old code may lack what a definition names, and most scripts will not need it.
        except (Exception, pytest.skip.Exception):  # noqa: BLE001, S112
            continue
    for name in [name for name in namespace if name.lower().startswith("test")]:
        if getattr(namespace[name], "__module__", None) != namespace["__name__"]:
            del namespace[name]
    for number, fixtures in enumerate(sorted(suite.fixture_sets)):
        exec(f"def test_host_{number}({', '.join(fixtures)}): pass", namespace)  # noqa: S102


class ScriptRunner:
    def __init__(self, session: pytest.Session) -> None:
        self.session = session
        self.hosts: dict[tuple[str, tuple[str, ...]], Any] = {}
        for item in session.items:
            number = getattr(item, "originalname", "").partition("test_host_")[2]
            if number:
                path = os.path.relpath(item.path, SETTINGS.root)
                fixtures = sorted(SETTINGS.suites[path].fixture_sets)[int(number)]
                self.hosts.setdefault((path, fixtures), item)
        files = {os.path.join(SETTINGS.root, path) for path in SETTINGS.production_files}
        self.inspector = Inspector(files, SETTINGS.getters, SETTINGS.unstable_texts)
        self.guard = Guard(tempfile.gettempdir())
        self.directory = os.getcwd()

    def run(self, order: Order) -> Run | None:
        """Gives None if the script was stopped, or if its fixtures could not be set up."""
        host = self.hosts.get((order.script.suite, order.script.fixtures))
        if host is None:
            return None
        runs = []

        def run_script() -> None:
            fixtures = {name: host.funcargs[name] for name in order.script.fixtures}
            execution = Execution(
                order, {**vars(host.module), **fixtures}, self.inspector, REPORTER
            )
            self.guard.is_active = True
            try:
                runs.append(execution.run())
            except Stopped:
                pass
            finally:
                self.guard.is_active = False

        self.guard.has_stopped_script = False
        if host.fixturenames:
            self.run_as_test(host, run_script)
        else:
            run_script()
        os.chdir(self.directory)
        return runs[0] if runs and not self.guard.has_stopped_script else None

    def run_as_test(self, host: Any, run_script: Any) -> None:
        """Fixtures that outlive a test stay set up for the next script of the same suite."""
        self.session._setupstate.teardown_exact(host.parent)
        host.runtest = run_script
        runtestprotocol(host, log=False, nextitem=host.parent)
        host._report_sections.clear()


def warn_of_uncollected_files(patterns: list[str]) -> None:
    names = [os.path.basename(path) for path in SETTINGS.suites]
    if not all(any(fnmatch(name, pattern) for pattern in patterns) for name in names):
        text = (
            f"pytest collects only {' '.join(patterns)} here, so it runs a saved file only by name; "
            "add test_*.py to python_files, or move the tests"
        )
        SETTINGS.request.emit("remark_on_saving", text=text)


def serve(runner: ScriptRunner, connection: Connection) -> None:
    limit_resources()
    connection.send(os.getpid())
    while True:
        connection.send(runner.run(connection.recv()))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """Coverage would only slow the scripts down."""
    options = early_config.known_args_namespace
    if hasattr(options, "no_cov"):
        options.no_cov = True
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    """The project's options must neither start workers nor deselect the stand-ins."""
    config.option.numprocesses = 0
    config.option.dist = "no"
    config.option.keyword = ""
    config.option.markexpr = ""
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    if not session.items and session.testsfailed:
        # With no socket, the search says that the tests could not be loaded.
        return True
    runner = ScriptRunner(session)
    warn_of_uncollected_files(session.config.getini("python_files"))
    # A saved test will run with the project's filters, so the commonest of those is copied.
    warnings.simplefilter(
        "error" if "error" in session.config.getini("filterwarnings") else "ignore"
    )
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Otherwise each fork would go through all that pytest has loaded, and so copy it.
    gc.freeze()
    # The lanes connect once they see the socket, so it gets its name only when it is listening.
    early_address = os.path.join(os.path.dirname(SETTINGS.address), "early")
    listener = Listener(early_address, backlog=64)
    os.rename(early_address, SETTINGS.address)
    while True:
        connection = listener.accept()
        if os.fork() == 0:
            try:
                serve(runner, connection)
            finally:
                os._exit(0)
        connection.close()
