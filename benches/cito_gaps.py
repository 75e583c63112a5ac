"""Each learning solver's cost over the optimum: the mean and the worst of three seeds.

usage: cito_gaps.py GRAPH.json...
"""

import json
import statistics
import sys
from typing import Any

from common import FOREWARN, output


def solve(graph: str, *options: str) -> Any:
    return json.loads(
        output(FOREWARN, "--format=json", "order", "classes", "--graph", graph, *options)
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        optimum = solve(path)["ocplx"]
        for solver in ("lm-cito", "dao-cito", "cd-cito"):
            plans = [solve(path, "--solver", solver, "--seed", seed) for seed in "123"]
            gaps = [plan["ocplx"] / optimum for plan in plans]
            seconds = max(plan["training"]["seconds"] for plan in plans)
            print(
                f"{path} {solver}: {statistics.mean(gaps):.2f}, {max(gaps):.2f}; {seconds:.0f} s",
                flush=True,
            )
