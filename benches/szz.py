"""Compares the commits that fixes indict with those that `git blame -w` names."""

import argparse
import csv
import io
import random
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from common import FOREWARN, output

# These rules are deliberately cruder than forewarn's own, and independent of them.
SOURCE_PATH = re.compile(r"\.(java|py|c|h|go|rs|js|ts)$")
NOT_PRODUCTION_PATH = re.compile(r"(^|/)(tests?|testing|docs?|vendor)/|(_test\.\w+|Test\.java)$")
BLANK_OR_COMMENT = re.compile(r"\s*($|//|/\*|\*[ /]|\*$|# |#$)")

OLD_FILE_HEADER = "--- a/"
# Captures the first deleted line of a hunk, and how many there are unless that is one.
HUNK_HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))?")
# Captures a commit, and the number of the line that it is blamed for.
BLAME_HEADER = re.compile(r"^([0-9a-f]{40}) \d+ (\d+)", re.MULTILINE)


@dataclass
class Blamed:
    """The commits that git blames for the lines that a fix deleted."""

    for_any_line: set[str] = field(default_factory=set)
    for_production_code: set[str] = field(default_factory=set)


def deleted_lines(repository: Path, fix: str) -> dict[str, dict[int, str]]:
    """Returns the text of each line that the commit deleted, by path and then by number."""
    patch = output("git", "diff", "-U0", "-M", "--no-ext-diff", f"{fix}^", fix, cwd=repository)
    deleted: dict[str, dict[int, str]] = defaultdict(dict)
    path = ""
    number = 0
    left_in_hunk = 0
    for line in patch.split("\n"):
        if left_in_hunk and line.startswith("-"):
            deleted[path][number] = line.removeprefix("-")
            number += 1
            left_in_hunk -= 1
        elif line.startswith(OLD_FILE_HEADER):
            path = line.removeprefix(OLD_FILE_HEADER).rstrip("\t")
        elif hunk := HUNK_HEADER.match(line):
            number = int(hunk[1])
            left_in_hunk = int(hunk[2] or 1)
    return deleted


def is_production_code(path: str, line: str) -> bool:
    if not SOURCE_PATH.search(path) or NOT_PRODUCTION_PATH.search(path):
        return False
    return not BLANK_OR_COMMENT.match(line)


def blame(repository: Path, fix: str) -> Blamed:
    options = ["-w", "--porcelain"]
    ignored_commits = repository / ".git-blame-ignore-revs"
    if ignored_commits.exists():
        options += ["--ignore-revs-file", str(ignored_commits)]
    blamed = Blamed()
    for path, deleted in deleted_lines(repository, fix).items():
        text = output("git", "blame", *options, f"{fix}^", "--", path, cwd=repository, check=False)
        for commit, number in BLAME_HEADER.findall(text):
            line = deleted.get(int(number))
            if line is None:
                continue
            blamed.for_any_line.add(commit)
            if is_production_code(path, line):
                blamed.for_production_code.add(commit)
    return blamed


def indicted_by_fix(repository: Path) -> dict[str, set[str]]:
    export = output(FOREWARN, "-C", repository, "export", "risk")
    indicted: dict[str, set[str]] = defaultdict(set)
    for row in csv.DictReader(io.StringIO(export)):
        # A fix that indicts nobody may be a whole miss, so it is sampled too.
        if row["fix"] == "1":
            indicted.setdefault(row["commit"], set())
        if row["fixed_by"]:
            for fix in row["fixed_by"].split(";"):
                indicted[fix].add(row["commit"])
    return indicted


def compare(repository: Path, sample_size: int) -> None:
    indicted = indicted_by_fix(repository)
    fixes = random.Random(1).sample(sorted(indicted), min(sample_size, len(indicted)))
    indictments = 0
    confirmed_by_blame = 0
    blamed_for_code = 0
    found_by_forewarn = 0
    # One clean-up can blame hundreds of commits, so the share is also taken fix by fix.
    shares_found = []
    for fix in fixes:
        blamed = blame(repository, fix)
        indictments += len(indicted[fix])
        confirmed_by_blame += len(indicted[fix] & blamed.for_any_line)
        blamed_for_code += len(blamed.for_production_code)
        found = len(indicted[fix] & blamed.for_production_code)
        found_by_forewarn += found
        if blamed.for_production_code:
            shares_found.append(found / len(blamed.for_production_code))
    print(
        f"{repository.name}: {len(fixes)} fixes; "
        f"blame confirms {confirmed_by_blame / indictments:.1%} of {indictments} indictments; "
        f"{found_by_forewarn / blamed_for_code:.1%} of its {blamed_for_code} for code lines "
        f"are found, and {statistics.mean(shares_found):.1%} of a fix's on average"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=150, help="how many to sample")
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        compare(repository.resolve(), arguments.fixes)


if __name__ == "__main__":
    main()
