"""Reads what forewarn asks of this run, and sends events back to it.

Each event is a line of JSON:

    settings       what the project's coverage settings exclude and omit
    uncollectable  a file or class that pytest could not load
    plan           the tests that will run, in order, and all the tests in pytest's own order
    start, finish  a test, and then its outcome
    arcs           what one test ran or, with no id, what ran outside the tests
    line           a line that ran in a process which a test started
    usage          what a test, an import or some shared work depended on
    library        a module that was loaded from outside the checkout, and belongs to no package
    note           something to tell the user
"""

from __future__ import annotations

import functools
import json
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forewarn_plan import Request

with open(os.environ["FOREWARN_PLAN"], encoding="utf-8") as request_file:
    REQUEST: Request = json.load(request_file)
ROOT = REQUEST["root"]
EVENTS_FILE = os.open(REQUEST["events"], os.O_WRONLY | os.O_APPEND)
PROCESS_ID = os.getpid()

# Tests may patch these functions, and the plugin reports while they do. pyfakefs even replaces
# each variable that holds a function of `os`.
encode_json = json.JSONEncoder().encode
write_event = functools.partial(os.write, EVENTS_FILE)
getpid = os.getpid


def emit(event: str, **fields: Any) -> None:
    # One write to a file in append mode is never mixed with another xdist worker's.
    write_event(encode_json({"event": event, **fields}).encode() + b"\n")


def is_forked_child() -> bool:
    """Says whether this process is a copy of the one that loaded the plugin."""
    return getpid() != PROCESS_ID


def valid_text(value: object) -> str:
    """Escapes lone surrogates, which forewarn's JSON reader would refuse."""
    return str(value).encode("utf-8", "backslashreplace").decode()
