"""The pytest plugin, which reports each test to forewarn. PYTEST_DONT_REWRITE

It runs in the project's interpreter, so it keeps to Python 3.8, and never warns or prints. pytest
imports this module before it loads any of the project's code. This module prepares the process,
and names the modules that hold the other hooks.
"""

from __future__ import annotations

import faulthandler
import os
import signal

import forewarn_imports
from forewarn_events import REQUEST, ROOT, emit

# The hooks of a later module wrap those of an earlier one. So all that a test ran is reported
# before its outcome is.
pytest_plugins = ["forewarn_ordering", "forewarn_results", "forewarn_summary"]
if REQUEST["coverage"]:
    pytest_plugins.insert(0, "forewarn_recording")

if REQUEST["origin"] != ROOT:
    forewarn_imports.redirect(REQUEST["origin"], ROOT)
STACKS_FILE = os.open(REQUEST["stacks"], os.O_WRONLY | os.O_APPEND)
faulthandler.register(signal.SIGUSR2, STACKS_FILE, all_threads=True)


def pytest_sessionfinish() -> None:
    for package, folder in forewarn_imports.installed_copies(REQUEST["packages"], ROOT):
        problem = f"{package} was imported from {folder}, not from this checkout"
        emit("note", text=f"{problem}; set test.python_path")
