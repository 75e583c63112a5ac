"""Starts the server of each version of the project, and has scripts run there."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import site
import subprocess
import sys
import time
from multiprocessing.connection import Client, Connection
from typing import NamedTuple

from .changes import Probe
from .execution import WALL_FACTOR, Order
from .request import Checkout, Request
from .script import VALUE, Run, Script
from .suites import Suite

SETTINGS_VARIABLE = "FOREWARN_SERVER_SETTINGS"
CPU_SECONDS = 0.15
# Scripts leave things behind in their process, so it is replaced after this many.
RUNS_PER_PROCESS = 1000
# This is for fixtures, and for native code, which no timer can interrupt.
EXTRA_WAIT_SECONDS = 3
STAND_IN = "from forewarn_amplifier.server import load_suite\n\nload_suite({path!r}, globals())\n"


class ServerSettings(NamedTuple):
    root: str
    address: str
    suites: dict[str, Suite]
    # The old version has none.
    probes: list[Probe]
    production_files: list[str]
    getters: set[str]
    unstable_texts: list[str]
    request: Request


class ServerFailed(Exception):
    """pytest ended, or took too long, before it could run any script."""


def start_server(
    request: Request, checkout: Checkout, settings: ServerSettings
) -> subprocess.Popen[bytes]:
    folder = os.path.dirname(settings.address)
    for name in ("home", "tmp"):
        os.makedirs(os.path.join(folder, name))
    with open(os.path.join(folder, "settings"), "wb") as file:
        pickle.dump(settings, file)
    stand_ins = [os.path.join(checkout.root, path) for path in settings.suites]
    for path, stand_in in zip(settings.suites, stand_ins):
        os.makedirs(os.path.dirname(stand_in), exist_ok=True)
        with open(stand_in, "w", encoding="utf-8") as source:
            source.write(STAND_IN.format(path=path))

    package_folder = os.path.dirname(os.path.dirname(__file__))
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    variables.update(
        {
            SETTINGS_VARIABLE: os.path.join(folder, "settings"),
            "PYTHONPATH": os.pathsep.join([*checkout.import_path, package_folder]),
            # Packages that the user installed for themselves lie in their real home.
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",
            "HOME": os.path.join(folder, "home"),
            "TMPDIR": os.path.join(folder, "tmp"),
        }
    )
    command = [sys.executable, "-m", "pytest", "-p", "forewarn_amplifier.server"]
    command += [*request.pytest_arguments, *stand_ins]
    command += ["--capture=no", "--assert=plain", "--continue-on-collection-errors"]
    return subprocess.Popen(command, cwd=checkout.directory, env=variables)


def wait_until_ready(server: subprocess.Popen[bytes], address: str, deadline: float) -> None:
    while not os.path.exists(address):
        if server.poll() is not None or time.monotonic() > deadline:
            raise ServerFailed
        time.sleep(0.01)


class Side:
    """One lane's connection to one version."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.connection: Connection | None = None
        self.process_id = 0
        self.runs_left = 0

    def run(self, script: Script, inspects: str, cpu_seconds: float = CPU_SECONDS) -> Run | None:
        """Gives None if the script was stopped, or if its process died."""
        if self.connection is None or self.runs_left == 0:
            self.close()
            connection = Client(self.address)
            try:
                self.process_id = connection.recv()
            except (EOFError, OSError):
                return None
            self.connection = connection
            self.runs_left = RUNS_PER_PROCESS
        self.runs_left -= 1
        run: Run | None = None
        with contextlib.suppress(EOFError, OSError):
            self.connection.send(Order(script, script.variables(), cpu_seconds, inspects))
            if self.connection.poll(cpu_seconds * WALL_FACTOR + EXTRA_WAIT_SECONDS):
                run = self.connection.recv()
        # A script that was cut off may have left anything half done.
        if run is None or has_hung(run):
            self.close()
        return run

    def run_afresh(self, script: Script, cpu_seconds: float) -> Run | None:
        """Runs the script as a saved test would: in a new process, and with no inspection."""
        self.close()
        return self.run(script, "never", cpu_seconds)

    def close(self) -> None:
        if self.connection is not None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.process_id, signal.SIGKILL)
            self.connection.close()
            self.connection = None


def has_hung(run: Run) -> bool:
    last = next(reversed(run.outcomes.items()), None)
    return last is not None and last[0][1] == VALUE and last[1].kind == "hang"
