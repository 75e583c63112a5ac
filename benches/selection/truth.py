"""Draws faults and commits, and finds what each breaks and what pytest-testmon selects for it."""

import os
import random
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import output

from selection.changes import TESTMON, Change, apply, patch_of, reset_to, start_afresh_at
from selection.faults import FAULT_KINDS, Fault, Kind, data_faults, java_faults, python_faults
from selection.suites import CoveredLines, Limits, Outcomes, PytestSuite, Suite, UnfinishedRun

# A fault hangs if the tests take this many times as long as they do without it. The wall time
# gets more room, since it depends on what else the machine is doing.
HANG_CPU_FACTOR = 3
HANG_WALL_FACTOR = 10
# Pathspecs of git for the places where pytest and Maven projects keep their tests.
TEST_FOLDERS = ["tests", "*src/test/*"]


@dataclass
class Project:
    """A project whose clone is the current folder."""

    work: Path
    suite: Suite
    # The newest commit, which the faults are seeded into.
    head: str
    # The folders of production code.
    sources: list[str]
    # Matches the tests whose failures mean nothing, such as those that assert on the clock.
    unreliable: str | None


class Baseline:
    """The tests' outcomes on a commit as it is, and testmon's record of it."""

    def __init__(self, project: Project, commit: str) -> None:
        """Checks the commit out, and runs its tests."""
        self.project = project
        self.commit = commit
        self.testmon_record = project.work / "testmon" / commit
        start_afresh_at(commit)
        cpu_before = children_cpu_seconds()
        started = time.monotonic()
        if isinstance(project.suite, PytestSuite):
            shutil.rmtree(self.testmon_record, ignore_errors=True)
            self.testmon_record.mkdir(parents=True)
            outcomes = self.run_testmon(project.suite, self.testmon_record)
        else:
            outcomes = project.suite.run(Limits())
        self.limits = Limits(
            cpu_seconds=round(HANG_CPU_FACTOR * (children_cpu_seconds() - cpu_before)) + 1,
            wall_seconds=round(HANG_WALL_FACTOR * (time.monotonic() - started)) + 1,
        )
        self.tests = outcomes.tests
        self.failing = outcomes.failed

    def run_testmon(self, suite: PytestSuite, record: Path, *options: str) -> Outcomes:
        return suite.run_module(
            Limits(), "pytest", "--testmon", *options, TESTMON_DATAFILE=str(record / "data")
        )

    def selected_by_testmon(self, suite: PytestSuite) -> set[str]:
        copy = self.project.work / "testmon-copy"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.testmon_record, copy)
        outcomes = self.run_testmon(suite, copy, "--collect-only")
        return outcomes.tests | outcomes.unloadable_among(self.tests)

    def try_patch(self, kind: Kind, name: str, patch: bytes) -> Iterator[Change]:
        """Yields what the patch does to this commit, unless it keeps the tests from finishing."""
        suite = self.project.suite
        reset_to(self.commit)
        apply(patch)
        try:
            outcomes = suite.run(self.limits)
            selected = {}
            if isinstance(suite, PytestSuite):
                selected[TESTMON] = self.selected_by_testmon(suite)
        except UnfinishedRun as reason:
            print(f"{name} keeps the tests from finishing, and is passed over. {reason}")
            return
        finally:
            reset_to(self.commit)
        unloadable = outcomes.unloadable_among(self.tests)
        failing = (outcomes.failed | unloadable) - self.failing
        if self.project.unreliable:
            failing = {test for test in failing if not re.search(self.project.unreliable, test)}
        yield Change(
            kind,
            name,
            self.commit,
            patch,
            tests=outcomes.tests | unloadable,
            failing=failing,
            breaks_build=not outcomes.tests,
            selected=selected,
        )


def children_cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def run_and_watch(suite: Suite) -> tuple[Outcomes, CoveredLines, list[Path]]:
    """Runs the tests with coverage, and finds the data files that they read by access times."""
    tracked = [Path(path) for path in output("git", "ls-files", "-z").split("\0") if path]
    candidates = {}
    for path in tracked:
        copy = suite.file_that_tests_read(path)
        # The tool reads its own settings too, and those are not data.
        is_settings = (
            len(path.parts) == 1 or path.parts[0].startswith(".") or path.name == "pom.xml"
        )
        if path.suffix != suite.source_suffix and not is_settings and copy.is_file():
            os.utime(copy, ns=(0, copy.stat().st_mtime_ns))
            candidates[path] = copy
    outcomes, covered = suite.run_with_coverage()
    data_files = [path for path, copy in candidates.items() if copy.stat().st_atime_ns > 0]
    return outcomes, covered, data_files


def draw_faults(project: Project, covered: CoveredLines, data_files: list[Path]) -> Iterator[Fault]:
    """Yields a fault of each kind in turn, at random but always in the same order."""
    faults_in = python_faults if isinstance(project.suite, PytestSuite) else java_faults
    faults = [fault for path in data_files for fault in data_faults(path)]
    for path, lines in sorted(covered.items()):
        if lines and any(path.is_relative_to(source) for source in project.sources):
            faults.extend(faults_in(path, lines))
    random.Random(1).shuffle(faults)
    piles = [[fault for fault in faults if fault.kind == kind] for kind in FAULT_KINDS]
    while any(piles):
        for pile in piles:
            if pile:
                yield pile.pop()


def seeded_changes(project: Project, known: set[str]) -> Iterator[Change]:
    """Yields seeded faults, other than those whose names are known."""
    baseline = Baseline(project, project.head)
    outcomes, covered, data_files = run_and_watch(project.suite)
    baseline.failing |= outcomes.failed
    print(f"{len(baseline.tests)} tests, of which these fail anyway: {sorted(baseline.failing)}")
    for number, fault in enumerate(draw_faults(project, covered, data_files)):
        name = f"{number}:{fault.path}"
        if name not in known:
            fault.seed()
            yield from baseline.try_patch(fault.kind, name, patch_of())


def real_changes(project: Project, known: set[str]) -> Iterator[Change]:
    """Yields the commits of the main line that change production code or its data, newest first."""
    log = output("git", "rev-list", "--first-parent", project.head, "--", *project.sources)
    baselines: dict[str, Baseline] = {}

    def baseline_at(commit: str) -> Baseline:
        if commit not in baselines:
            baselines[commit] = Baseline(project, commit)
        return baselines[commit]

    for commit in log.split():
        name = commit[:10]
        if name in known:
            continue
        parent = output("git", "rev-parse", f"{commit}^").strip()
        try:
            if patch_of(parent, commit, "--", *TEST_FOLDERS):
                undoing = patch_of(commit, parent, "--", *project.sources)
                yield from baseline_at(commit).try_patch(Kind.UNDONE_COMMIT, name, undoing)
            yield from baseline_at(parent).try_patch(Kind.COMMIT, name, patch_of(parent, commit))
        except UnfinishedRun as reason:
            print(f"The tests do not finish around {name}, which is passed over. {reason}")


def given_changes(project: Project, patch_files: list[Path]) -> Iterator[Change]:
    baseline = Baseline(project, project.head)
    for file in patch_files:
        yield from baseline.try_patch(Kind.PATCH, file.stem, file.read_bytes())
