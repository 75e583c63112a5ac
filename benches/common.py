"""What the benchmarks share: finding the program, running commands, and timing two sides."""

import json
import os
import pty
import statistics
import subprocess
import termios
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOREWARN = os.environ.get("FOREWARN", str(ROOT / "target/release/forewarn"))
# One read from a terminal takes at most this much.
TERMINAL_READ_BYTES = 1 << 16

Argument = str | Path


@dataclass
class Cost:
    """The wall time, the peak memory and the CPU time of one run."""

    seconds: float
    megabytes: float
    # This includes every process that the command waited for.
    cpu_seconds: float = 0.0


def output(*command: Argument, cwd: Path | None = None, check: bool = True) -> str:
    """Runs a command, and returns its standard output."""
    finished = subprocess.run(
        command, cwd=cwd, check=check, stdout=subprocess.PIPE, text=True, errors="replace"
    )
    return finished.stdout


def forewarn_json(*arguments: Argument, cwd: Path | None = None) -> Any:
    return json.loads(output(FOREWARN, "--format=json", *arguments, cwd=cwd))


def measure(
    *command: Argument, cwd: Path | None = None, stdin: str = "", statuses: tuple[int, ...] = (0,)
) -> Cost:
    """Runs a command and discards its output. It must end with one of the statuses."""
    started = time.perf_counter()
    child = subprocess.Popen(
        command,
        cwd=cwd,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    assert child.stdin
    child.stdin.write(stdin.encode())
    child.stdin.close()
    # Unlike `child.wait`, this tells the child's peak memory.
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Cost(
        seconds, megabytes=usage.ru_maxrss / 1024, cpu_seconds=usage.ru_utime + usage.ru_stime
    )


def side_by_side(
    name: str, ours: Callable[[], Cost], peer: str, theirs: Callable[[], Cost], runs: int
) -> None:
    """Alternates the two sides, so that both meet the same machine, and prints the medians."""
    our_costs = []
    their_costs = []
    for _ in range(runs):
        our_costs.append(ours())
        their_costs.append(theirs())
    our_seconds = statistics.median(cost.seconds for cost in our_costs)
    their_seconds = statistics.median(cost.seconds for cost in their_costs)
    our_megabytes = max(cost.megabytes for cost in our_costs)
    print(
        f"{name}: {our_seconds:.3f} s, {our_megabytes:.0f} MB; {peer}: {their_seconds:.3f} s; "
        f"ratio {our_seconds / their_seconds:.2f} (median of {runs})"
    )


def new_repository(path: Path, files: Mapping[str, str]) -> Path:
    """Makes a repository whose one commit has these files."""
    for name, text in files.items():
        file = path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    output("git", "init", "--quiet", cwd=path)
    output("git", "add", ".", cwd=path)
    output("git", *author, "commit", "--message=Start", cwd=path)
    return path


def clone_of(repository: str, clones: Path, checkout: Path) -> None:
    """Clones OWNER/NAME from OWNER+NAME or OWNER+NAME/repo in `clones`, and checks nothing out."""
    source = clones / repository.replace("/", "+")
    if (source / "repo").is_dir():
        source /= "repo"
    output("git", "clone", "--quiet", "--no-checkout", source, checkout)
    for marker in checkout.glob(".git/objects/pack/*.promisor"):
        marker.unlink()


def push_input(base: str, tip: str) -> str:
    """Returns what git gives a pre-push hook when the main branch moves from `base` to `tip`."""
    return f"refs/heads/main {tip} refs/heads/main {base}\n"


@contextmanager
def open_tui(repository: Path, rows: int, columns: int) -> Iterator[int]:
    """Starts the TUI in a terminal, yields the terminal's file descriptor, and then quits."""
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(pty.STDIN_FILENO, (rows, columns))
        os.execv(FOREWARN, [FOREWARN, "-C", str(repository)])
    yield terminal
    os.write(terminal, b"q")
    os.waitpid(child, 0)
    os.close(terminal)
