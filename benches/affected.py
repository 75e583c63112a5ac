"""Seeds faults into a Python project, and counts the failing tests that `--affected` leaves out.

pytest-testmon meets the same faults, so the interpreter needs it beside pytest and coverage.py.
The clone is copied, and left as it is.
"""

import argparse
import ast
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import FOREWARN, output

HANG_SECONDS = 120
OPPOSITE_OPERATORS: dict[type[ast.AST], ast.operator] = {ast.Add: ast.Sub(), ast.Sub: ast.Add()}
# Captures a test function, without its parameters, from pytest's short summary.
FAILURE_LINE = re.compile(r"^(?:FAILED|ERROR) ([^\s\[]+)", re.MULTILINE)


@dataclass
class Fault:
    """An expression in a file, and the wrong text that replaces it."""

    path: Path
    expression: ast.expr
    replacement: str

    def applied_to(self, source: bytes) -> bytes:
        lines = source.splitlines(keepends=True)

        def offset(line: int, column: int) -> int:
            return len(b"".join(lines[: line - 1])) + column

        start = offset(self.expression.lineno, self.expression.col_offset)
        end = offset(self.expression.end_lineno or 1, self.expression.end_col_offset or 0)
        return source[:start] + self.replacement.encode() + source[end:]

    def __str__(self) -> str:
        return f"{self.path}:{self.expression.lineno}"


@dataclass
class Run:
    """One run of tests, with the test functions that failed in it."""

    failing: set[str]
    seconds: float


@dataclass
class ForewarnRun(Run):
    test_count: int


@dataclass
class Comparison:
    """How the tools did on one fault."""

    # The test functions that the fault broke.
    broken: set[str]
    whole_suite: Run
    forewarn: ForewarnRun
    testmon: Run


def faults_at(path: Path, node: ast.AST) -> Iterator[Fault]:
    if isinstance(node, ast.If | ast.IfExp):
        yield Fault(path, node.test, f"(not ({ast.unparse(node.test)}))")
    elif isinstance(node, ast.Return) and node.value:
        yield Fault(path, node.value, "None")
    elif isinstance(node, ast.BinOp) and type(node.op) in OPPOSITE_OPERATORS:
        opposite = ast.BinOp(node.left, OPPOSITE_OPERATORS[type(node.op)], node.right)
        yield Fault(path, node, f"({ast.unparse(opposite)})")
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield Fault(path, node, repr(not node.value))
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield Fault(path, node, repr(node.value + 1))


def faults_in(folder: Path) -> list[Fault]:
    faults: list[Fault] = []
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            faults.extend(faults_at(path, node))
    return faults


def output_and_seconds(*command: str) -> tuple[str, float]:
    started = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, check=False, timeout=HANG_SECONDS)
    return finished.stdout.decode(errors="replace"), time.perf_counter() - started


def run_pytest(python: str, *arguments: str) -> Run:
    text, seconds = output_and_seconds(python, "-m", "pytest", "-q", "-rfE", *arguments)
    if "during collection" in text:
        # No test ran, so there is none that a selection could have missed.
        return Run(set(), seconds)
    return Run(set(FAILURE_LINE.findall(text)), seconds)


def run_forewarn() -> ForewarnRun:
    text, seconds = output_and_seconds(FOREWARN, "test", "--affected", "--format", "json")
    tests = json.loads(text)["tests"]
    failing = {test["id"].partition("[")[0] for test in tests if test["outcome"] == "fail"}
    return ForewarnRun(failing, seconds, test_count=len(tests))


def compare_on(fault: Fault, python: str, failing_anyway: set[str]) -> Comparison | None:
    """Runs the tools with the fault in place. Returns None if it hangs, or breaks no test."""
    source = fault.path.read_bytes()
    fault.path.write_bytes(fault.applied_to(source))
    try:
        whole_suite = run_pytest(python)
        broken = whole_suite.failing - failing_anyway
        if not broken:
            return None
        forewarn = run_forewarn()
        testmon = run_pytest(python, "--testmon")
    except subprocess.TimeoutExpired:
        print(f"{fault} hangs, and is passed over")
        return None
    finally:
        fault.path.write_bytes(source)
    print(f"{fault} ran {forewarn.test_count}, missed {sorted(broken - forewarn.failing)}")
    return Comparison(broken, whole_suite, forewarn, testmon)


def print_summary(comparisons: list[Comparison], suite_size: int) -> None:
    counts: Counter[str] = Counter()
    for each in comparisons:
        counts["failing"] += len(each.broken)
        counts["missed"] += len(each.broken - each.forewarn.failing)
        counts["missed_by_testmon"] += len(each.broken - each.testmon.failing)
    print(f"{len(comparisons)} faults; test functions: {dict(counts)}")
    if not comparisons:
        return
    figures = {
        "forewarn, s": [each.forewarn.seconds for each in comparisons],
        "pytest-testmon, s": [each.testmon.seconds for each in comparisons],
        "pytest, s": [each.whole_suite.seconds for each in comparisons],
        "share of tests run": [each.forewarn.test_count / suite_size for each in comparisons],
    }
    for name, values in figures.items():
        print(f"{name}: median {statistics.median(values):.2f}, mean {statistics.mean(values):.2f}")


def run_benchmark(arguments: argparse.Namespace, scratch: Path) -> None:
    output("git", "clone", "--quiet", arguments.clone, scratch / "clone")
    os.chdir(scratch / "clone")
    state = scratch / "state"
    state.mkdir()
    os.environ.update(
        FOREWARN_PYTHON=arguments.python,
        FOREWARN_STATE_DIR=str(state / "forewarn"),
        TESTMON_DATAFILE=str(state / "testmon"),
        PYTHONPATH=os.path.abspath("src"),
        PYTHONPYCACHEPREFIX=str(scratch / "bytecode"),
    )
    # Both tools record the sound project once, and meet each fault with only that record.
    failing_anyway = run_pytest(arguments.python, "--testmon").failing
    suite_size = run_forewarn().test_count
    sound_state = scratch / "sound-state"
    shutil.copytree(state, sound_state)

    faults = faults_in(Path(arguments.source))
    random.Random(arguments.seed).shuffle(faults)
    comparisons = []
    for fault in faults:
        comparison = compare_on(fault, arguments.python, failing_anyway)
        if comparison:
            comparisons.append(comparison)
        shutil.rmtree(state)
        shutil.copytree(sound_state, state)
        if len(comparisons) == arguments.faults:
            break
    print_summary(comparisons, suite_size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("source", help="the folder to seed faults into, such as src")
    parser.add_argument("python")
    parser.add_argument("--faults", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run_benchmark(arguments, Path(scratch))


if __name__ == "__main__":
    main()
