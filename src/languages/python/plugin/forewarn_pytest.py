"""The pytest plugin, which reports each test to forewarn. PYTEST_DONT_REWRITE

It runs in the project's interpreter, so it keeps to Python 3.8, and never warns or prints. pytest
imports this module before it loads any of the project's code. This module prepares the process,
and names the modules that hold the other hooks.
"""

from __future__ import annotations

import faulthandler
import os
import signal
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import forewarn_imports
import pytest
from forewarn_events import REQUEST, ROOT, emit

if TYPE_CHECKING:
    # A hook that yields once, while the other implementations of the hook run.
    HookWrapper = Generator[None, Any, None]

# The hooks of a later module wrap those of an earlier one. So all that a test ran is reported
# before its outcome is.
pytest_plugins = ["forewarn_ordering", "forewarn_results"]
if REQUEST["coverage"]:
    pytest_plugins.insert(0, "forewarn_recording")

if REQUEST["origin"] != ROOT:
    forewarn_imports.redirect(REQUEST["origin"], ROOT)
STACKS_FILE = os.open(REQUEST["stacks"], os.O_WRONLY | os.O_APPEND)
faulthandler.register(signal.SIGUSR2, STACKS_FILE, all_threads=True)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> HookWrapper:
    # With no source, pytest-cov never starts. So it neither replaces the tracer nor applies its
    # threshold.
    if hasattr(early_config.known_args_namespace, "cov_source"):
        early_config.known_args_namespace.cov_source = []
    yield


def pytest_sessionfinish() -> None:
    for package, folder in forewarn_imports.installed_copies(REQUEST["packages"], ROOT):
        problem = f"{package} was imported from {folder}, not from this checkout"
        emit("note", text=f"{problem}; set test.python_path")
