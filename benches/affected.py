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
from pathlib import Path

from common import FOREWARN, output

HANG_SECONDS = 120
OPPOSITES: dict[type[ast.AST], ast.operator] = {ast.Add: ast.Sub(), ast.Sub: ast.Add()}


def mutations(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Expressions, each with the wrong text that replaces it."""
    if isinstance(node, ast.If | ast.IfExp):
        yield node.test, f"(not ({ast.unparse(node.test)}))"
    elif isinstance(node, ast.Return) and node.value:
        yield node.value, "None"
    elif isinstance(node, ast.BinOp) and type(node.op) in OPPOSITES:
        yield node, f"({ast.unparse(ast.BinOp(node.left, OPPOSITES[type(node.op)], node.right))})"
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield node, repr(not node.value if isinstance(node.value, bool) else node.value + 1)


def mutated(source: bytes, node: ast.expr, text: str) -> bytes:
    lines = source.splitlines(keepends=True)
    start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
    end = len(b"".join(lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
    return source[:start] + text.encode() + source[end:]


def timed(*command: str) -> tuple[str, float]:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False, timeout=HANG_SECONDS)
    return done.stdout.decode(errors="replace"), time.perf_counter() - started


def pytest(python: str, *arguments: str) -> tuple[set[str], float]:
    """The failing tests, and the time."""
    text, seconds = timed(python, "-m", "pytest", "-q", "-rfE", *arguments)
    if "during collection" in text:
        return set(), seconds
    return set(re.findall(r"^(?:FAILED|ERROR) ([^\s\[]+)", text, re.MULTILINE)), seconds


def forewarn() -> tuple[set[str], float, int]:
    text, seconds = timed(FOREWARN, "test", "--affected", "--format", "json")
    tests = json.loads(text)["tests"]
    failing = {test["id"].partition("[")[0] for test in tests if test["outcome"] == "fail"}
    return failing, seconds, len(tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("source", help="the folder to seed faults into, such as src")
    parser.add_argument("python")
    parser.add_argument("--faults", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output("git", "clone", "--quiet", given.clone, f"{folder}/clone")
        os.chdir(f"{folder}/clone")
        state, saved = Path(folder, "state"), Path(folder, "saved")
        state.mkdir()
        os.environ.update(
            FOREWARN_PYTHON=given.python,
            FOREWARN_STATE_DIR=str(state / "forewarn"),
            TESTMON_DATAFILE=str(state / "testmon"),
            PYTHONPATH=os.path.abspath("src"),
            PYTHONPYCACHEPREFIX=f"{folder}/bytecode",
        )
        failing_anyway, _ = pytest(given.python, "--testmon")
        *_, total = forewarn()
        shutil.copytree(state, saved)

        faults = [
            (path, *mutation)
            for path in sorted(Path(given.source).rglob("*.py"))
            for node in ast.walk(ast.parse(path.read_bytes()))
            for mutation in mutations(node)
        ]
        random.Random(given.seed).shuffle(faults)
        rows: list[tuple[float, float, float, float]] = []
        counts: Counter[str] = Counter()
        for path, node, text in faults:
            source = path.read_bytes()
            path.write_bytes(mutated(source, node, text))
            try:
                failing, whole_time = pytest(given.python)
                if failing := failing - failing_anyway:
                    ours, our_time, ran = forewarn()
                    theirs, their_time = pytest(given.python, "--testmon")
                    rows.append((our_time, their_time, whole_time, ran / total))
                    counts.update(failing=len(failing), missed=len(failing - ours))
                    counts.update(missed_by_testmon=len(failing - theirs))
                    print(f"{path}:{node.lineno} ran {ran}, missed {sorted(failing - ours)}")
            except subprocess.TimeoutExpired:
                print(f"{path}:{node.lineno} hangs, and is passed over")
            path.write_bytes(source)
            shutil.rmtree(state)
            shutil.copytree(saved, state)
            if len(rows) == given.faults:
                break
    print(f"{len(rows)} faults; test functions: {dict(counts)}")
    names = ("forewarn, s", "pytest-testmon, s", "pytest, s", "share of tests run")
    for name, values in zip(names, zip(*rows)):
        print(f"{name}: median {statistics.median(values):.2f}, mean {statistics.mean(values):.2f}")


if __name__ == "__main__":
    main()
