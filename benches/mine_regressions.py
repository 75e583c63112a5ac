"""Finds real regressions in a Python project's history, and prints each as a line of JSON.

    mine_regressions.py CLONE OWNER/NAME src/package PYTHON

A regression is a test that a fix added or changed, and that passes on some earlier commit, fails on
that commit's child, and passes on the fix. The candidates for that child are the commits that wrote
the lines around the fix. The cases have the fields that `generation.py` reads.
"""

import argparse
import ast
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import output

FIX_WORDS = "fix|regress|revert|restore|broke|again|no longer"
# Fixes with these words are tried first, since most others mend what never worked.
REGRESSION_WORDS = re.compile("regress|revert|restore|broke|again|no longer", re.IGNORECASE)
CANDIDATES_PER_FIX = 3
SECONDS_PER_RUN = 20


@dataclass
class Project:
    clone: Path
    name: str
    package: str
    python: str
    # The fix's files are laid out here, with the package of the commit that is being tried.
    stage: Path

    def git(self, *arguments: str) -> str:
        return output("git", *arguments, cwd=self.clone, check=False)

    def python_path(self) -> str:
        return str(Path(self.package).parent)

    def extract(self, commit: str, *paths: str) -> None:
        command = ["git", "archive", commit, *paths]
        archive = subprocess.run(command, cwd=self.clone, capture_output=True, check=False)
        if archive.returncode == 0:
            subprocess.run(["tar", "x", "-C", self.stage], input=archive.stdout, check=True)

    def outcomes(self, commit: str, tests: list[str]) -> dict[str, str]:
        """Runs the staged tests on the package as that commit has it."""
        shutil.rmtree(self.stage / self.package, ignore_errors=True)
        self.extract(commit, self.package)
        if not (self.stage / self.package).is_dir():
            return {}
        command = [self.python, "-m", "pytest", "-q", "-rA", "--tb=no", *tests]
        environment = os.environ | {"PYTHONPATH": str(self.stage / self.python_path())}
        try:
            finished = subprocess.run(
                command,
                cwd=self.stage,
                env=environment,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=SECONDS_PER_RUN,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return {}
        lines = re.findall(r"^(PASSED|FAILED) (.+?)(?: - .*)?$", finished.stdout, re.MULTILINE)
        return {test: outcome for outcome, test in lines}


def test_functions(source: str) -> dict[str, str]:
    """Maps each test function's name, as pytest writes it after the path, to its syntax tree."""
    try:
        module = ast.parse(source)
    except SyntaxError:
        return {}
    functions = {}
    for node in module.body:
        prefix = f"{node.name}::" if isinstance(node, ast.ClassDef) else ""
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        for member in members:
            if isinstance(member, ast.FunctionDef) and member.name.startswith("test"):
                functions[prefix + member.name] = ast.dump(member)
    return functions


def tests_changed_by(project: Project, fix: str, paths: list[str]) -> Iterator[str]:
    for path in paths:
        if Path(path).name.startswith("test_") and path.endswith(".py"):
            before = test_functions(project.git("show", f"{fix}^:{path}"))
            after = test_functions(project.git("show", f"{fix}:{path}"))
            yield from (f"{path}::{name}" for name in after if after[name] != before.get(name))


def writers_of_fixed_lines(project: Project, fix: str, sources: list[str]) -> list[str]:
    writers: Counter[str] = Counter()
    for path in sources:
        patch = project.git("diff", "-U1", f"{fix}^", fix, "--", path)
        hunks = re.findall(r"^@@ -([1-9]\d*),([1-9]\d*) ", patch, re.MULTILINE)
        if hunks:
            ranges = [f"-L{start},+{count}" for start, count in hunks]
            blame = project.git("blame", "-w", "-l", "-s", *ranges, f"{fix}^", "--", path)
            writers.update(re.findall(r"^[0-9a-f]{40}", blame, re.MULTILINE))
    return [commit for commit, _ in writers.most_common(CANDIDATES_PER_FIX)]


def regression_mended_by(project: Project, fix: str) -> dict[str, Any] | None:
    paths = project.git("diff", "--name-only", f"{fix}^", fix).splitlines()
    sources = [path for path in paths if re.fullmatch(rf"{project.package}/.*\.py", path)]
    tests = list(tests_changed_by(project, fix, paths))
    if not sources or not tests:
        return None
    shutil.rmtree(project.stage)
    project.stage.mkdir()
    project.extract(fix)
    before_fix = project.outcomes(f"{fix}^", tests)
    failing = [test for test, outcome in before_fix.items() if outcome == "FAILED"]
    if not failing:
        return None
    for bad in writers_of_fixed_lines(project, fix, sources):
        good = project.git("rev-parse", f"{bad}^").strip()
        witnesses = failing
        for commit, wanted in [(good, "PASSED"), (bad, "FAILED"), (fix, "PASSED")]:
            if witnesses:
                outcomes = project.outcomes(commit, witnesses)
                witnesses = [test for test in witnesses if outcomes.get(test) == wanted]
        if witnesses:
            return {
                "id": f"{project.name.split('/')[1]}-{fix[:8]}",
                "repo": project.name,
                "good": good,
                "bad": bad,
                "fix": fix,
                "failing_test": witnesses[0],
                "pytest_args": [],
                "pythonpath": project.python_path(),
                "faulty_functions": sources,
            }
    return None


def fixes_since(project: Project, year: int) -> list[str]:
    search = ["-E", "-i", f"--grep={FIX_WORDS}", f"--since={year}-01-01", "--no-merges"]
    log = project.git("log", "-z", "--format=%H %B", *search, "--", project.package)
    entries = [entry for entry in log.split("\0") if entry]
    entries.sort(key=lambda entry: REGRESSION_WORDS.search(entry) is None)
    return [entry.split()[0] for entry in entries]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clone", type=Path)
    parser.add_argument("name", help="the project's owner and name")
    parser.add_argument("package", help="the package's folder in the project")
    parser.add_argument("python", help="an interpreter with what the project's tests need")
    parser.add_argument("--since", type=int, default=2018, metavar="YEAR")
    parser.add_argument("--cases", type=int, default=6, help="stop after this many")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as stage:
        project = Project(
            arguments.clone, arguments.name, arguments.package, arguments.python, Path(stage)
        )
        bad_commits = set()
        for fix in fixes_since(project, arguments.since):
            case = regression_mended_by(project, fix)
            if case and case["bad"] not in bad_commits:
                bad_commits.add(case["bad"])
                print(json.dumps(case), flush=True)
            if len(bad_commits) == arguments.cases:
                break


if __name__ == "__main__":
    main()
