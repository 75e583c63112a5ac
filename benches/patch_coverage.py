"""Compares `forewarn diff` with diff-cover: the lines that each gives, and the time that it takes.

Takes a clone and a coverage report of its HEAD. Needs diff-cover on the PATH.
"""

import argparse
import json
import tempfile
from pathlib import Path

from common import FOREWARN, measure, output, side_by_side

DEPTHS = (1, 2, 3, 5, 10, 20, 50, 100, 200)

Lines = set[tuple[str, int, str]]


def compare(clone: Path, report: Path, base: str, scratch: Path) -> None:
    ours = [FOREWARN, "diff", f"{base}..HEAD", "--coverage", str(report), "--format", "json"]
    theirs = ["diff-cover", str(report), f"--compare-branch={base}", f"--format=json:{scratch}"]
    our_lines: Lines = {
        (file["path"], line, kind)
        for file in json.loads(output(*ours, cwd=clone))["files"]
        for kind in ("covered", "uncovered")
        for line in file[kind]
    }
    output(*theirs, cwd=clone)
    their_lines: Lines = {
        (path, line, kind)
        for path, file in json.loads(scratch.read_text())["src_stats"].items()
        for kind, key in (("covered", "covered_lines"), ("uncovered", "violation_lines"))
        for line in file[key]
    }
    for path, line, kind in sorted(our_lines ^ their_lines):
        who = "forewarn" if (path, line, kind) in our_lines else "diff-cover"
        print(f"  only {who}: {path}:{line} {kind}")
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
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for depth in DEPTHS:
            compare(given.clone, given.report.resolve(), f"HEAD~{depth}", Path(folder, "out.json"))


if __name__ == "__main__":
    main()
