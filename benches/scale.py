"""Measures time and memory on a made-up repository of the usual size, and on one ten times that.

The large one has 200,000 commits, 100,000 files and 50,000 tests.
"""

import argparse
import multiprocessing
import os
import random
import select
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import FOREWARN, TERMINAL_READ_BYTES, Cost, measure, open_tui, output, push_input

# This is the usual size.
COMMITS = 20_000
FILES = 10_000
TESTS = 5_000
LARGE_SCALE = 10

TESTS_PER_FILE = 10
ENTRIES_PER_FOLDER = 50
AUTHORS = 40
FIRST_COMMIT_TIME = 10**9
SECONDS_BETWEEN_COMMITS = 3000

COMMANDS = [
    "index --rebuild",
    "risk",
    "diff HEAD~3",
    "order tests HEAD~3",
    "order classes",
    "eval risk",
    "hook pre-push origin url",
]
TABS = ["Commits", "Changes", "Failures", "Tests", "Classes", "Insights"]
KEY_PRESSES = 21
# The TUI counts as done once it has drawn nothing for this long: after loading, and after a key.
LOADING_QUIET_SECONDS = 2
KEY_QUIET_SECONDS = 0.05
MAX_WAIT_SECONDS = 60


def module_name(number: int) -> str:
    top_package, package = divmod(number // ENTRIES_PER_FOLDER, ENTRIES_PER_FOLDER)
    return f"app.a{top_package}.b{package}.m{number}"


def module_path(number: int) -> str:
    return module_name(number).replace(".", "/") + ".py"


def module_source(number: int, version: int) -> str:
    """Returns one class that uses another, so that together they form a tree."""
    parent = number // 2
    return (
        f"from {module_name(parent)} import C{parent} as Other\n\n"
        f"class C{number}:\n"
        "    def value(self, other: Other):\n"
        f"        return other.value(self) + {version}\n"
    )


def first_files(module_count: int, test_file_count: int) -> dict[str, str]:
    files = {module_path(number): module_source(number, 0) for number in range(module_count)}
    for number in range(test_file_count):
        path = f"tests/t{number // ENTRIES_PER_FOLDER}/test_{number}.py"
        files[path] = f"from {module_name(number)} import *\n"
        for test in range(TESTS_PER_FILE):
            files[path] += f"def test_{test}():\n    assert C{number}\n"
    return files


def fast_import_script(scale: int) -> Iterator[str]:
    """The first commit adds every file, and each later one edits one module."""
    rng = random.Random(1)
    test_file_count = TESTS // TESTS_PER_FILE * scale
    module_count = FILES * scale - test_file_count
    changed_files = first_files(module_count, test_file_count)
    for commit in range(COMMITS * scale):
        verb = rng.choice(["Fix", "Extend", "Extend", "Tidy"])
        message = f"{verb} part {commit}"
        author = commit % AUTHORS
        commit_time = FIRST_COMMIT_TIME + commit * SECONDS_BETWEEN_COMMITS
        yield "commit refs/heads/main\n"
        yield f"committer Dev{author} <dev{author}@example.org> {commit_time} +0000\n"
        yield f"data {len(message)}\n{message}\n"
        for path, text in changed_files.items():
            yield f"M 644 inline {path}\ndata {len(text)}\n{text}"
        # Squaring makes the modules with low numbers change most often.
        number = int(module_count * rng.random() ** 2)
        changed_files = {module_path(number): module_source(number, version=commit + 1)}


def make_repository(folder: Path, scale: int) -> None:
    output("git", "init", "--quiet", "--initial-branch=main", folder)
    script = "".join(fast_import_script(scale)).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=script, check=True)
    output("git", "reset", "--quiet", "--hard", cwd=folder)


def ensure_repository(folder: Path, scale: int) -> Path:
    if not folder.exists():
        # A command's peak memory starts from this process's, so another one does the making.
        with multiprocessing.Pool(1) as pool:
            pool.apply(make_repository, (folder, scale))
    return folder


def command_costs(repository: Path) -> dict[str, Cost]:
    base, tip = output("git", "rev-parse", "HEAD~3", "HEAD", cwd=repository).split()
    costs = {
        command: measure(FOREWARN, *command.split(), cwd=repository, stdin=push_input(base, tip))
        for command in COMMANDS
    }
    # Trees widen too, so git's own growth shows how much more there is to read.
    costs["git log"] = measure("git", "log", "--numstat", "-M", cwd=repository)
    return costs


def has_output(terminal: int, wait_seconds: float) -> bool:
    readable, _, _ = select.select([terminal], [], [], wait_seconds)
    return bool(readable)


def press(terminal: int, key: str, quiet_seconds: float) -> float:
    """Returns the seconds from the key to the first bytes of its frame, once the TUI is quiet."""
    started = time.perf_counter()
    os.write(terminal, key.encode())
    has_output(terminal, MAX_WAIT_SECONDS)
    seconds = time.perf_counter() - started
    while has_output(terminal, quiet_seconds):
        os.read(terminal, TERMINAL_READ_BYTES)
    return seconds


def print_key_latencies(repository: Path) -> None:
    """Prints the median time that moving down takes in each tab, once that has loaded."""
    with open_tui(repository, rows=50, columns=200) as terminal:
        press(terminal, "", LOADING_QUIET_SECONDS)
        for number, tab in enumerate(TABS, start=1):
            press(terminal, str(number), LOADING_QUIET_SECONDS)
            seconds = [press(terminal, "j", KEY_QUIET_SECONDS) for _ in range(KEY_PRESSES)]
            print(f"a key in {tab}: {statistics.median(seconds) * 1000:.1f} ms")


def run_benchmark(parent: Path) -> None:
    usual_repository = ensure_repository(parent / "usual", scale=1)
    large_repository = ensure_repository(parent / "large", LARGE_SCALE)
    usual_costs = command_costs(usual_repository)
    for command, large in command_costs(large_repository).items():
        usual = usual_costs[command]
        print(
            f"{command}: {large.seconds:.2f} s, {large.megabytes:.0f} MB; "
            f"{large.seconds / usual.seconds:.1f} and {large.megabytes / usual.megabytes:.1f} "
            "times the usual size's",
            flush=True,
        )
    print_key_latencies(large_repository)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="make the repositories here, or use those here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        run_benchmark(arguments.keep or Path(temporary))


if __name__ == "__main__":
    main()
