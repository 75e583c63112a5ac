"""Compares `forewarn diff` with diff-cover: the lines that each gives, and the time that it takes.

It takes a clone and a coverage report of its HEAD, and needs diff-cover on the PATH.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from common import FOREWARN, measure, output, side_by_side

# The diffs start this many commits before HEAD.
DEPTHS = (1, 2, 3, 5, 10, 20, 50, 100, 200)
# What diff-cover calls the lines of each state.
DIFF_COVER_KEYS = {"covered": "covered_lines", "uncovered": "violation_lines"}


class Line(NamedTuple):
    """A changed line, and whether a tool found it `covered` or `uncovered`."""

    path: str
    number: int
    state: str


def forewarn_lines(report: Any) -> set[Line]:
    return {
        Line(file["path"], number, state)
        for file in report["files"]
        for state in DIFF_COVER_KEYS
        for number in file[state]
    }


def diff_cover_lines(report: Any) -> set[Line]:
    return {
        Line(path, number, state)
        for path, file in report["src_stats"].items()
        for state, key in DIFF_COVER_KEYS.items()
        for number in file[key]
    }


def compare(clone: Path, coverage: Path, base: str, their_report: Path) -> None:
    ours = [FOREWARN, "diff", f"{base}..HEAD", "--coverage", str(coverage), "--format", "json"]
    their_options = [f"--compare-branch={base}", f"--format=json:{their_report}"]
    theirs = ["diff-cover", str(coverage), *their_options]
    our_lines = forewarn_lines(json.loads(output(*ours, cwd=clone)))
    output(*theirs, cwd=clone)
    their_lines = diff_cover_lines(json.loads(their_report.read_text()))
    for line in sorted(our_lines ^ their_lines):
        tool = "forewarn" if line in our_lines else "diff-cover"
        print(f"  only {tool}: {line.path}:{line.number} {line.state}")
    side_by_side(
        f"{base}, {len(our_lines & their_lines)} of {len(our_lines | their_lines)} lines agree",
        lambda: measure(*ours, cwd=clone),
        "diff-cover",
        lambda: measure(*theirs, cwd=clone),
        runs=5,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("report", type=Path)
    arguments = parser.parse_args()
    coverage = arguments.report.resolve()
    with tempfile.TemporaryDirectory() as folder:
        for depth in DEPTHS:
            compare(arguments.clone, coverage, f"HEAD~{depth}", Path(folder, "out.json"))


if __name__ == "__main__":
    main()
