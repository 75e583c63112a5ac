"""Orders each class graph in a folder, and sets cost and time beside those in its optima.json."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from common import FOREWARN, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("scorer", type=Path, help="a script that takes a graph and an order")
    given = parser.parse_args()
    optima = json.loads((given.graphs / "optima.json").read_text())
    optimal, ours, theirs = 0, 0.0, 0.0
    for name, known in optima.items():
        graph, started = given.graphs / f"{name}.json", time.perf_counter()
        order = [FOREWARN, "order", "classes", "--format", "json", "--graph", str(graph)]
        answer = output(*order)
        seconds = time.perf_counter() - started
        with tempfile.NamedTemporaryFile("w") as file:
            print(answer, file=file, flush=True)
            cost = json.loads(output(sys.executable, given.scorer, graph, file.name))["ocplx"]
        greedy = json.loads(output(*order, "--solver", "greedy"))["ocplx"]
        optimal += json.loads(answer)["optimal"] and cost < known["ocplx"] + 1e-6
        ours, theirs = ours + seconds, theirs + known["seconds"]
        print(
            f"{name}: {cost:.6f} in {seconds:.2f} s; known {known['ocplx']:.6f} in "
            f"{known['seconds']:.2f} s; greedy {greedy:.6f}"
        )
    print(f"{optimal} of {len(optima)} proven optimal in {ours:.1f} s; recorded {theirs:.1f} s")


if __name__ == "__main__":
    main()
