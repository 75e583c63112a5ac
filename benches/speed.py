"""Prints every side-by-side ratio of speed.

Run it with a Python that has sentence-transformers, stable-baselines3 and SimPy. The Python
project's interpreter needs pytest and pytest-cov, and diff-cover must be on the PATH.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import Argument, output

HERE = Path(__file__).resolve().parent


@dataclass
class Benchmark:
    """One run of a script in this folder."""

    name: str
    arguments: list[Argument]
    python: Argument = sys.executable

    def succeeds(self) -> bool:
        print(f"\n{self.name}", flush=True)
        command = [self.python, HERE / f"{self.name}.py", *self.arguments]
        return subprocess.run(command, check=False).returncode == 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has classes/ and ci/calibration.json")
    parser.add_argument("large", type=Path, help="a clone with a long history")
    parser.add_argument("project", type=Path, help="a Python project's clone, with a src folder")
    parser.add_argument("python", type=Path, help="that project's interpreter")
    parser.add_argument("--maven", type=Path, help="a Maven project's clone")
    parser.add_argument("--only", nargs="+", metavar="SCRIPT", help="such as risk_speed")
    return parser.parse_args()


def pytest_with_coverage(python: Path) -> list[Argument]:
    return [python, "-m", "pytest", "--cov=src", "--cov-branch"]


def all_benchmarks(arguments: argparse.Namespace, python: Path, coverage: Path) -> list[Benchmark]:
    pytest = [*pytest_with_coverage(python), "--cov-context=test"]
    graphs = [arguments.data / "classes" / name for name in ("lit-ant.json", "lit-dns.json")]
    benchmarks = [
        Benchmark("risk_speed", [arguments.large]),
        Benchmark("patch_coverage", [arguments.project, coverage]),
        Benchmark("recording", [arguments.project, *pytest]),
    ]
    if arguments.maven:
        benchmarks.append(Benchmark("recording", [arguments.maven, "mvn", "test"]))
    benchmarks += [
        Benchmark("large_reports", []),
        # Its peer is pytest, which the project's interpreter has.
        Benchmark("order_speed", [], python),
        Benchmark("embedding", [arguments.large]),
        Benchmark("cito_speed", graphs),
        Benchmark("ci_speed", [arguments.data / "ci/calibration.json"]),
    ]
    return benchmarks


def main() -> int:
    arguments = parse_arguments()
    python = arguments.python.absolute()
    os.environ.update(FOREWARN_PYTHON=str(python), PYTHONPATH="src")
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        coverage = Path(folder, "coverage.xml")
        write_coverage = [*pytest_with_coverage(python), f"--cov-report=xml:{coverage}"]
        output(*write_coverage, cwd=arguments.project, check=False)
        for benchmark in all_benchmarks(arguments, python, coverage):
            is_wanted = not arguments.only or benchmark.name in arguments.only
            if is_wanted and not benchmark.succeeds():
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
