"""Triage on real regressions: the rank of the faulty function, and the time beside plain pytest.

usage: regressions.py CASES.json CLONES ENVIRONMENTS [ID...]

CLONES holds a clone of each case's repository, named as on GitHub. ENVIRONMENTS holds a virtual
environment of the same name with the case's packages.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import FOREWARN, measure, output


def stage(case: dict[str, Any], clone: Path, folder: Path) -> None:
    output("git", "clone", "--quiet", "--shared", "--no-checkout", clone, folder)
    output("git", "checkout", "--quiet", case["bad"], cwd=folder)
    output("git", "checkout", case["fix"], "--", *case["test_files_from_fix"], cwd=folder)


def use_environment(case: dict[str, Any], environments: str) -> tuple[str, str]:
    """Gives the repository's name and its interpreter."""
    name = case["repo"].split("/")[1]
    python = str(Path(environments, name, "bin/python").absolute())
    os.environ.update(
        FOREWARN_PYTHON=python,
        PYTHONPATH=case["pythonpath"],
        PYTEST_ADDOPTS=" ".join(case["pytest_args"]),
    )
    return name, python


def rank(case: dict[str, Any], command: list[str], folder: Path) -> int:
    suspects = json.loads(output(*command, cwd=folder))["suspects"]
    names = [f"{suspect['path']}::{suspect['name']}" for suspect in suspects]
    faulty = [names.index(name) + 1 for name in case["faulty_functions"] if name in names]
    return min(faulty, default=999)


def main(cases: str, clones: str, environments: str, *wanted: str) -> None:
    ranks = []
    print(f"{'case':<26} rank  confirmed  triage  pytest")
    for case in json.loads(Path(cases).read_text()):
        if wanted and case["id"] not in wanted:
            continue
        name, python = use_environment(case, environments)
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary, name)
            stage(case, Path(clones, name), folder)
            triage = [FOREWARN, "--format=json", "triage", case["failing_test"]]
            triage += ["--good", case["good"]]
            # First, so that it meets no record and no bytecode.
            ours = measure(*triage, cwd=folder).seconds
            suite = [python, "-m", "pytest", "--continue-on-collection-errors"]
            plain = measure(*suite, cwd=folder, statuses=(1,)).seconds
            ranks.append((rank(case, triage, folder), rank(case, [*triage, "--confirm"], folder)))
        print(f"{case['id']:<26} {ranks[-1][0]:>4} {ranks[-1][1]:>10} {ours:>6.1f}s {plain:>6.1f}s")
    for label, found in zip(["ranked", "confirmed"], zip(*ranks)):
        tops = [f"Top-{n} {sum(place <= n for place in found)}" for n in (1, 5)]
        print(f"{label}: {', '.join(tops)} of {len(found)}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
