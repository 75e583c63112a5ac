"""Times the index, the hook and the first frame beside git, in a clone of a repository."""

import argparse
import os
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import (
    FOREWARN,
    TERMINAL_READ_BYTES,
    Cost,
    measure,
    open_tui,
    output,
    push_input,
    side_by_side,
)

COMMITS_PER_PUSH = 3
# Pushes are looked for among this many of the newest commits.
SEARCHED_COMMITS = 2000
HOOK_RUNS = 21
FIRST_FRAME_RUNS = 9
INDEX_RUNS = 3
# The TUI shows this many digits of a commit's id.
SHORT_ID_LENGTH = 8


@dataclass
class Commit:
    id: str
    parents: list[str]


@dataclass
class Push:
    """Moves the main branch from `base` to `tip`."""

    base: str
    tip: str


def newest_commits(clone: Path) -> list[Commit]:
    options = ["--first-parent", "--parents", f"--max-count={SEARCHED_COMMITS}"]
    commits = []
    for line in output("git", "rev-list", *options, "HEAD", cwd=clone).splitlines():
        commit, *parents = line.split()
        commits.append(Commit(commit, parents))
    return commits


def find_pushes(clone: Path, count: int) -> list[Push]:
    """Cuts the newest history into pushes that hold no merge, and returns them oldest first."""
    commits = newest_commits(clone)
    pushes: list[Push] = []
    tip = 0
    while len(pushes) < count and tip + COMMITS_PER_PUSH < len(commits):
        base = tip + COMMITS_PER_PUSH
        if all(len(commit.parents) == 1 for commit in commits[tip:base]):
            pushes.append(Push(base=commits[base].id, tip=commits[tip].id))
            tip = base
        else:
            tip += 1
    return pushes[::-1]


def measure_hook(clone: Path, push: Push) -> Cost:
    """Runs the hook with an index that has everything but the pushed commits."""
    output("git", "update-ref", "HEAD", push.base, cwd=clone)
    output(FOREWARN, "index", cwd=clone)
    output("git", "update-ref", "HEAD", push.tip, cwd=clone)
    hook = [FOREWARN, "hook", "pre-push", "origin", "url"]
    return measure(*hook, cwd=clone, stdin=push_input(push.base, push.tip))


def measure_git_log(clone: Path, push: Push) -> Cost:
    return measure("git", "log", "--numstat", f"{push.base}..{push.tip}", cwd=clone)


def time_hook(clone: Path) -> None:
    pushes = find_pushes(clone, HOOK_RUNS)
    output("git", "update-ref", "HEAD", pushes[0].base, cwd=clone)
    output(FOREWARN, "hook", "install", cwd=clone)
    pushes_for_hook = iter(pushes)
    pushes_for_git = iter(pushes)
    side_by_side(
        f"hook on {COMMITS_PER_PUSH} new commits",
        lambda: measure_hook(clone, next(pushes_for_hook)),
        "git log --numstat",
        lambda: measure_git_log(clone, next(pushes_for_git)),
        len(pushes),
    )


def seconds_to_first_frame(clone: Path) -> float:
    """Waits until the newest commit is on the screen."""
    newest = output("git", "rev-parse", "HEAD", cwd=clone)[:SHORT_ID_LENGTH].encode()
    started = time.perf_counter()
    with open_tui(clone, rows=40, columns=140) as terminal:
        screen = b""
        while newest not in screen:
            screen += os.read(terminal, TERMINAL_READ_BYTES)
        return time.perf_counter() - started


def time_first_frame(clone: Path) -> None:
    seconds = statistics.median(seconds_to_first_frame(clone) for _ in range(FIRST_FRAME_RUNS))
    print(f"first frame, with no index: {seconds:.3f} s (median of {FIRST_FRAME_RUNS})")


def time_index(clone: Path) -> None:
    side_by_side(
        "full index",
        lambda: measure(FOREWARN, "index", "--rebuild", cwd=clone),
        "git log --numstat -M",
        lambda: measure("git", "log", "--numstat", "-M", cwd=clone),
        INDEX_RUNS,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    repository = parser.parse_args().repository.resolve()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder)
        output("git", "clone", "--quiet", "--no-checkout", repository, clone)
        # Otherwise the remote's branches would show the hook that nothing is new.
        output("git", "remote", "remove", "origin", cwd=clone)
        time_first_frame(clone)
        time_index(clone)
        time_hook(clone)


if __name__ == "__main__":
    main()
