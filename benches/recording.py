"""Compares the cost of `forewarn test` in a clone with that of the command you would run without it.

    recording.py --only tests/test_a.py --only tests/test_b.py CLONE .venv/bin/python -m pytest

The two take turns, and the ratio is the median over the pairs, so that a machine whose speed drifts
treats both alike.
"""

import argparse
import statistics
from pathlib import Path

from common import FOREWARN, Cost, measure

# The exit statuses of a run whose tests passed, and of one in which some failed.
PASSED_OR_FAILED = (0, 1)


def print_comparison(title: str, ours: list[float], theirs: list[float]) -> None:
    ratios = [our_time / their_time for our_time, their_time in zip(ours, theirs)]
    print(
        f"{title}: {statistics.median(ours):.2f} s against {statistics.median(theirs):.2f} s; "
        f"ratio {statistics.median(ratios):.2f} "
        f"(median of {len(ratios)} pairs, from {min(ratios):.2f} to {max(ratios):.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--only", action="append", default=[], metavar="PATH", help="a path that both are given"
    )
    parser.add_argument("clone", type=Path)
    parser.add_argument("peer", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()

    def run_tests(*command: str) -> Cost:
        return measure(*command, *arguments.only, cwd=arguments.clone, statuses=PASSED_OR_FAILED)

    # After this run, both sides start with their downloads made and their code compiled.
    run_tests(FOREWARN, "test", "--")
    ours = []
    theirs = []
    for _ in range(arguments.runs):
        ours.append(run_tests(FOREWARN, "test", "--"))
        theirs.append(run_tests(*arguments.peer))
    print_comparison(
        "CPU", [cost.cpu_seconds for cost in ours], [cost.cpu_seconds for cost in theirs]
    )
    print_comparison("Wall", [cost.seconds for cost in ours], [cost.seconds for cost in theirs])


if __name__ == "__main__":
    main()
