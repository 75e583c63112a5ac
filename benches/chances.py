"""Checks the chances that `order tests` shows, and fits the weights of a test's links to a change.

    chances.py --fit WORK... --check WORK...

Each WORK is a folder that `affected.py prepare` has filled. forewarn must be built with the weights that
`default_model.rs` has now, and the fit prints better ones. Commits as they were made count for half of a project, and its seeded faults
and undone commits for the other half, as if every second run were of a broken change.
"""

import argparse
import itertools
import json
import math
import os
import pickle
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from selection.answers import RecordedCommit
from selection.changes import Change, apply, load_changes, reset_to
from selection.faults import Kind
from selection.truth import Project

WEIGHTS = ["EDITED", "COVERS", "RARITY", "METHOD_COUNT", "MISSES", "NAMES", "IMPORTS"]
BIN_EDGES = [0.0, 0.01, 0.05, 0.15, 0.3, 0.6, 1.01]
# The pull of each weight toward zero, where a project weighs 1 in all.
PENALTY = 3e-3
# Whatever a few projects say, a link must not put a test behind one without it. A test that was
# edited seldom fails once it is committed, but often does while it is being written.
FLOORS = {"EDITED": 2.5, "COVERS": 0.25, "METHOD_COUNT": 0.05, "NAMES": 0.25, "IMPORTS": 0.25}
MODEL_SOURCE = Path(__file__).resolve().parent.parent / "src/test_order/default_model.rs"
FITTING_ROUNDS = 60


class Sample(NamedTuple):
    """Some tests that look alike, after one change."""

    log_odds: float
    inputs: tuple[float, ...]
    has_failed: bool


def inputs_of(reasons: list[str], shares: dict[str, float]) -> tuple[float, ...]:
    inputs = dict.fromkeys(WEIGHTS, 0.0)
    for reason in reasons:
        if covers := re.fullmatch(r"covers changed (.+?)(?: and (\d+) more)?", reason):
            inputs["COVERS"] = 1
            inputs["RARITY"] = -math.log(shares[covers[1]])
            inputs["METHOD_COUNT"] = math.log(1 + int(covers[2] or 0))
        elif imports := re.match(r"(\d+) imports away|imports changed|its file changed", reason):
            inputs["IMPORTS"] = 1 / int(imports[1] or 1)
        inputs["EDITED"] += reason == "the test is new or changed"
        inputs["MISSES"] += reason == "covers no changed method"
        inputs["NAMES"] += reason.startswith("names changed ")
    return tuple(inputs.values())


def samples_of(change: Change, project: Project, listed: list[dict[str, Any]]) -> list[Sample]:
    """A test names only the rarest method that it covers, so a share may come out too small."""
    reasons = "\n".join(reason for test in listed for reason in test["reasons"])
    counts = Counter(re.findall(r"^covers changed (.+?)(?: and \d+ more)?$", reasons, re.MULTILINE))
    shares = {method: count / len(listed) for method, count in counts.items()}
    samples = []
    for test in listed:
        name = project.suite.counted_as(test["id"])
        is_failing_already = any(reason.startswith("failed ") for reason in test["reasons"])
        if name in change.tests and not is_failing_already:
            chance = min(max(test["probability"], 1e-6), 1 - 1e-6)
            log_odds = round(math.log(chance / (1 - chance)), 1)
            samples.append(
                Sample(log_odds, inputs_of(test["reasons"], shares), name in change.failing)
            )
    return samples


def gather(work: Path) -> Counter[Sample]:
    """Gives each kind of sample with its weight. The weights of one project add up to 1."""
    project: Project = pickle.loads((work / "project.pickle").read_bytes())
    changes = [change for change in load_changes(work) if not change.breaks_build]
    group_sizes = Counter(change.kind == Kind.COMMIT for change in changes)
    os.chdir(work / "clone")
    weights: Any = Counter()
    for base in dict.fromkeys(change.base for change in changes):
        recorded = RecordedCommit(project, base)
        for change in changes:
            if change.base == base:
                shutil.rmtree(recorded.state)
                shutil.copytree(recorded.saved_state, recorded.state)
                apply(change.patch)
                listed = json.loads(recorded.forewarn("order", "tests").stdout)["tests"]
                reset_to(base)
                samples = samples_of(change, project, listed)
                share = 1 / len(group_sizes) / group_sizes[change.kind == Kind.COMMIT]
                for sample in samples:
                    weights[sample] += share / len(samples)
    return Counter(weights)


def chance_of(sample: Sample, corrections: list[float]) -> float:
    shift = sum(value * weight for value, weight in zip(sample.inputs, corrections))
    return 1 / (1 + math.exp(-sample.log_odds - shift))


def present_weights() -> list[float]:
    found = dict(re.findall(r"const (\w+)_WEIGHT: f32 = (\S+);", MODEL_SOURCE.read_text()))
    return [float(found[name]) for name in WEIGHTS]


def fit(samples: Counter[Sample]) -> list[float]:
    """Takes Newton's steps on one weight at a time, and gives what to add to each."""
    present = present_weights()
    corrections = [0.0] * len(WEIGHTS)
    for _round in range(FITTING_ROUNDS):
        for index, name in enumerate(WEIGHTS):
            slope = PENALTY * (present[index] + corrections[index])
            curvature = PENALTY
            for sample, weight in samples.items():
                if value := sample.inputs[index]:
                    chance = chance_of(sample, corrections)
                    slope += weight * value * (chance - sample.has_failed)
                    curvature += weight * value * value * chance * (1 - chance)
            corrections[index] -= max(-1.0, min(1.0, slope / curvature))
            floor = FLOORS.get(name, -math.inf) - present[index]
            corrections[index] = max(corrections[index], floor)
    return corrections


def print_calibration(title: str, samples: Counter[Sample], corrections: list[float]) -> None:
    print(title)
    total = sum(samples.values())
    error = 0.0
    for low, high in itertools.pairwise(BIN_EDGES):
        own = [each for each in samples if low <= chance_of(each, corrections) < high]
        if weight := sum(samples[each] for each in own):
            shown = sum(samples[each] * chance_of(each, corrections) for each in own) / weight
            failed = sum(samples[each] for each in own if each.has_failed) / weight
            error += abs(shown - failed) * weight / total
            print(
                f"  from {low:.0%}: {weight / total:.1%} of tests, shown {shown:.1%}, failed {failed:.1%}"
            )
    print(f"  calibration error {error:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--fit", type=os.path.abspath, nargs="+", default=[], metavar="WORK")
    parser.add_argument("--check", type=os.path.abspath, nargs="+", required=True, metavar="WORK")
    arguments = parser.parse_args()
    fitted: Counter[Sample] = sum((gather(Path(work)) for work in arguments.fit), Counter())
    checked: Counter[Sample] = sum((gather(Path(work)) for work in arguments.check), Counter())
    print_calibration("As shown, on the projects to check", checked, [0.0] * len(WEIGHTS))
    if fitted:
        corrections = fit(fitted)
        for name, weight, correction in zip(WEIGHTS, present_weights(), corrections):
            print(f"const {name}_WEIGHT: f32 = {weight + correction:.2f};")
        print_calibration("Corrected, on the projects fitted on", fitted, corrections)
        print_calibration("Corrected, on the projects to check", checked, corrections)


if __name__ == "__main__":
    main()
