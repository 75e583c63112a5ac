"""Times `forewarn test` in a clone, beside the command that you would run without it."""

import argparse
from pathlib import Path

from common import FOREWARN, Cost, measure, side_by_side

# The exit statuses of a run whose tests passed, and of one in which some failed.
PASSED_OR_FAILED = (0, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("clone", type=Path)
    parser.add_argument("peer", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()

    def run_tests(*command: str) -> Cost:
        return measure(*command, cwd=arguments.clone, statuses=PASSED_OR_FAILED)

    # After this run, both sides start with their downloads made and their code compiled.
    run_tests(FOREWARN, "test")
    side_by_side(
        arguments.clone.name,
        lambda: run_tests(FOREWARN, "test"),
        " ".join(arguments.peer),
        lambda: run_tests(*arguments.peer),
        arguments.runs,
    )


if __name__ == "__main__":
    main()
