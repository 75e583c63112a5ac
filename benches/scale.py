"""Time and memory on a made-up repository of the usual size, and on one ten times as large.

The large one has 200,000 commits, 100,000 files and 50,000 tests.
"""

import argparse
import multiprocessing
import os
import pty
import random
import select
import statistics
import subprocess
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path

from common import FOREWARN, Cost, measure, output

COMMITS, FILES, TESTS = 20_000, 10_000, 5_000
TESTS_PER_FILE = 10
TABS = ["Commits", "Changes", "Failures", "Tests", "Classes", "Insights"]


def module(number: int) -> str:
    return f"app/a{number // 2500}/b{number // 50 % 50}/m{number}"


def source(number: int, version: int) -> str:
    other = module(number // 2).replace("/", ".")
    body = f"    def value(self, other: Other):\n        return other.value(self) + {version}\n"
    return f"from {other} import C{number // 2} as Other\n\nclass C{number}:\n{body}"


def history(scale: int) -> Iterator[str]:
    """As `git fast-import` reads it."""
    draw, modules = random.Random(1), (FILES - TESTS // TESTS_PER_FILE) * scale
    files = {f"{module(number)}.py": source(number, 0) for number in range(modules)}
    for number in range(TESTS // TESTS_PER_FILE * scale):
        tests = "".join(f"def test_{i}():\n    assert C{number}\n" for i in range(TESTS_PER_FILE))
        imported = module(number).replace("/", ".")
        files[f"tests/t{number // 50}/test_{number}.py"] = f"from {imported} import *\n{tests}"
    for commit in range(COMMITS * scale):
        message = f"{draw.choice(['Fix', 'Extend', 'Extend', 'Tidy'])} part {commit}"
        author = f"Dev{commit % 40} <dev{commit % 40}@example.org> {10**9 + commit * 3000} +0000"
        yield f"commit refs/heads/main\ncommitter {author}\ndata {len(message)}\n{message}\n"
        yield from (
            f"M 644 inline {path}\ndata {len(text)}\n{text}" for path, text in files.items()
        )
        number = int(modules * draw.random() ** 2)
        files = {f"{module(number)}.py": source(number, commit + 1)}


def make(folder: Path, scale: int) -> None:
    output("git", "init", "--quiet", "--initial-branch=main", folder)
    script = "".join(history(scale)).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=script, check=True)
    output("git", "reset", "--quiet", "--hard", cwd=folder)


def commands(folder: Path) -> dict[str, Cost]:
    base, tip = output("git", "rev-parse", "HEAD~3", "HEAD", cwd=folder).split()
    refs = f"refs/heads/main {tip} refs/heads/main {base}\n"
    lines = ["index --rebuild", "risk", "diff HEAD~3", "order tests HEAD~3", "order classes"]
    lines += ["eval risk", "hook pre-push origin url"]
    costs = {line: measure(FOREWARN, *line.split(), cwd=folder, stdin=refs) for line in lines}
    # Trees widen too, so git's own growth shows how much more there is to read.
    return costs | {"git log": measure("git", "log", "--numstat", "-M", cwd=folder)}


def key_presses(folder: Path) -> dict[str, float]:
    """For each tab once it has loaded, the median seconds from a key to the first bytes of its frame."""
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(0, (50, 200))
        os.execv(FOREWARN, [FOREWARN, "-C", str(folder)])

    def press(key: bytes, quiet: float) -> float:
        started = time.perf_counter()
        os.write(terminal, key)
        select.select([terminal], [], [], 60)
        seconds = time.perf_counter() - started
        while select.select([terminal], [], [], quiet)[0]:
            os.read(terminal, 1 << 16)
        return seconds

    press(b"", 2)
    medians = {}
    for number, tab in enumerate(TABS, 1):
        press(str(number).encode(), 2)
        medians[tab] = statistics.median(press(b"j", 0.05) for _ in range(21))
    os.write(terminal, b"q")
    os.waitpid(child, 0)
    return medians


def main(parent: Path) -> None:
    folders = [parent / "usual", parent / "large"]
    for folder, scale in zip(folders, (1, 10)):
        if not folder.exists():
            # A child's peak memory starts from ours, so ours must stay small.
            with multiprocessing.Pool(1) as pool:
                pool.apply(make, (folder, scale))
    usual, large = map(commands, folders)
    for line, cost in large.items():
        growth = cost.seconds / usual[line].seconds, cost.megabytes / usual[line].megabytes
        print(f"{line}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB; ", end="")
        print(f"{growth[0]:.1f} and {growth[1]:.1f} times the usual size's", flush=True)
    for tab, seconds in key_presses(folders[1]).items():
        print(f"a key in {tab}: {seconds * 1000:.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="make the repositories here, or use those here")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().keep or Path(temporary))
