"""Prints LM-CITO's steps per second, beside stable-baselines3's A2C on the same graph and rewards.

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
from common import forewarn_json
from stable_baselines3 import A2C

A2C_STEPS = 20_000
# These are as in the worker's cito/rewards.rs.
ENERGY_WEIGHT = 0.1
EPSILON = 1e-3
UNPLACED = -1
INVALID_ACTION_REWARD = -1.0


def edge_costs(graph: dict[str, Any]) -> Any:
    """Returns each edge's cost, from its couplings as shares of the graph's largest."""
    couplings = np.array(
        [[edge["attribute"], edge["method"], edge["dynamic"]] for edge in graph["edges"]], float
    )
    shares = couplings / couplings.max(axis=0).clip(1)
    return np.sqrt(shares**2 @ graph["weights"])


class OrderingEnvironment(gymnasium.Env):  # type: ignore[misc]
    """Places one class a step. A2C cannot mask actions, so an invalid one is punished.

    The paper does the same.
    """

    def __init__(self, graph: dict[str, Any]) -> None:
        numbers = {entry["name"]: number for number, entry in enumerate(graph["classes"])}
        self.class_count = len(numbers)
        square = (self.class_count, self.class_count)
        self.stub_costs = np.zeros(square)
        self.inherits = np.zeros(square, bool)
        for edge, cost in zip(graph["edges"], edge_costs(graph)):
            pair = (numbers[edge["from"]], numbers[edge["to"]])
            self.stub_costs[pair] = cost
            self.inherits[pair] = edge["inherits"]
        self.net_savings = self.stub_costs.T - self.stub_costs
        couplings = self.stub_costs + self.stub_costs.T
        self.energy_matrix = couplings + np.diag(couplings.sum(1) + EPSILON)
        self.observation_space = gymnasium.spaces.Box(UNPLACED, 1, (self.class_count,))
        self.action_space = gymnasium.spaces.Discrete(self.class_count)

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        self.state = np.full(self.class_count, UNPLACED, np.float32)
        self.placed_count = 0
        self.cost = 0.0
        self.energy = EPSILON
        return self.state, {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Returns the state, the reward, whether the order is complete, and two unused values."""
        is_unplaced = self.state < 0
        if not is_unplaced[action] or self.inherits[action] @ is_unplaced:
            return self.state, INVALID_ACTION_REWARD, False, False, {}
        place = self.placed_count / self.class_count
        energy_row = self.energy_matrix[action]
        energy_rise = 2 * energy_row @ ~is_unplaced + energy_row[action]
        reward = self.net_savings[action] @ is_unplaced
        reward -= ENERGY_WEIGHT * np.tanh(energy_rise / self.energy) * place

        self.state[action] = place
        self.placed_count += 1
        self.energy += energy_rise
        self.cost += self.stub_costs[action] @ is_unplaced
        is_complete = self.placed_count == self.class_count
        if is_complete:
            reward += 1 / (1 + self.cost)
        return self.state, float(reward), is_complete, False, {}


def our_steps_per_second(graph: Path) -> float:
    started = time.perf_counter()
    plan = forewarn_json("order", "classes", "--solver=lm-cito", "--device=cpu", "--graph", graph)
    steps: int = plan["training"]["steps"]
    return steps / (time.perf_counter() - started)


def a2c_steps_per_second(graph: Path) -> float:
    environment = OrderingEnvironment(json.loads(graph.read_text()))
    agent = A2C("MlpPolicy", environment, seed=1, device="cpu")
    started = time.perf_counter()
    agent.learn(A2C_STEPS)
    return A2C_STEPS / (time.perf_counter() - started)


def compare(graph: Path) -> None:
    ours = our_steps_per_second(graph)
    theirs = a2c_steps_per_second(graph)
    print(f"{graph.stem}: {ours:.0f} steps/s; A2C: {theirs:.0f}; {ours / theirs:.0f} times as many")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        compare(Path(path))
