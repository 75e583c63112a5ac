"""Runs triage on real regressions, for the rank of the faulty function and the time beside pytest.

usage: regressions.py CASES.json CLONES ENVIRONMENTS [ID...]

CLONES holds a clone of each case's repository, named as on GitHub. ENVIRONMENTS holds a virtual
environment of the same name with the case's packages.
"""

import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import FOREWARN, forewarn_json, measure, output

# The rank of a faulty function that is not among the suspects.
UNRANKED = 999
TESTS_FAILED_STATUS = 1

# One regression, as CASES.json describes it.
Case = dict[str, Any]


@dataclass
class Result:
    rank: int
    confirmed_rank: int
    triage_seconds: float
    pytest_seconds: float


def repository_name(case: Case) -> str:
    owner_and_name: str = case["repo"]
    return owner_and_name.split("/")[1]


def use_environment(case: Case, environments: str) -> str:
    """Makes later commands run tests as the case needs, and returns its interpreter."""
    python = str(Path(environments, repository_name(case), "bin/python").absolute())
    os.environ.update(
        FOREWARN_PYTHON=python,
        PYTHONPATH=case["pythonpath"],
        PYTEST_ADDOPTS=" ".join(case["pytest_args"]),
    )
    return python


def check_out_bad_commit(case: Case, clones: str, checkout: Path) -> None:
    clone = Path(clones, repository_name(case))
    output("git", "clone", "--quiet", "--shared", "--no-checkout", clone, checkout)
    output("git", "checkout", "--quiet", case["bad"], cwd=checkout)


def best_faulty_rank(case: Case, triage_report: Any) -> int:
    for rank, suspect in enumerate(triage_report["suspects"], start=1):
        if f"{suspect['path']}::{suspect['name']}" in case["faulty_functions"]:
            return rank
    return UNRANKED


def run_case(case: Case, python: str, checkout: Path) -> Result:
    # The test that shows the regression came only with its fix.
    output("git", "checkout", case["fix"], "--", *case["test_files_from_fix"], cwd=checkout)
    triage = ["triage", case["failing_test"], "--good", case["good"]]
    # This is timed first, so that it meets no record and no bytecode.
    triage_cost = measure(FOREWARN, "--format=json", *triage, cwd=checkout)
    pytest = [python, "-m", "pytest", "--continue-on-collection-errors"]
    pytest_cost = measure(*pytest, cwd=checkout, statuses=(TESTS_FAILED_STATUS,))
    return Result(
        rank=best_faulty_rank(case, forewarn_json(*triage, cwd=checkout)),
        confirmed_rank=best_faulty_rank(case, forewarn_json(*triage, "--confirm", cwd=checkout)),
        triage_seconds=triage_cost.seconds,
        pytest_seconds=pytest_cost.seconds,
    )


def print_tops(label: str, ranks: list[int]) -> None:
    tops = [f"Top-{limit} {sum(rank <= limit for rank in ranks)}" for limit in (1, 5)]
    print(f"{label}: {', '.join(tops)} of {len(ranks)}")


def main(cases: str, clones: str, environments: str, *wanted_ids: str) -> None:
    results = []
    print(f"{'case':<26} rank  confirmed  triage  pytest")
    for case in json.loads(Path(cases).read_text()):
        if wanted_ids and case["id"] not in wanted_ids:
            continue
        python = use_environment(case, environments)
        with tempfile.TemporaryDirectory() as folder:
            checkout = Path(folder, repository_name(case))
            check_out_bad_commit(case, clones, checkout)
            result = run_case(case, python, checkout)
        results.append(result)
        print(
            f"{case['id']:<26} {result.rank:>4} {result.confirmed_rank:>10} "
            f"{result.triage_seconds:>6.1f}s {result.pytest_seconds:>6.1f}s"
        )
    if results:
        print_tops("ranked", [result.rank for result in results])
        print_tops("confirmed", [result.confirmed_rank for result in results])


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
