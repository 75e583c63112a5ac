"""Times the paper's whole experiment, beside SimPy on the bare queue of its control group.

usage: ci_speed.py CALIBRATION.json

The paper ran 30 samples of each project 100 times, for each of 11 policies. Run it with a Python that has SimPy.
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import simpy
from common import FOREWARN, measure

RUNS, POLICIES, PEER_RUNS = 3000, 11, 300


def queue(project: dict[str, Any]) -> None:
    world, minutes = simpy.Environment(), project["build_minutes"]["pull_request_passed"]
    server = simpy.Resource(world, project["servers"])

    def build() -> Iterator[Any]:
        with server.request() as turn:
            yield turn
            yield world.timeout(max(0, random.gauss(minutes["mean"], minutes["sd"])))

    def commit() -> Iterator[Any]:
        for _ in range(100):
            yield world.timeout(random.expovariate(1 / project["commit_interval_minutes"]))
            world.process(build())

    world.process(commit())
    world.run()


def main(calibration: str) -> None:
    projects = json.loads(Path(calibration).read_text())["projects"]
    simulate = [FOREWARN, "ci", "simulate", "--calibration", calibration, f"--runs={RUNS}"]
    ours = sum(measure(*simulate, "--project", name).seconds for name in projects)
    started = time.perf_counter()
    for project in list(projects.values()) * PEER_RUNS:
        queue(project)
    theirs = (time.perf_counter() - started) * RUNS * POLICIES / PEER_RUNS
    runs = len(projects) * RUNS * POLICIES
    print(f"{runs} runs: {ours:.2f} s; SimPy, scaled up: {theirs:.0f} s; ratio {ours / theirs:.4f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
