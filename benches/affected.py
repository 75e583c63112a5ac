"""Counts the failing tests that `--affected` leaves out, and the tests that it runs.

`prepare` copies a clone into a work folder, draws seeded faults and real commits, and stores what
the project's own tool and pytest-testmon make of each. It can be run again to draw more. `judge`
adds forewarn's answers, and `report` prints the tables.
"""

import argparse
import os
import pickle
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from common import output
from selection.answers import RecordedCommit
from selection.changes import Change, load_changes, save_changes
from selection.faults import FAULT_KINDS, Kind
from selection.report import print_report
from selection.suites import MavenSuite, PytestSuite, Suite
from selection.truth import Project, given_changes, real_changes, seeded_changes

MISSES_SHOWN = 3


def prepare(arguments: argparse.Namespace) -> None:
    work = arguments.work.resolve()
    clone = work / "clone"
    if not clone.exists():
        output("git", "clone", "--quiet", arguments.clone, clone)
        # Without a remote, the branch is its own base wherever it is moved to.
        output("git", "remote", "remove", "origin", cwd=clone)
    suite: Suite = MavenSuite(arguments.maven)
    if arguments.python:
        suite = PytestSuite(os.path.abspath(arguments.python), arguments.pytest_options)
    head = output("git", "rev-parse", "HEAD", cwd=arguments.clone).strip()
    project = Project(work, suite, head, arguments.source, arguments.unreliable)
    (work / "project.pickle").write_bytes(pickle.dumps(project))
    changes = load_changes(work)
    known = {change.name for change in changes if change.kind != Kind.UNDONE_COMMIT}
    patch_files = [file.resolve() for file in arguments.patch if file.stem not in known]
    os.chdir(clone)

    def draw(new_changes: Iterator[Change], counts: Callable[[Change], bool], wanted: int) -> None:
        while sum(map(counts, changes)) < wanted and (change := next(new_changes, None)):
            changes.append(change)
            save_changes(work, changes)
            print(f"{change.kind} {change.name}: {len(change.failing)} failing", flush=True)

    draw(seeded_changes(project, known), is_fault_with_failures, arguments.faults)
    draw(real_changes(project, known), lambda each: each.kind == Kind.COMMIT, arguments.commits)
    patch_count = len(arguments.patch)
    draw(given_changes(project, patch_files), lambda each: each.kind == Kind.PATCH, patch_count)


def is_fault_with_failures(change: Change) -> bool:
    return change.kind in FAULT_KINDS and bool(change.failing)


def judge(arguments: argparse.Namespace) -> None:
    work = arguments.work.resolve()
    project: Project = pickle.loads((work / "project.pickle").read_bytes())
    changes = load_changes(work)
    os.chdir(work / "clone")
    wanted = [each for each in changes if re.search(arguments.only, f"{each.kind} {each.name}")]
    for base in dict.fromkeys(change.base for change in wanted):
        recorded = RecordedCommit(project, base)
        for change in wanted:
            if change.base == base:
                change.selected[arguments.label] = recorded.selection_for(change, arguments.run)
                save_changes(work, changes)
                print_answer(change, arguments.label)


def print_answer(change: Change, label: str) -> None:
    counts = {tool: change.count_run_by(tool) for tool in change.selected}
    print(f"{change.kind} {change.name}: {len(change.failing)} failing, run {counts}", flush=True)
    missed = sorted(change.missed_by(label))
    if missed:
        print(f"  MISSED {len(missed)}, such as {missed[:MISSES_SHOWN]}", flush=True)


def report(arguments: argparse.Namespace) -> None:
    print_report({work.name: load_changes(work) for work in arguments.work}, arguments.label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)

    step = steps.add_parser("prepare")
    step.set_defaults(step=prepare)
    step.add_argument("work", type=Path)
    step.add_argument("clone", type=Path)
    step.add_argument("source", nargs="+", help="a folder of production code, such as src")
    tool = step.add_mutually_exclusive_group(required=True)
    tool.add_argument("--python", help="an interpreter that has pytest and pytest-testmon")
    tool.add_argument("--maven", help="the command, such as mvn or ./mvnw")
    step.add_argument("--pytest-options", default="")
    step.add_argument("--faults", type=int, default=24, help="how many must make a test fail")
    step.add_argument("--commits", type=int, default=8)
    step.add_argument("--patch", type=Path, nargs="+", default=[], help="further changes to try")
    step.add_argument("--unreliable", help="a pattern for tests whose failures do not count")

    step = steps.add_parser("judge")
    step.set_defaults(step=judge)
    step.add_argument("work", type=Path)
    step.add_argument("--label", default="forewarn", help="the name to store the answers under")
    step.add_argument("--only", default="", help="a pattern for the changes' kinds and names")
    step.add_argument(
        "--run", action="store_true", help="run `test --affected`, where `order tests` is quicker"
    )

    step = steps.add_parser("report")
    step.set_defaults(step=report)
    step.add_argument("work", type=Path, nargs="+")
    step.add_argument("--label", default="forewarn")

    arguments = parser.parse_args()
    arguments.step(arguments)


if __name__ == "__main__":
    main()
