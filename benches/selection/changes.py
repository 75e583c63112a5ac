"""The changes that the tools are judged on, and how they are kept between runs."""

import pickle
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import output

from selection.faults import Kind

TESTMON = "testmon"


@dataclass
class Change:
    """A patch to a commit, with the truth about it and the answer of each tool."""

    kind: Kind
    name: str
    base: str
    patch: bytes
    # The suite with the change in place, including the tests that can no longer be loaded.
    tests: set[str]
    # The tests that fail with the change, and reliably pass without it.
    failing: set[str]
    # Whether the change keeps every test from being compiled or imported.
    breaks_build: bool
    # The tests that each tool runs, or reports as impossible to load, by the tool's name.
    selected: dict[str, set[str]]

    def missed_by(self, tool: str) -> set[str]:
        return self.failing - self.selected[tool]

    def count_run_by(self, tool: str) -> int:
        return len(self.selected[tool] & self.tests)


def load_changes(work: Path) -> list[Change]:
    file = work / "changes.pickle"
    if not file.exists():
        return []
    changes: list[Change] = pickle.loads(file.read_bytes())
    return changes


def save_changes(work: Path, changes: list[Change]) -> None:
    unfinished = work / "changes.unfinished"
    unfinished.write_bytes(pickle.dumps(changes))
    unfinished.replace(work / "changes.pickle")


def patch_of(*arguments: str) -> bytes:
    return subprocess.check_output(["git", "diff", "--binary", *arguments])


def apply(patch: bytes) -> None:
    subprocess.run(["git", "apply", "--index", "--whitespace=nowarn"], input=patch, check=True)


def reset_to(commit: str) -> None:
    output("git", "reset", "--quiet", "--hard", commit)


def start_afresh_at(commit: str) -> None:
    """Also removes what was built, which may hold files that this commit does not have."""
    reset_to(commit)
    output("git", "clean", "--quiet", "-dxf", "--exclude=__pycache__")
