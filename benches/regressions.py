"""Runs `triage --confirm` on real regressions, beside the plain runner.

    regressions.py CASES.json CLONES --python PYTHON [ID...]
    regressions.py JAVA-CASES.json CLONES --jdk8 HOME [ID...]

CLONES holds a repository for each case's `repo`, as OWNER+NAME or OWNER+NAME/repo. Java cases are
staged by the `stage_java.py` that lies beside their file. The plain runner is pytest on the whole
suite, or `mvn test -Dtest=...` on the failing test. Both sides start with nothing built or recorded.
"""

import argparse
import json
import os
import runpy
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import clone_of, forewarn_json, measure, output

# The rank of a faulty method that is not among the suspects.
UNRANKED = 999
TESTS_FAILED_STATUS = 1

# One regression, as its file describes it.
Case = dict[str, Any]


@dataclass
class Result:
    rank: int
    confirmed_rank: int
    cause_size: int
    run_count: int
    triage_seconds: float
    plain_seconds: float


def check_out_python_case(case: Case, checkout: Path, python: str) -> None:
    """Also makes later commands run tests as the case needs."""
    os.environ.update(
        FOREWARN_PYTHON=python,
        PYTHONPATH=case["pythonpath"],
        PYTEST_ADDOPTS=" ".join(case["pytest_args"]),
    )
    output("git", "checkout", "--quiet", case["bad"], cwd=checkout)


def stage_python(case: Case, checkout: Path, python: str) -> tuple[list[str], list[str]]:
    """Returns the plain command, and the runner's arguments for forewarn."""
    check_out_python_case(case, checkout, python)
    # The test that shows the regression came only with its fix.
    output("git", "checkout", "-q", case["fix"], "--", *case["test_files_from_fix"], cwd=checkout)
    return [python, "-m", "pytest", "--continue-on-collection-errors"], []


def stage_java(case: Case, checkout: Path, cases: Path, jdk8: str) -> tuple[list[str], list[str]]:
    os.environ.pop("JAVA_HOME", None)
    if case["jdk"] == 8:
        os.environ["JAVA_HOME"] = jdk8
    runpy.run_path(str(cases.with_name("stage_java.py")))["stage"](case, checkout)
    plain = ["mvn", "-B", "test", f"-Dtest={case['failing_test']}", *case["maven_args"]]
    return plain, case["maven_args"]


def is_faulty(case: Case, suspect: Any) -> bool:
    name = f"{suspect['path']}::{suspect['name'].partition('(')[0]}"
    if name not in (case.get("faulty_functions") or case["faulty_methods"]):
        return False
    # The lines tell a method from its overloads.
    ranges = case.get("faulty_lines", {}).get(name)
    return not ranges or any(first <= suspect["line"] <= last for first, last in ranges)


def best_faulty_rank(case: Case, report: Any) -> int:
    ranked = enumerate(report["suspects"], start=1)
    return next((rank for rank, suspect in ranked if is_faulty(case, suspect)), UNRANKED)


def run_case(case: Case, checkout: Path, arguments: argparse.Namespace) -> Result:
    if "jdk" in case:
        plain, runner_arguments = stage_java(case, checkout, arguments.cases, arguments.jdk8)
    else:
        plain, runner_arguments = stage_python(case, checkout, arguments.python)
    plain_cost = measure(*plain, cwd=checkout, statuses=(TESTS_FAILED_STATUS,))
    output("git", "clean", "-qfdX", cwd=checkout)

    triage = ["triage", case["failing_test"], "--good", case["good"]]
    started = time.perf_counter()
    confirmed = forewarn_json(*triage, "--confirm", "--", *runner_arguments, cwd=checkout)
    triage_seconds = time.perf_counter() - started
    ranked: Any = {"suspects": []}
    if arguments.unconfirmed:
        ranked = forewarn_json(*triage, "--", *runner_arguments, cwd=checkout)
    checkout.with_name("confirmed.json").write_text(json.dumps(confirmed, indent=1))
    return Result(
        rank=best_faulty_rank(case, ranked),
        confirmed_rank=best_faulty_rank(case, confirmed),
        cause_size=len(confirmed["cause"]),
        run_count=confirmed["runs"],
        triage_seconds=triage_seconds,
        plain_seconds=plain_cost.seconds,
    )


def print_summary(results: list[Result], has_unconfirmed_ranks: bool) -> None:
    ranks_by_label = {"confirmed": [result.confirmed_rank for result in results]}
    if has_unconfirmed_ranks:
        ranks_by_label["unconfirmed"] = [result.rank for result in results]
    for label, ranks in ranks_by_label.items():
        tops = [f"Top-{limit} {sum(rank <= limit for rank in ranks)}" for limit in (1, 3, 5)]
        print(f"{label}: {', '.join(tops)} of {len(ranks)}")
    sizes = [result.cause_size for result in results if result.cause_size]
    print(f"proved: {len(sizes)}, with a median of {statistics.median(sizes or [0])} methods")
    ratio = statistics.median(each.triage_seconds / each.plain_seconds for each in results)
    extra = statistics.median(each.triage_seconds - each.plain_seconds for each in results)
    print(f"at the median, triage takes {ratio:.2f} times as long, or {extra:.1f} s more")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("ids", nargs="*", help="run only these cases")
    parser.add_argument("--python", help="an interpreter with the packages of the Python cases")
    parser.add_argument("--jdk8", help="the home of the JDK for the cases that need Java 8")
    parser.add_argument("--unconfirmed", action="store_true", help="rank without --confirm too")
    parser.add_argument("--keep", type=Path, help="leave the checkouts and answers in this folder")
    arguments = parser.parse_intermixed_args()

    results = []
    print(f"{'case':<26} rank  confirmed  cause  runs  triage   plain")
    for case in json.loads(arguments.cases.read_text()):
        if arguments.ids and case["id"] not in arguments.ids:
            continue
        with tempfile.TemporaryDirectory() as folder:
            checkout = Path(arguments.keep or folder, case["id"], case["repo"].split("/")[1])
            clone_of(case["repo"], arguments.clones, checkout)
            try:
                result = run_case(case, checkout, arguments)
            except subprocess.CalledProcessError as error:
                print(f"{case['id']:<26} is left out: {error}", flush=True)
                continue
        results.append(result)
        rank = result.rank if arguments.unconfirmed else "-"
        print(
            f"{case['id']:<26} {rank:>4} {result.confirmed_rank:>10} {result.cause_size:>6} "
            f"{result.run_count:>5} {result.triage_seconds:>6.1f}s {result.plain_seconds:>6.1f}s",
            flush=True,
        )
    if results:
        print_summary(results, arguments.unconfirmed)


if __name__ == "__main__":
    main()
