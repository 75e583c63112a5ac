"""Times the way from a one-line edit to the result of its tests, beside the plain tool.

    warm.py CHECKOUT FILE OLD NEW --python PYTHON
    warm.py CHECKOUT FILE OLD NEW --maven MVN

Each round puts NEW in the place of OLD, with the round's number for any `{}` in it. The edit must
keep the tests passing. `forewarn test --affected` then runs, and after another such edit the plain
tool runs just those tests.
"""

import argparse
import json
import os
import statistics
import time
from pathlib import Path

from common import FOREWARN, output

ROUNDS = 5
# A server needs a moment to load the libraries. People take longer than this over an edit.
SECONDS_BETWEEN_ROUNDS = 3


def plain_command(arguments: argparse.Namespace, tests: list[str]) -> list[str]:
    if arguments.python:
        return [arguments.python, "-m", "pytest", "-q", *tests]
    methods = ",".join(sorted({test.partition("[")[0] for test in tests}))
    allows_other_modules = "-Dsurefire.failIfNoSpecifiedTests=false"
    return [arguments.maven, "-q", "test", f"-Dtest={methods}", allows_other_modules]


def timed(command: list[str]) -> tuple[float, str]:
    started = time.monotonic()
    printed = output(*command)
    return time.monotonic() - started, printed


def measure(arguments: argparse.Namespace, original: str) -> None:
    def edit(number: int) -> None:
        arguments.file.write_text(original.replace(arguments.old, arguments.new.format(number), 1))

    output(FOREWARN, "test", check=False)
    our_seconds = []
    plain_seconds = []
    for number in range(arguments.rounds):
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        edit(number)
        seconds, printed = timed([str(FOREWARN), "--format=json", "test", "--affected"])
        our_seconds.append(seconds)
    run = json.loads(printed)
    tests = [test["id"] for test in run["tests"]]
    for number in range(arguments.rounds):
        edit(arguments.rounds + number)
        plain_seconds.append(timed(plain_command(arguments, tests))[0])
    ours = statistics.median(our_seconds)
    plain = statistics.median(plain_seconds)
    start = "warm" if run["warm"] else "cold"
    print(
        f"{len(tests)} tests, {start}: {ours:.2f} s against {plain:.2f} s, {ours / plain:.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    tool = parser.add_mutually_exclusive_group(required=True)
    tool.add_argument("--python")
    tool.add_argument("--maven")
    arguments = parser.parse_args()
    os.chdir(arguments.checkout)
    # Both tools are timed as people use them, with compiled files kept.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments.python:
        os.environ["FOREWARN_PYTHON"] = arguments.python
    original = arguments.file.read_text()
    if arguments.old not in original:
        parser.error(f"{arguments.file} does not have that text")
    try:
        measure(arguments, original)
    finally:
        arguments.file.write_text(original)


if __name__ == "__main__":
    main()
