"""Seeds training faults in a copy of the worker, and counts those that `--verify` notices.

usage: cito_mutants.py GRAPH.json

Source scripts/environment first. A mutant is killed if it breaks a relation that the sound worker keeps
with every seed tried, or gives no valid order. Other seeds of the sound worker show how often that
happens by chance.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import FOREWARN, ROOT, output

EPISODES = "6400"
TRAINING, WORLD, NETWORK = "cito/mod.rs", "cito/environment.rs", "network.rs"
FAULTS = [
    ("input", "state never updated", WORLD, "step as f64 / self.classes as f64", "-1.0"),
    ("input", "state unscaled", WORLD, "step as f64 / self.classes as f64", "step as f64 * 100.0"),
    ("input", "costs transposed", WORLD, "from * classes + to", "to * classes + from"),
    ("network", "wrong activation", TRAINING, "classes], Tensor::tanh", "classes], Tensor::sign"),
    ("network", "huge first weights", NETWORK, "bound * (2.0", "100.0 * bound * (2.0"),
    ("network", "steps of zero", NETWORK, "(rate / mean_bias)", "(0.0 * rate / mean_bias)"),
    ("A2C core", "advantage negated", TRAINING, "taken * advantages", "-taken * advantages"),
    (
        "A2C core",
        "returns run forward",
        TRAINING,
        ".flip(1).cumsum(1, None).flip(1)",
        ".cumsum(1, None)",
    ),
    ("A2C core", "no advantage", TRAINING, "taken * advantages", "taken * advantages.ones_like()"),
    ("policy", "no mask in the update", TRAINING, "+ &played.masks", "+ &played.masks * 0.0"),
    ("policy", "no inheritance mask", WORLD, "u8::from(inherits)", "u8::from(inherits) * 0"),
    ("policy", "one hidden unit", TRAINING, "HIDDEN: usize = 64", "HIDDEN: usize = 1"),
    ("loss", "entropy punished", TRAINING, "+ entropy *", "- entropy *"),
    ("loss", "entropy dominant", TRAINING, "CURIOSITY: f64 = 0.7", "CURIOSITY: f64 = 700.0"),
    ("loss", "rate too high", TRAINING, "RATE: f64 = 5e-3", "RATE: f64 = 0.5"),
]


def verify(graph: str, seed: int) -> tuple[set[str], float]:
    """The relations that fail, and the cost."""
    options = ["--solver=lm-cito", "--verify", "--episodes", EPISODES, "--seed", str(seed)]
    command = [FOREWARN, "--format=json", "order", "classes", "--graph", graph, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "no valid order" in done.stderr:
        return {"no valid order"}, float("nan")
    plan = json.loads(done.stdout)
    return {one["id"] for one in plan["relations"] if one["holds"] is False}, plan["ocplx"]


def main(graph: str, copy: Path) -> None:
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", "target"))
    target = os.environ.setdefault("CARGO_TARGET_DIR", str(ROOT / "target/mutants"))
    (copy / "forewarn").mkdir()
    (copy / "forewarn/config.toml").write_text(f"torch.worker = '{target}/debug/forewarn-torch'")
    os.environ["XDG_CONFIG_HOME"] = str(copy)
    build = ["cargo", "build", "--quiet", "--features=torch", "--bin=forewarn-torch"]
    output(*build, cwd=copy)
    sound = [verify(graph, seed) for seed in range(1, 7)]
    unsteady = set().union(*(failed for failed, _ in sound[:3]))
    for failed, cost in sound:
        print(f"sound: OCplx {cost:.2f}, fails {sorted(failed)}", flush=True)
    killed = 0
    for kind, name, file, right, wrong in FAULTS:
        path = copy / "src/bin/forewarn-torch" / file
        source = path.read_text()
        assert source.count(right) == 1, name
        path.write_text(source.replace(right, wrong))
        output(*build, cwd=copy)
        failed, cost = verify(graph, 1)
        path.write_text(source)
        killed += bool(failed - unsteady)
        print(
            f"{kind}, {name}: OCplx {cost:.2f}, killed by {sorted(failed - unsteady)}", flush=True
        )
    alarms = sum(bool(failed - unsteady) for failed, _ in sound[3:])
    print(
        f"killed {killed} of {len(FAULTS)} mutants, and {alarms} of 3 other seeds of the sound one"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder, "source"))
