"""Orders each class graph in a folder, and sets cost and time beside those in its optima.json."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from common import forewarn_json, output

# A cost that exceeds the known optimum by less than this differs only by rounding.
TOLERANCE = 1e-6


def independent_cost(scorer: Path, graph: Path, plan: Any) -> float:
    """Has the scorer work out the cost of the plan's order, so that forewarn's is not trusted."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(plan, file)
        file.flush()
        return float(json.loads(output(sys.executable, scorer, graph, file.name))["ocplx"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("scorer", type=Path, help="a script that takes a graph and an order")
    arguments = parser.parse_args()
    optima = json.loads((arguments.graphs / "optima.json").read_text())

    proven = 0
    total_seconds = 0.0
    for name, known in optima.items():
        graph = arguments.graphs / f"{name}.json"
        order = ["order", "classes", "--graph", str(graph)]
        started = time.perf_counter()
        plan = forewarn_json(*order)
        seconds = time.perf_counter() - started
        total_seconds += seconds
        cost = independent_cost(arguments.scorer, graph, plan)
        if plan["optimal"] and cost < known["ocplx"] + TOLERANCE:
            proven += 1
        greedy_cost = forewarn_json(*order, "--solver", "greedy")["ocplx"]
        print(
            f"{name}: {cost:.6f} in {seconds:.2f} s; known {known['ocplx']:.6f} in "
            f"{known['seconds']:.2f} s; greedy {greedy_cost:.6f}"
        )
    recorded_seconds = sum(known["seconds"] for known in optima.values())
    print(
        f"{proven} of {len(optima)} proven optimal in {total_seconds:.1f} s; "
        f"recorded {recorded_seconds:.1f} s"
    )


if __name__ == "__main__":
    main()
