"""Prints each learning solver's cost over the optimum, as the mean and the worst of three seeds.

usage: cito_gaps.py GRAPH.json...
"""

import statistics
import sys

from common import forewarn_json

SOLVERS = ["lm-cito", "dao-cito", "cd-cito"]
SEEDS = ["1", "2", "3"]


def print_gaps(graph: str) -> None:
    order = ["order", "classes", "--graph", graph]
    optimum = forewarn_json(*order)["ocplx"]
    for solver in SOLVERS:
        plans = [forewarn_json(*order, "--solver", solver, "--seed", seed) for seed in SEEDS]
        gaps = [plan["ocplx"] / optimum for plan in plans]
        seconds = max(plan["training"]["seconds"] for plan in plans)
        figures = f"{statistics.mean(gaps):.2f}, {max(gaps):.2f}; {seconds:.0f} s"
        print(f"{graph} {solver}: {figures}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        print_gaps(path)
