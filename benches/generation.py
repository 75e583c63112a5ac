"""How many real regressions a generator catches.

usage: generation.py CASES.json CLONES ENVIRONMENTS GENERATOR BUDGET

The first three are as for regressions.py. The generator is set up in your own forewarn config.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import FOREWARN, output
from regressions import use_environment


def main(cases: str, clones: str, environments: str, generator: str, budget: str) -> None:
    verdicts: Counter[str] = Counter()
    for case in json.loads(Path(cases).read_text()):
        name = use_environment(case, environments)[0]
        with tempfile.TemporaryDirectory() as folder:
            output(
                "git", "clone", "--quiet", "--shared", "--no-checkout", Path(clones, name), folder
            )
            output("git", "checkout", "--quiet", case["bad"], cwd=Path(folder))
            command = [FOREWARN, "--format=json", "generate", "--generator", generator]
            started = time.perf_counter()
            done = subprocess.run(
                [*command, "--budget", budget],
                cwd=folder,
                capture_output=True,
                text=True,
                check=False,
            )
        report = json.loads(done.stdout or '{"verdict": "error", "tests": []}')
        verdicts[report["verdict"]] += 1
        seconds, tests = time.perf_counter() - started, report["tests"]
        print(f"{case['id']:<26} {report['verdict']:<16} {len(tests):>3} kept {seconds:>4.0f} s")
        # A find may be a change that was meant, so each is shown for the reader to judge.
        details = [f"{test['old']} -> {test['new']}" for test in tests if test["fails"]][:2]
        for line in details or report.get("notes", done.stderr.splitlines()[-4:]):
            print(f"    {line[:200]}", flush=True)
    print(", ".join(f"{verdict} {count}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
