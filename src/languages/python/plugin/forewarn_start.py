"""Prepares the process for a run, under any runner, when this is imported."""

from __future__ import annotations

import faulthandler
import os
import signal

import forewarn_imports
from forewarn_events import REQUEST, ROOT, emit

if REQUEST["origin"] != ROOT:
    forewarn_imports.redirect(REQUEST["origin"], ROOT)
STACKS_FILE = os.open(REQUEST["stacks"], os.O_WRONLY | os.O_APPEND)
faulthandler.register(signal.SIGUSR2, STACKS_FILE, all_threads=True)


def warn_of_installed_copies() -> None:
    for package, folder in forewarn_imports.installed_copies(REQUEST["packages"], ROOT):
        problem = f"{package} was imported from {folder}, not from this checkout"
        emit("note", text=f"{problem}; set test.python_path")
