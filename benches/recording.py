"""Times `forewarn test` in a clone beside the command that you would run without it."""

import argparse
from pathlib import Path

from common import FOREWARN, measure, side_by_side

PASSED_OR_FAILED = (0, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("clone", type=Path)
    parser.add_argument("peer", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    ours = [FOREWARN, "test"]
    # Both sides start with their downloads made and their code compiled.
    measure(*ours, cwd=given.clone, statuses=PASSED_OR_FAILED)
    side_by_side(
        given.clone.name,
        lambda: measure(*ours, cwd=given.clone, statuses=PASSED_OR_FAILED),
        " ".join(given.peer),
        lambda: measure(*given.peer, cwd=given.clone, statuses=PASSED_OR_FAILED),
        given.runs,
    )


if __name__ == "__main__":
    main()
