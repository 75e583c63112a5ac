"""Reports the project's lines that run in a process which a test started.

Such a process may be killed, or may end without cleaning up, so each line is reported when it first
runs. This module is loaded into programs that know nothing of us, and so imports next to nothing.
"""

from __future__ import annotations

import os
import sys
from posix import close, write
from posix import open as open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

# Its three lines are the file of events, the root of the checkout, and the test's id as JSON.
ORDERS_VARIABLE = "FOREWARN_TEST_ORDERS"
STARTUP_FOLDER = os.path.join(os.path.dirname(__file__), "children")
# A forked child has inherited its parent's use of one of these.
TOOL_IDS = (3, 4, 2)


def prepare_children() -> None:
    """Has every Python that this process starts, or forks, report its lines."""
    os.environ["PYTHONPATH"] = os.pathsep.join([STARTUP_FOLDER, os.environ["PYTHONPATH"]])
    os.register_at_fork(after_in_child=start)


def start() -> None:
    # A forked child of a reporting process goes on reporting by itself.
    if ORDERS_VARIABLE in os.environ and not LineReporter.is_started:
        LineReporter(*os.environ[ORDERS_VARIABLE].split("\n")).start()


class LineReporter:
    is_started = False

    def __init__(self, events_path: str, root: str, test_as_json: str) -> None:
        self.events_path = events_path
        self.root_prefix = root + os.sep
        self.test_as_json = test_as_json
        # Each file's path from the root, which is empty if it is not the project's.
        self.paths: dict[str, str] = {}
        self.reported: set[tuple[str, int]] = set()

    def start(self) -> None:
        LineReporter.is_started = True
        if not hasattr(sys, "monitoring"):
            import threading

            threading.settrace(self.trace)
            sys.settrace(self.trace)
            return
        monitoring: Any = vars(sys)["monitoring"]
        tool = next((each for each in TOOL_IDS if monitoring.get_tool(each) is None), None)
        if tool is None:
            return

        def on_start(code: CodeType, _offset: int) -> object:
            if self.path_of(code):
                monitoring.set_local_events(tool, code, monitoring.events.LINE)
            return monitoring.DISABLE

        def on_line(code: CodeType, line: int) -> object:
            self.report(self.path_of(code), line)
            return monitoring.DISABLE

        monitoring.use_tool_id(tool, "forewarn")
        monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
        monitoring.register_callback(tool, monitoring.events.LINE, on_line)
        monitoring.set_events(tool, monitoring.events.PY_START)

    def trace(self, frame: FrameType, event: str, _argument: object) -> Any:
        path = self.path_of(frame.f_code)
        if event == "line" and (path, frame.f_lineno) not in self.reported:
            self.reported.add((path, frame.f_lineno))
            self.report(path, frame.f_lineno)
        return self.trace if path else None

    def path_of(self, code: CodeType) -> str:
        filename = code.co_filename
        if filename not in self.paths:
            self.paths[filename] = ""
            try:
                real_path = os.path.realpath(filename) if filename.endswith(".py") else ""
            # The working folder may be gone, and so may `os` as the interpreter shuts down.
            except (OSError, AttributeError):
                real_path = ""
            if real_path.startswith(self.root_prefix) and "-packages/" not in real_path:
                self.paths[filename] = real_path[len(self.root_prefix) :]
        return self.paths[filename]

    def report(self, path: str, line: int | None) -> None:
        escaped_path = path.replace("\\", "\\\\").replace('"', '\\"')
        fields = f'"id": {self.test_as_json}, "path": "{escaped_path}", "line": {line or 1}'
        try:
            # A daemon closes all its files, so one that we kept open could turn into another.
            events = open_file(self.events_path, os.O_WRONLY | os.O_APPEND)
            write(events, f'{{"event": "line", {fields}}}\n'.encode(errors="replace"))
            close(events)
        # The process may outlive the run, or may have given up its rights.
        except (OSError, AttributeError, TypeError):
            pass
