"""Runs a project's tests with its own tool, in the current folder. This is the truth."""

import json
import os
import re
import resource
import signal
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol
from xml.etree import ElementTree

from common import ROOT, output

JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.14"
# A test whose id starts with this is any test.
WHOLE_SUITE = ""

CoveredLines = dict[Path, set[int]]


class UnfinishedRun(Exception):
    """The tests hung, or their process died."""


@dataclass
class Limits:
    """A run that takes more than either of these is taken to hang."""

    cpu_seconds: int = 3600
    wall_seconds: int = 3600


@dataclass
class Outcomes:
    """What one run of tests reported."""

    tests: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    # How the ids start of the tests that could not be compiled, imported or set up.
    unloadable: set[str] = field(default_factory=set)

    def unloadable_among(self, tests: Iterable[str]) -> set[str]:
        return {test for test in tests if test.startswith(tuple(self.unloadable))}


class Suite(Protocol):
    """A project's tests, and the tool that runs them."""

    source_suffix: str

    def environment(self) -> dict[str, str]:
        """Gives the variables under which forewarn runs the tests as the plain tool does."""

    def run(self, limits: Limits) -> Outcomes: ...

    def run_with_coverage(self) -> tuple[Outcomes, CoveredLines]: ...

    def file_that_tests_read(self, path: Path) -> Path:
        """Gives the build's copy of a data file, or the file itself if there is no build."""

    def counted_as(self, test: str) -> str:
        """Gives the id under which the benchmark counts a test that a tool has named."""


def run_within(limits: Limits, *command: str, **variables: str) -> str:
    """Runs a command with further environment variables, and returns all that it printed."""

    def limit_cpu() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (limits.cpu_seconds, limits.cpu_seconds))

    with subprocess.Popen(
        command,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=limit_cpu,  # noqa: PLW1509 (There are no threads.)
        process_group=0,
    ) as child:
        try:
            printed, _ = child.communicate(timeout=limits.wall_seconds)
        except subprocess.TimeoutExpired as timeout:
            os.killpg(child.pid, signal.SIGKILL)
            raise UnfinishedRun from timeout
    if child.returncode < 0:
        raise UnfinishedRun
    return printed.decode(errors="replace")


@dataclass
class PytestSuite:
    python: str
    # Further options for pytest.
    options: str
    source_suffix: str = ".py"

    def environment(self) -> dict[str, str]:
        return {
            "FOREWARN_PYTHON": self.python,
            "PYTEST_ADDOPTS": f"--continue-on-collection-errors {self.options}",
        }

    def run(self, limits: Limits) -> Outcomes:
        return self.run_module(limits, "pytest")

    def run_module(self, limits: Limits, *arguments: str, **variables: str) -> Outcomes:
        """Runs `python -m` with arguments that end in pytest's own."""
        options = ["-p", "selection.pytest_outcomes", "--tb=no"]
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "outcomes.json")
            variables |= self.environment()
            variables |= {"OUTCOMES": str(file), "PYTHONPATH": str(ROOT / "benches")}
            run_within(limits, self.python, "-m", *arguments, *options, **variables)
            if not file.exists():
                # pytest did not get as far as a session, as when a conftest.py cannot be imported.
                return Outcomes(unloadable={WHOLE_SUITE})
            return Outcomes(**{key: set(ids) for key, ids in json.loads(file.read_text()).items()})

    def run_with_coverage(self) -> tuple[Outcomes, CoveredLines]:
        with tempfile.TemporaryDirectory() as scratch:
            options = [f"--data-file={scratch}/coverage", f"--rcfile={os.devnull}"]
            outcomes = self.run_module(
                Limits(), "coverage", "run", *options, "--source=.", "-m", "pytest"
            )
            report = json.loads(output(self.python, "-m", "coverage", "json", *options, "-o", "-"))
        covered = {
            Path(path): set(each["executed_lines"]) for path, each in report["files"].items()
        }
        return outcomes, covered

    def file_that_tests_read(self, path: Path) -> Path:
        return path

    def counted_as(self, test: str) -> str:
        return test


@dataclass
class MavenSuite:
    maven: str
    source_suffix: str = ".java"

    def environment(self) -> dict[str, str]:
        return {}

    def run(self, limits: Limits) -> Outcomes:
        return self.run_goals(limits, "test")

    def run_goals(self, limits: Limits, *goals: str) -> Outcomes:
        reports = "**/target/surefire-reports/TEST-*.xml"
        for report in list(Path().glob(reports)):
            report.unlink()
        log = run_within(limits, self.maven, "--batch-mode", "-Dmaven.test.failure.ignore", *goals)
        if "COMPILATION ERROR" in log:
            return Outcomes(unloadable={WHOLE_SUITE})
        if "BUILD SUCCESS" not in log or "The forked VM terminated" in log:
            raise UnfinishedRun(log[-2000:])
        outcomes = Outcomes()
        for report in Path().glob(reports):
            for case in ElementTree.parse(report).iter("testcase"):
                test = self.counted_as(f"{case.get('classname')}#{case.get('name')}")
                has_failed = any(child.tag in ("failure", "error") for child in case)
                if case.get("name"):
                    outcomes.tests.add(test)
                    if has_failed:
                        outcomes.failed.add(test)
                elif has_failed:
                    outcomes.unloadable.add(test)
        return outcomes

    def run_with_coverage(self) -> tuple[Outcomes, CoveredLines]:
        # An earlier run has copied the resources. Copying them again would count as reading them.
        goals = ["test", f"{JACOCO}:report"]
        # A JVM cannot have two JaCoCo agents, and the earlier run shows if the build has its own.
        if not any(Path().glob("**/target/jacoco.exec")):
            goals.insert(0, f"{JACOCO}:prepare-agent")
        outcomes = self.run_goals(Limits(), "-Dmaven.resources.skip", *goals)
        covered: CoveredLines = {}
        for report in Path().glob("**/target/site/jacoco/jacoco.xml"):
            source_root = report.parents[3] / "src/main/java"
            for package in ElementTree.parse(report).iter("package"):
                for file in package.iter("sourcefile"):
                    path = source_root / package.attrib["name"] / file.attrib["name"]
                    lines = [line for line in file.iter("line") if line.attrib["ci"] != "0"]
                    covered[path] = {int(line.attrib["nr"]) for line in lines}
        return outcomes, covered

    def file_that_tests_read(self, path: Path) -> Path:
        in_main = str(path).replace("src/main/resources/", "target/classes/")
        return Path(in_main.replace("src/test/resources/", "target/test-classes/"))

    def counted_as(self, test: str) -> str:
        """The rows of a parameterized test count as one, since tools number them differently."""
        return re.split(r"[(\[{]", test)[0]
