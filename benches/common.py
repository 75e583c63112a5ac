"""What the benchmarks share: finding the binary, running commands, timing two sides."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOREWARN = os.environ.get("FOREWARN", str(ROOT / "target/release/forewarn"))

Argument = str | Path


@dataclass
class Cost:
    seconds: float
    megabytes: float


def output(*command: Argument, cwd: Path | None = None, check: bool = True) -> str:
    done = subprocess.run(
        command, cwd=cwd, check=check, stdout=subprocess.PIPE, text=True, errors="replace"
    )
    return done.stdout


def measure(
    *command: Argument,
    cwd: Path | None = None,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    statuses: tuple[int, ...] = (0,),
) -> Cost:
    """The wall time and peak memory of one run."""
    started = time.perf_counter()
    child = subprocess.Popen(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    assert child.stdin
    child.stdin.write(stdin.encode())
    child.stdin.close()
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Cost(seconds, usage.ru_maxrss / 1024)


def side_by_side(
    name: str, ours: Callable[[], Cost], peer: str, theirs: Callable[[], Cost], runs: int
) -> None:
    """Alternates the two sides, so that both meet the same machine, and prints the medians."""
    pairs = [(ours(), theirs()) for _ in range(runs)]
    our_time, their_time = (statistics.median(c.seconds for c in side) for side in zip(*pairs))
    memory = max(pair[0].megabytes for pair in pairs)
    print(
        f"{name}: {our_time:.3f} s, {memory:.0f} MB; {peer}: {their_time:.3f} s; "
        f"ratio {our_time / their_time:.2f} (median of {runs})"
    )


def new_repository(path: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for command in (["init", "--quiet"], ["add", "."], [*author, "commit", "--message=Start"]):
        output("git", *command, cwd=path)
    return path
