"""Counts the real regressions that a generator catches.

usage: generation.py CASES.json CLONES PYTHON GENERATOR BUDGET

The first three are as for regressions.py. The generator is set up in your own forewarn config.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from common import FOREWARN, clone_of
from regressions import Case, check_out_python_case

FINDS_SHOWN = 2
ERROR_LINES_SHOWN = 4
DETAIL_COLUMNS = 200


def generate(checkout: Path, generator: str, budget: str) -> Any:
    """Returns forewarn's report. If it fails, the verdict is `error` and the notes say why."""
    options = ["--generator", generator, "--budget", budget]
    command = [FOREWARN, "--format=json", "generate", *options]
    finished = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False)
    if finished.stdout:
        return json.loads(finished.stdout)
    last_lines = finished.stderr.splitlines()[-ERROR_LINES_SHOWN:]
    return {"verdict": "error", "tests": [], "notes": last_lines}


def print_report(case: Case, report: Any, seconds: float) -> None:
    tests = report["tests"]
    print(f"{case['id']:<26} {report['verdict']:<16} {len(tests):>3} kept {seconds:>4.0f} s")
    # A find may be a change that was meant, so finds are shown for the reader to judge.
    finds = [f"{test['old']} -> {test['new']}" for test in tests if test["fails"]]
    for line in finds[:FINDS_SHOWN] or report["notes"]:
        print(f"    {line[:DETAIL_COLUMNS]}", flush=True)


def main(cases: str, clones: str, python: str, generator: str, budget: str) -> None:
    verdicts: Counter[str] = Counter()
    for case in json.loads(Path(cases).read_text()):
        with tempfile.TemporaryDirectory() as folder:
            clone_of(case["repo"], Path(clones), Path(folder))
            check_out_python_case(case, Path(folder), python)
            started = time.perf_counter()
            report = generate(Path(folder), generator, budget)
        print_report(case, report, seconds=time.perf_counter() - started)
        verdicts[report["verdict"]] += 1
    print(", ".join(f"{verdict} {count}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
