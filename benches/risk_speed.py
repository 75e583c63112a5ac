"""Times the index, the hook and the first frame beside git, in a clone of a repository."""

import argparse
import os
import pty
import statistics
import tempfile
import termios
import time
from pathlib import Path

from common import FOREWARN, Cost, measure, output, side_by_side

PUSHED = 3


def three_commit_pushes(clone: Path, runs: int) -> list[tuple[str, str]]:
    """Consecutive (base, tip) pairs from the newest history, oldest first."""
    line = output("git", "rev-list", "--first-parent", "--parents", "-2000", "HEAD", cwd=clone)
    commits = [row.split() for row in line.splitlines()]
    pushes: list[tuple[str, str]] = []
    at = 0
    while len(pushes) < runs and at + PUSHED < len(commits):
        if all(len(row) == 2 for row in commits[at : at + PUSHED]):
            pushes.append((commits[at + PUSHED][0], commits[at][0]))
            at += PUSHED
        else:
            at += 1
    return pushes[::-1]


def time_hook(clone: Path, runs: int) -> None:
    pushes = three_commit_pushes(clone, runs)
    ranges = iter(pushes)
    peer_ranges = iter(pushes)
    output("git", "update-ref", "HEAD", pushes[0][0], cwd=clone)
    output(FOREWARN, "hook", "install", cwd=clone)

    def hook() -> Cost:
        base, tip = next(ranges)
        output("git", "update-ref", "HEAD", base, cwd=clone)
        output(FOREWARN, "index", cwd=clone)
        output("git", "update-ref", "HEAD", tip, cwd=clone)
        refs = f"refs/heads/main {tip} refs/heads/main {base}\n"
        return measure(FOREWARN, "hook", "pre-push", "origin", "url", cwd=clone, stdin=refs)

    def log() -> Cost:
        return measure("git", "log", "--numstat", "..".join(next(peer_ranges)), cwd=clone)

    side_by_side("hook on 3 new commits", hook, "git log --numstat", log, len(pushes))


def first_frame(clone: Path) -> float:
    """Seconds until the newest commit is on the screen."""
    newest = output("git", "rev-parse", "HEAD", cwd=clone)[:8].encode()
    started = time.perf_counter()
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(0, (40, 140))
        os.execv(FOREWARN, [FOREWARN, "-C", str(clone)])
    screen = b""
    while newest not in screen:
        screen += os.read(terminal, 1 << 16)
    seconds = time.perf_counter() - started
    os.write(terminal, b"q")
    os.waitpid(child, 0)
    os.close(terminal)
    return seconds


def run(repository: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder)
        output("git", "clone", "--quiet", "--no-checkout", repository, clone)
        # Otherwise the remote's branches would show that nothing is new.
        output("git", "remote", "remove", "origin", cwd=clone)
        frames = [first_frame(clone) for _ in range(9)]
        print(f"first frame, with no index: {statistics.median(frames):.3f} s (median of 9)")
        side_by_side(
            "full index",
            lambda: measure(FOREWARN, "index", "--rebuild", cwd=clone),
            "git log --numstat -M",
            lambda: measure("git", "log", "--numstat", "-M", cwd=clone),
            runs=3,
        )
        time_hook(clone, runs=21)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    run(parser.parse_args().repository.resolve())
