"""LM-CITO's steps per second, beside stable-baselines3's A2C on the same graph and rewards.

usage: cito_speed.py GRAPH.json...

Run it with a Python that has stable-baselines3.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from common import FOREWARN, output
from stable_baselines3 import A2C

PEER_STEPS = 20_000


class Ordering(gymnasium.Env):  # type: ignore[misc]
    """A2C cannot mask actions, so, as in the paper, an invalid one is punished."""

    def __init__(self, graph: dict[str, Any]) -> None:
        numbers = {entry["name"]: number for number, entry in enumerate(graph["classes"])}
        size, edges = len(numbers), graph["edges"]
        couplings = np.array([[e["attribute"], e["method"], e["dynamic"]] for e in edges], float)
        costs = np.sqrt((couplings / couplings.max(axis=0).clip(1)) ** 2 @ graph["weights"])
        self.costs, self.inherits = np.zeros((size, size)), np.zeros((size, size), bool)
        for edge, cost in zip(edges, costs):
            pair = numbers[edge["from"]], numbers[edge["to"]]
            self.costs[pair], self.inherits[pair] = cost, edge["inherits"]
        ties = self.costs + self.costs.T
        self.revenues, self.energy = self.costs.T - self.costs, ties + np.diag(ties.sum(1) + 1e-3)
        self.observation_space = gymnasium.spaces.Box(-1, 1, (size,))
        self.action_space = gymnasium.spaces.Discrete(size)

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        self.state = np.full(len(self.costs), -1, np.float32)
        self.placed, self.cost, self.total = 0, 0.0, 1e-3
        return self.state, {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        left, size = self.state < 0, len(self.state)
        if not left[action] or self.inherits[action] @ left:
            return self.state, -1.0, False, False, {}
        rise = 2 * self.energy[action] @ ~left + self.energy[action, action]
        reward = (
            self.revenues[action] @ left - 0.1 * np.tanh(rise / self.total) * self.placed / size
        )
        self.state[action] = self.placed / size
        self.placed, self.total = self.placed + 1, self.total + rise
        self.cost += self.costs[action] @ left
        done = self.placed == size
        return self.state, float(reward + done / (1 + self.cost)), done, False, {}


def main(path: Path) -> None:
    solve = ["order", "classes", "--solver=lm-cito", "--device=cpu", "--graph"]
    started = time.perf_counter()
    steps = json.loads(output(FOREWARN, "--format=json", *solve, path))["training"]["steps"]
    ours = steps / (time.perf_counter() - started)
    peer = A2C("MlpPolicy", Ordering(json.loads(path.read_text())), seed=1, device="cpu")
    started = time.perf_counter()
    peer.learn(PEER_STEPS)
    theirs = PEER_STEPS / (time.perf_counter() - started)
    print(f"{path.stem}: {ours:.0f} steps/s; A2C: {theirs:.0f}; {ours / theirs:.0f} times as many")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        main(Path(name))
