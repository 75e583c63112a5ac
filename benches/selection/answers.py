"""Asks forewarn which tests it runs for a change, in the clone that is the current folder."""

import json
import os
import shutil
import subprocess

from common import FOREWARN

from selection.changes import Change, apply, reset_to, start_afresh_at
from selection.truth import Project

FAILING_TESTS_STATUS = 1
BROKEN_BUILD_STATUS = 3


class RecordedCommit:
    """A commit on which forewarn has run all tests. Each change meets only that record."""

    def __init__(self, project: Project, commit: str) -> None:
        self.project = project
        self.commit = commit
        self.state = project.work / "state"
        self.saved_state = project.work / "saved-state"
        start_afresh_at(commit)
        shutil.rmtree(self.state, ignore_errors=True)
        shutil.rmtree(self.saved_state, ignore_errors=True)
        recording = self.forewarn("test")
        if recording.returncode > FAILING_TESTS_STATUS:
            raise RuntimeError(recording.stderr)
        if recording.returncode == FAILING_TESTS_STATUS:
            print(f"Tests fail under forewarn on {commit}: {recording.stderr[-500:]}")
        shutil.copytree(self.state, self.saved_state)

    def forewarn(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        variables = self.project.suite.environment() | {"FOREWARN_STATE_DIR": str(self.state)}
        return subprocess.run(
            [FOREWARN, "--format=json", *arguments],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=False,
        )

    def selection_for(self, change: Change, runs_tests: bool) -> set[str]:
        shutil.rmtree(self.state)
        shutil.copytree(self.saved_state, self.state)
        apply(change.patch)
        try:
            # Only a run shows whether a broken build is noticed.
            if runs_tests or change.breaks_build:
                return self.tests_run(change)
            listed = self.tests_listed_as_affected(change)
            if change.failing <= listed:
                return listed
            # A run loads every file of tests, and so meets a broken import that no listing shows.
            return self.tests_run(change)
        finally:
            reset_to(self.commit)

    def tests_listed_as_affected(self, change: Change) -> set[str]:
        """Like a run, this leaves out only the tests that are listed as unaffected."""
        listing = self.forewarn("order", "tests")
        if listing.returncode != 0:
            raise RuntimeError(listing.stderr)
        listed = json.loads(listing.stdout)["tests"]
        counted_as = self.project.suite.counted_as
        affected = {counted_as(test["id"]) for test in listed if test["affected"]}
        # The rows of a parameterized test count as one, which runs if any of them does.
        return change.tests - ({counted_as(test["id"]) for test in listed} - affected)

    def tests_run(self, change: Change) -> set[str]:
        run = self.forewarn("test", "--affected")
        if change.breaks_build and run.returncode in (FAILING_TESTS_STATUS, BROKEN_BUILD_STATUS):
            return change.tests
        if run.returncode > FAILING_TESTS_STATUS:
            print(f"{change.name} ends with status {run.returncode}: {run.stderr}")
        results = json.loads(run.stdout)["tests"] if run.stdout else []
        selected = {self.project.suite.counted_as(result["id"]) for result in results}
        failed = [result["id"] for result in results if result["outcome"] == "fail"]
        if change.failing and not failed:
            # The tests may have run, but that is worth nothing if their failures were not shown.
            return selected - change.failing
        # A file that cannot be imported fails under its own name, for all of its tests.
        file_prefixes = tuple(f"{name}::" for name in failed)
        return selected | {test for test in change.tests if test.startswith(file_prefixes)}
