"""Prints every side-by-side ratio of speed.

Run it with a Python that has sentence-transformers, stable-baselines3 and SimPy. The Python project's
interpreter needs pytest and pytest-cov, and diff-cover must be on the PATH.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import Argument, output

HERE = Path(__file__).resolve().parent


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has classes/ and ci/calibration.json")
    parser.add_argument("large", type=Path, help="a clone with a long history")
    parser.add_argument("project", type=Path, help="a Python project's clone, with a src folder")
    parser.add_argument("python", type=Path, help="that project's interpreter")
    parser.add_argument("--maven", type=Path, help="a Maven project's clone")
    parser.add_argument("--only", nargs="+", metavar="SCRIPT", help="such as risk_speed")
    given, report = parser.parse_args(), folder / "coverage.xml"
    python = given.python.absolute()
    os.environ.update(FOREWARN_PYTHON=str(python), PYTHONPATH="src")
    pytest: list[Argument] = [python, "-m", "pytest", "--cov=src", "--cov-branch"]
    output(*pytest, f"--cov-report=xml:{report}", cwd=given.project, check=False)

    benchmarks: list[list[Argument]] = [
        ["risk_speed", given.large],
        ["patch_coverage", given.project, report],
        ["recording", given.project, *pytest, "--cov-context=test"],
        *([["recording", given.maven, "mvn", "test"]] if given.maven else []),
        ["large_reports"],
        ["order_speed"],
        ["embedding", given.large],
        ["cito_speed", given.data / "classes/lit-ant.json", given.data / "classes/lit-dns.json"],
        ["ci_speed", given.data / "ci/calibration.json"],
    ]
    failed = 0
    for name, *arguments in benchmarks:
        if not given.only or name in given.only:
            print(f"\n{name}", flush=True)
            # That one's peer is pytest.
            command = [python if name == "order_speed" else sys.executable, HERE / f"{name}.py"]
            failed += subprocess.run([*command, *arguments], check=False).returncode != 0
    return int(failed > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
