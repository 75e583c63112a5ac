"""Seeds training faults in a copy of the worker, and counts those that `--verify` notices.

usage: cito_mutants.py GRAPH.json

Source scripts/environment first. A mutant is killed if it breaks a relation that the sound worker
keeps with every seed tried, or gives no valid order. Other seeds of the sound worker show how often
that happens by chance.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import FOREWARN, ROOT, output

EPISODES = "6400"
# A relation that the sound worker breaks with one of these seeds kills no mutant.
CALIBRATION_SEEDS = [1, 2, 3]
CONTROL_SEEDS = [4, 5, 6]
MUTANT_SEED = 1
NO_VALID_ORDER = "no valid order"

WORKER_SOURCE = "src/bin/forewarn-torch"
AGENT = "cito/actor_critic.rs"
ENVIRONMENT = "cito/environment.rs"
REWARDS = "cito/rewards.rs"
NETWORK = "network.rs"


@dataclass
class Mutant:
    """A fault in the worker, made by replacing a text that occurs once in one of its files."""

    name: str
    file: str
    right: str
    wrong: str


PLACE = "step as f64 / self.classes as f64"
MUTANTS_BY_KIND = {
    "input": [
        Mutant("state never updated", ENVIRONMENT, PLACE, "-1.0"),
        Mutant("state unscaled", ENVIRONMENT, PLACE, "step as f64 * 100.0"),
        Mutant("costs transposed", REWARDS, "from * classes + edge.to", "to * classes + edge.from"),
    ],
    "network": [
        Mutant(
            "wrong activation",
            AGENT,
            "Tensor::tanh",
            "if outputs == 1 { Tensor::tanh } else { Tensor::sign }",
        ),
        Mutant("huge first weights", NETWORK, "let bound = ", "let bound = 100.0 * "),
        Mutant("steps of zero", NETWORK, "(learning_rate /", "(0.0 * learning_rate /"),
    ],
    "A2C core": [
        Mutant("advantage negated", AGENT, "* advantages", "* -advantages"),
        Mutant(
            "returns run forward",
            ENVIRONMENT,
            ".flip(1).cumsum(1, None).flip(1)",
            ".cumsum(1, None)",
        ),
        Mutant("no advantage", AGENT, "* advantages", "* advantages.ones_like()"),
    ],
    "policy": [
        Mutant("no mask in the update", AGENT, "+ &episodes.masks", "+ &episodes.masks * 0.0"),
        Mutant("no inheritance mask", ENVIRONMENT, "edge.from] += 1.0", "edge.from] += 0.0"),
        Mutant("one hidden unit", AGENT, "HIDDEN_UNITS: usize = 64", "HIDDEN_UNITS: usize = 1"),
    ],
    "loss": [
        Mutant("entropy punished", AGENT, "+ entropy *", "- entropy *"),
        Mutant("entropy dominant", AGENT, "WEIGHT: f64 = 0.7", "WEIGHT: f64 = 700.0"),
        Mutant("rate too high", AGENT, "RATE: f64 = 5e-3", "RATE: f64 = 0.5"),
    ],
}


@dataclass
class Verification:
    broken_relations: set[str]
    cost: float


def verify(graph: str, seed: int) -> Verification:
    options = ["--solver=lm-cito", "--verify", "--episodes", EPISODES, "--seed", str(seed)]
    command = [FOREWARN, "--format=json", "order", "classes", "--graph", graph, *options]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if NO_VALID_ORDER in finished.stderr:
        return Verification({NO_VALID_ORDER}, math.nan)
    plan = json.loads(finished.stdout)
    # A relation that was not judged has None here.
    broken = {relation["id"] for relation in plan["relations"] if relation["holds"] is False}
    return Verification(broken, plan["ocplx"])


def copy_source(copy: Path) -> None:
    """Copies the project, and makes forewarn use the worker that is built from the copy."""
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", "target"))
    target = os.environ.setdefault("CARGO_TARGET_DIR", str(ROOT / "target/mutants"))
    (copy / "forewarn").mkdir()
    (copy / "forewarn/config.toml").write_text(f"torch.worker = '{target}/debug/forewarn-torch'")
    os.environ["XDG_CONFIG_HOME"] = str(copy)


def build_worker(copy: Path) -> None:
    output("cargo", "build", "--quiet", "--features=torch", "--bin=forewarn-torch", cwd=copy)


def verify_mutant(mutant: Mutant, graph: str, copy: Path) -> Verification:
    path = copy / WORKER_SOURCE / mutant.file
    source = path.read_text()
    assert source.count(mutant.right) == 1, mutant.name
    path.write_text(source.replace(mutant.right, mutant.wrong))
    build_worker(copy)
    path.write_text(source)
    return verify(graph, MUTANT_SEED)


def main(graph: str, copy: Path) -> None:
    copy_source(copy)
    build_worker(copy)
    calibration = [verify(graph, seed) for seed in CALIBRATION_SEEDS]
    controls = [verify(graph, seed) for seed in CONTROL_SEEDS]
    for sound in calibration + controls:
        print(f"sound: OCplx {sound.cost:.2f}, fails {sorted(sound.broken_relations)}", flush=True)
    unreliable = {relation for sound in calibration for relation in sound.broken_relations}

    is_killed = []
    for kind, mutants in MUTANTS_BY_KIND.items():
        for mutant in mutants:
            result = verify_mutant(mutant, graph, copy)
            killers = sorted(result.broken_relations - unreliable)
            is_killed.append(bool(killers))
            print(
                f"{kind}, {mutant.name}: OCplx {result.cost:.2f}, killed by {killers}", flush=True
            )
    false_alarms = sum(bool(control.broken_relations - unreliable) for control in controls)
    print(
        f"killed {sum(is_killed)} of {len(is_killed)} mutants, "
        f"and {false_alarms} of {len(controls)} other seeds of the sound one"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder, "source"))
