"""Times `order tests` on a made-up suite with a long record, beside pytest collecting the suite."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from common import FOREWARN, measure, new_repository, side_by_side

TESTS_PER_MODULE = 100
FAILURES_PER_RUN = 20


def project_files(module_count: int) -> dict[str, str]:
    """Returns modules whose imports form a tree, each with a file of tests."""
    files = {}
    for module in range(module_count):
        parent = module // 2
        files[f"part{module}.py"] = f"import part{parent}\n\ndef value():\n    return {module}\n"
        tests = "".join(
            f"def test_{test}():\n    assert value() + {test}\n" for test in range(TESTS_PER_MODULE)
        )
        files[f"test_part{module}.py"] = f"from part{module} import value\n{tests}"
    return files


def import_runs(repository: Path, module_count: int, run_count: int, report: Path) -> None:
    """Records runs in which each test always takes the same time, and a few fail at random."""
    rng = random.Random(1)
    opening_tags = [
        f'<testcase classname="test_part{module}" name="test_{test}" time="{rng.random():.3f}">'
        for module in range(module_count)
        for test in range(TESTS_PER_MODULE)
    ]
    for run in range(run_count):
        cases = list(opening_tags)
        for failing in rng.sample(range(len(cases)), FAILURES_PER_RUN):
            cases[failing] += "<failure/>"
        body = "</testcase>".join(cases) + "</testcase>"
        report.write_text(f"<testsuite name='run {run}'>{body}</testsuite>")
        measure(FOREWARN, "import", report, cwd=repository)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=1_000)
    arguments = parser.parse_args()
    module_count = arguments.tests // TESTS_PER_MODULE
    order = [FOREWARN, "order", "tests", "--format", "json"]
    collect = [sys.executable, "-B", "-m", "pytest", "--collect-only", "-pno:cacheprovider"]
    with tempfile.TemporaryDirectory() as folder:
        repository = new_repository(Path(folder, "suite"), project_files(module_count))
        import_runs(repository, module_count, arguments.runs, report=Path(folder, "run.xml"))
        # This is the change for which the tests are ordered.
        (repository / "part3.py").write_text("def value():\n    return -1\n")
        print(f"first call after the imports: {measure(*order, cwd=repository).seconds:.2f} s")
        side_by_side(
            f"{module_count * TESTS_PER_MODULE} tests, {arguments.runs} runs",
            lambda: measure(*order, cwd=repository),
            "pytest --collect-only",
            lambda: measure(*collect, cwd=repository),
            runs=3,
        )


if __name__ == "__main__":
    main()
