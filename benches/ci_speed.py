"""Times the paper's whole experiment, beside SimPy on the bare queue of its control group.

usage: ci_speed.py CALIBRATION.json

The paper ran 30 samples of each project 100 times, for each of 11 policies. Run this with a Python
that has SimPy.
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

RUNS = 3000
POLICIES = 11
COMMITS_PER_RUN = 100
# SimPy does only this many runs of each project, and its time is scaled up.
SIMPY_RUNS = 300


def simulate_with_simpy(project: dict[str, Any]) -> None:
    environment = simpy.Environment()
    servers = simpy.Resource(environment, project["servers"])
    minutes = project["build_minutes"]["pull_request_passed"]

    def build() -> Iterator[Any]:
        with servers.request() as free_server:
            yield free_server
            yield environment.timeout(max(0, random.gauss(minutes["mean"], minutes["sd"])))

    def make_commits() -> Iterator[Any]:
        for _ in range(COMMITS_PER_RUN):
            yield environment.timeout(random.expovariate(1 / project["commit_interval_minutes"]))
            environment.process(build())

    environment.process(make_commits())
    environment.run()


def main(calibration: str) -> None:
    projects = json.loads(Path(calibration).read_text())["projects"]
    simulate = [FOREWARN, "ci", "simulate", "--calibration", calibration, f"--runs={RUNS}"]
    our_seconds = sum(measure(*simulate, "--project", name).seconds for name in projects)

    started = time.perf_counter()
    for _ in range(SIMPY_RUNS):
        for project in projects.values():
            simulate_with_simpy(project)
    simpy_seconds = (time.perf_counter() - started) * RUNS * POLICIES / SIMPY_RUNS

    total_runs = len(projects) * RUNS * POLICIES
    print(
        f"{total_runs} runs: {our_seconds:.2f} s; SimPy, scaled up: {simpy_seconds:.0f} s; "
        f"ratio {our_seconds / simpy_seconds:.4f}"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
