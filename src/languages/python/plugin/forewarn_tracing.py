"""Which jumps between lines ran, handed over piece by piece and never written to the project."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Arcs = dict[str, set[tuple[int, int]]]

realpath = os.path.realpath


def merge(total: Arcs, more: Arcs) -> None:
    for path, arcs in more.items():
        total.setdefault(path, set()).update(arcs)


def untraced(work: Callable[..., Any], *arguments: Any) -> Any:
    """A tracer slows all code down, also that which it does not record."""
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        return work(*arguments)
    finally:
        sys.settrace(tracer)


class Tracer:
    """Measures nothing."""

    def __init__(self, root: str) -> None:
        self.root = root + os.sep
        self.start_folder = os.getcwd()
        self.paths: dict[str, str] = {}
        self.arcs: Arcs = {}

    def relative(self, filename: str) -> str:
        """Empty for a file that is not the project's."""
        if filename not in self.paths:
            path = realpath(os.path.join(self.start_folder, filename))
            is_ours = (
                path.startswith(self.root)
                and "/site-packages/" not in path
                and not filename.startswith("<")
            )
            self.paths[filename] = path[len(self.root) :] if is_ours else ""
        return self.paths[filename]

    def take(self) -> Arcs:
        """What ran since the last call."""
        taken, self.arcs = self.arcs, {}
        return taken

    def stop(self) -> None:
        pass


class CoveragePy(Tracer):
    def __init__(self, root: str, emit: Callable[..., None]) -> None:
        import coverage

        super().__init__(root)
        theirs: Any = coverage.Coverage(data_file=None).config
        emit(
            "settings",
            exclude=theirs.exclude_list,
            omit=[*(theirs.run_omit or []), *(theirs.report_omit or [])],
        )
        concurrency = [
            name for name in theirs.concurrency or [] if name != "multiprocessing"
        ] or None
        self.coverage = coverage.Coverage(
            data_file=None,
            config_file=False,
            branch=True,
            source=[root],
            omit=["*/site-packages/*"],
            concurrency=concurrency,
        )
        self.coverage.set_option(
            "run:disable_warnings", ["no-data-collected", "trace-changed", "already-imported"]
        )
        # The default core of newer Pythons reports a line only for the first test that reaches it.
        before = dict(os.environ)
        os.environ["COVERAGE_CORE"] = "ctrace"
        self.coverage.start()
        os.environ.clear()
        os.environ.update(before)
        data: Any = self.coverage.get_data()
        data.add_arcs = self.receive
        data.set_context = data.add_file_tracers = lambda _: None

    def receive(self, arcs: Mapping[str, Iterable[tuple[int, int]]]) -> None:
        merge(
            self.arcs,
            {
                self.relative(name): set(ran)
                for name, ran in arcs.items()
                if ran and self.relative(name)
            },
        )

    def take(self) -> Arcs:
        self.coverage.switch_context("")
        return super().take()

    def stop(self) -> None:
        self.coverage.stop()


class Plain(Tracer):
    """For an interpreter without coverage.py. Several times slower."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        threading.settrace(self.enter)
        sys.settrace(self.enter)

    def enter(self, frame: FrameType, _event: str, _argument: object) -> Any:
        path = self.paths.get(frame.f_code.co_filename)
        if path is None:
            path = self.relative(frame.f_code.co_filename)
        if not path:
            return None
        edge = last = -frame.f_code.co_firstlineno

        def step(frame: FrameType, event: str, _argument: object) -> Any:
            nonlocal last
            if event != "exception":
                line = frame.f_lineno or edge if event == "line" else edge
                if path not in self.arcs:
                    self.arcs[path] = set()
                self.arcs[path].add((last, line))
                last = line
            return step

        return step

    def stop(self) -> None:
        sys.settrace(None)


def start(root: str, emit: Callable[..., None]) -> Tracer:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return CoveragePy(root, emit)
        except ImportError:
            emit(
                "note",
                text=f"coverage.py is missing, so a slower tracer ran: {sys.executable} -m pip install coverage",
            )
        except Exception as error:  # noqa: BLE001 - whatever is wrong with the project's settings, its tests can run
            emit("note", text=f"coverage.py did not start, so a slower tracer ran: {error}")
    return Plain(root)
