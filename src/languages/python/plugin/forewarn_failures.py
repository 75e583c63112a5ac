"""Describes why a test failed: the message, the trace, and the places in the project's code."""

from __future__ import annotations

import traceback
from typing import Any, TypedDict

from forewarn_events import valid_text
from forewarn_paths import project_path

MAX_TRACE_CHARACTERS = 32_000
MAX_FRAMES = 100


class Frame(TypedDict):
    """A place in the project's code through which an exception passed."""

    path: str
    line: int


class Failure(TypedDict):
    message: str
    trace: str
    frames: list[Frame]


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
        path = project_path(filename)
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
