"""Describes why a test failed: the message, the trace, and the places in the project's code."""

from __future__ import annotations

import traceback
from typing import Any, TypedDict

from forewarn_events import valid_text
from forewarn_paths import project_path

MAX_TRACE_CHARACTERS = 32_000
MAX_SECTION_CHARACTERS = 6_000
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
    """Describes one of pytest's reports."""
    trace = report.longreprtext
    # Pytest strips its text, which takes the indent from the first line of the test's source.
    if trace.startswith(("def ", "async def ", "@")):
        trace = "    " + trace
    crash = getattr(report.longrepr, "reprcrash", None)
    doctest_examples = getattr(report.longrepr, "reprlocation_lines", None)
    if crash:
        message = crash.message
    elif doctest_examples:
        message = doctest_message(doctest_examples[0][1])
    else:
        last_line = trace.strip().rpartition("\n")[2]
        message = last_line.replace("E   ", "", 1)
    if hasattr(report, "context"):
        # This is a subtest, and its heading has its parameters.
        trace = f"{report.head_line}\n{trace}"
    for title, text in getattr(report, "sections", ()):
        trace += section(title, text)
    return described(message, trace, frames)


def doctest_message(lines: list[str]) -> str:
    """Takes the numbered examples up to the one that failed, and then what was wrong with it."""
    explanation = [line.strip() for line in lines if not line[:3].isdigit()]
    return " ".join(filter(None, explanation))


def section(title: str, text: str) -> str:
    """Gives what a test printed or logged, in the form in which it follows a trace."""
    if not text.strip():
        return ""
    return f"\n--- {title} ---\n{text[-MAX_SECTION_CHARACTERS:].rstrip()}"


def described(message: str, trace: str, frames: list[Frame]) -> Failure:
    return Failure(
        message=valid_text(message)[:MAX_TRACE_CHARACTERS],
        trace=valid_text(trace)[-MAX_TRACE_CHARACTERS:],
        frames=frames,
    )


def add_later_failure(first: Failure, later: Failure) -> None:
    """A test fails once for each of its subtests, and again if its tear-down does."""
    if len(first["trace"]) + len(later["trace"]) < MAX_TRACE_CHARACTERS:
        first["trace"] += "\n\n" + later["trace"]
