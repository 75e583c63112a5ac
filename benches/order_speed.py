"""Times `order tests` on a made-up suite with a long record, beside pytest collecting the suite."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from common import FOREWARN, measure, new_repository, side_by_side

PER_FILE = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=1_000)
    given = parser.parse_args()
    draw, modules = random.Random(1), range(given.tests // PER_FILE)
    files = {}
    for n in modules:
        files[f"part{n}.py"] = f"import part{n // 2}\n\ndef value():\n    return {n}\n"
        tests = (f"def test_{i}():\n    assert value() + {i}\n" for i in range(PER_FILE))
        files[f"test_part{n}.py"] = f"from part{n} import value\n{''.join(tests)}"
    cases = [
        f'<testcase classname="test_part{n}" name="test_{i}" time="{draw.random():.3f}">'
        for n in modules
        for i in range(PER_FILE)
    ]
    with tempfile.TemporaryDirectory() as folder:
        repository, report = new_repository(Path(folder, "suite"), files), Path(folder, "run.xml")
        for run in range(given.runs):
            results = list(cases)
            for failing in draw.sample(range(len(cases)), 20):
                results[failing] += "<failure/>"
            body = "</testcase>".join(results)
            report.write_text(f"<testsuite name='run {run}'>{body}</testcase></testsuite>")
            measure(FOREWARN, "import", report, cwd=repository)
        (repository / "part3.py").write_text("def value():\n    return -1\n")
        order = [FOREWARN, "order", "tests", "--format", "json"]
        print(f"first call after the imports: {measure(*order, cwd=repository).seconds:.2f} s")
        collect = [sys.executable, "-B", "-m", "pytest", "--collect-only", "-pno:cacheprovider"]
        side_by_side(
            f"{len(cases)} tests, {given.runs} runs",
            lambda: measure(*order, cwd=repository),
            "pytest --collect-only",
            lambda: measure(*collect, cwd=repository),
            runs=3,
        )


if __name__ == "__main__":
    main()
