"""The pytest plugin, which reports each test to forewarn. PYTEST_DONT_REWRITE

It runs in the project's interpreter, so it keeps to Python 3.8, and never warns or prints. pytest
imports this module before it loads any of the project's code. This module prepares the process,
and names the modules that hold the other hooks.
"""

from __future__ import annotations

import os

import forewarn_start
import forewarn_survey
from forewarn_events import REQUEST, emit

# The hooks of a later module wrap those of an earlier one. So all that a test ran is reported
# before its outcome is.
pytest_plugins = ["forewarn_ordering", "forewarn_results", "forewarn_summary"]
if REQUEST["coverage"]:
    pytest_plugins.insert(0, "forewarn_recording")


def pytest_collection_finish() -> None:
    # Each worker of xdist is started by pytest itself, and would gain nothing from a server.
    if "PYTEST_XDIST_WORKER" not in os.environ:
        forewarn_survey.take()


def pytest_enter_pdb() -> None:
    if os.path.samestat(os.fstat(2), os.stat(REQUEST["log"])):
        emit("note", text="the debugger has no keyboard here; give `forewarn test` --pdb or -s")


def pytest_sessionfinish() -> None:
    forewarn_start.warn_of_installed_copies()
