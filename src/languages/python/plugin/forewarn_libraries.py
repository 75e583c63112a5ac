"""Shares what an installed library read for one test with the later tests that call the library.

A template engine reads a file once, and a web framework imports its routes once. What they keep is
out of our sight, so we assume that they keep everything. A later test gets at it by calling into
one of the library's files that were on the stack then, so those are watched. Where the tracer
cannot do that, every later test counts as a user.
"""

from __future__ import annotations

from types import FrameType

import forewarn_callers as callers
from forewarn_mentions import share_with_mentioners
from forewarn_tracing import TRACER
from forewarn_usage import Usage, current

# The shared work that each test from now on may use.
USED_BY_ALL: set[str] = set()
# The shared work that whoever calls into each file may use.
USED_BY_CALLING: dict[str, set[str]] = {}
# The description of the shared work, the field of `Usage` and the value of each read so far.
REPORTED_READS: set[tuple[str, str, str]] = set()


def note(field: str, value: str, asker: FrameType) -> None:
    """Adds a value to a field of the current usage, and to what the asking library may keep."""
    usage = current()
    getattr(usage, field).add(value)
    kind, package = callers.origin_of(asker)
    may_keep = kind == callers.LIBRARY or package in callers.CACHING_STANDARD_MODULES
    if not may_keep or usage.kind == "outside":
        return
    if field == "variables":
        # Variables seldom change, so it does not pay to watch a library's calls for their sake.
        name = "the variables that libraries read"
        USED_BY_ALL.add(name)
    else:
        name = f"what {package} read and may have kept"
        find_later_users(name, callers.library_frames_from(asker))
    if (name, field, value) not in REPORTED_READS:
        REPORTED_READS.add((name, field, value))
        kept = Usage("shared", name)
        getattr(kept, field).add(value)
        kept.report()


def find_later_users(name: str, frames: list[FrameType]) -> None:
    if name in USED_BY_ALL:
        return
    # What a library reads as it is imported serves all its callers.
    if callers.origin_of(frames[-1])[0] == callers.IMPORT_SYSTEM:
        USED_BY_ALL.add(name)
        return
    for frame in frames:
        is_keeper = callers.origin_of(frame)[0] == callers.LIBRARY or frame is frames[0]
        if is_keeper and not watch_file(frame.f_code.co_filename, name):
            USED_BY_ALL.add(name)
    # A function under `functools.cache` is not entered again, but its callers name it.
    if len(frames) > 1 and not frames[-2].f_code.co_name.startswith("__"):
        share_with_mentioners(name, [frames[-2].f_code.co_name])


def watch_file(filename: str, name: str) -> bool:
    """Makes each later caller of the file a user of the shared work, and says if it can."""
    names = USED_BY_CALLING.setdefault(filename, set())
    names.add(name)
    return TRACER.collector.watch_calls(filename, lambda: current().uses.update(names))
