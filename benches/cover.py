"""Measures how many of a commit's untested lines `generate --cover` reaches.

usage: cover.py CASES.json CLONES PYTHON

CLONES holds a repository for each case's `repo`, as OWNER+NAME or OWNER+NAME/repo. Each commit is
taken without its own changes to the tests. A line counts as reached only if a saved test runs it
under `forewarn test`.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import FOREWARN, clone_of, output

Line = tuple[str, int]


def forewarn(checkout: Path, *arguments: str) -> Any:
    """Some of the older tests fail on the commit, so the exit status is of no interest."""
    return json.loads(output(FOREWARN, "--format=json", *arguments, cwd=checkout, check=False))


def check_out_with_older_tests(case: dict[str, Any], clones: Path, checkout: Path) -> None:
    clone_of(case["repo"], clones, checkout)
    output("git", "checkout", "--quiet", case["bad"], cwd=checkout)
    output("git", "restore", f"--source={case['good']}", "--", "tests", cwd=checkout)


def changed_lines(checkout: Path, base: str, kind: str) -> set[Line]:
    files = forewarn(checkout, "diff", base)["files"]
    return {(file["path"], line) for file in files for line in file[kind]}


def untested_and_reached(checkout: Path, base: str) -> tuple[set[Line], set[Line]]:
    forewarn(checkout, "test")
    untested = changed_lines(checkout, base, "uncovered")
    if not untested:
        return set(), set()
    output("git", "branch", "base", base, cwd=checkout)
    (checkout / ".git/info/forewarn.toml").write_text('diff.base = "base"\n')
    saved = forewarn(checkout, "generate", "--cover", "--save")["saved"]
    if not saved:
        return untested, set()
    forewarn(checkout, "test", "--", *saved)
    return untested, untested & changed_lines(checkout, base, "covered")


def main(cases: str, clones: str, python: str) -> None:
    untested_count = 0
    reached_count = 0
    for case in json.loads(Path(cases).read_text()):
        with tempfile.TemporaryDirectory() as folder:
            checkout = Path(folder)
            os.environ["FOREWARN_PYTHON"] = python
            os.environ["PYTHONPATH"] = str(checkout / case["pythonpath"])
            os.environ["PYTEST_ADDOPTS"] = " ".join(case["pytest_args"])
            check_out_with_older_tests(case, Path(clones), checkout)
            untested, reached = untested_and_reached(checkout, case["good"])
        print(f"{case['id']}: {len(reached)} of {len(untested)}", flush=True)
        untested_count += len(untested)
        reached_count += len(reached)
    print(f"reached {reached_count} of {untested_count} untested lines")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
