"""Compares the commits that fixes indict with those that `git blame -w` names."""

import argparse
import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import FOREWARN, output

# Deliberately cruder than forewarn's own rules, and independent of them.
SOURCE = re.compile(r"\.(java|py|c|h|go|rs|js|ts)$")
NOT_PRODUCTION = re.compile(r"(^|/)(tests?|testing|docs?|vendor)/|(_test\.\w+|Test\.java)$")
NOT_CODE = re.compile(r"\s*($|//|/\*|\*[ /]|\*$|# |#$)")


def deleted_lines(repository: Path, fix: str) -> Iterator[tuple[str, int, str]]:
    patch = output("git", "diff", "-U0", "-M", "--no-ext-diff", f"{fix}^", fix, cwd=repository)
    path, number, left = "", 0, 0
    for line in patch.split("\n"):
        if left and line.startswith("-"):
            yield path, number, line[1:]
            number, left = number + 1, left - 1
        elif line.startswith("--- a/"):
            path = line[6:].rstrip("\t")
        elif hunk := re.match(r"@@ -(\d+)(?:,(\d+))?", line):
            number, left = int(hunk[1]), int(hunk[2] or 1)


def blamed(repository: Path, fix: str) -> tuple[set[str], set[str]]:
    """The commits named for all deleted lines, and for those that are production code."""
    files: dict[str, dict[int, str]] = defaultdict(dict)
    for path, number, text in deleted_lines(repository, fix):
        files[path][number] = text
    ignored = repository / ".git-blame-ignore-revs"
    options = ["--ignore-revs-file", str(ignored)] if ignored.exists() else []
    named, for_code = set(), set()
    for path, lines in files.items():
        command = ["git", "blame", "-w", "--porcelain", *options, f"{fix}^", "--", path]
        blame = output(*command, cwd=repository, check=False)
        for commit, line in re.findall(r"^([0-9a-f]{40}) \d+ (\d+)", blame, re.MULTILINE):
            if int(line) in lines:
                named.add(commit)
                is_source = SOURCE.search(path) and not NOT_PRODUCTION.search(path)
                if is_source and not NOT_CODE.match(lines[int(line)]):
                    for_code.add(commit)
    return named, for_code


def compare(repository: Path, sample: int) -> None:
    indicted: dict[str, set[str]] = defaultdict(set)
    for row in csv.DictReader(io.StringIO(output(FOREWARN, "-C", repository, "export", "risk"))):
        for fix in filter(None, row["fixed_by"].split(";")):
            indicted[fix].add(row["commit"])
    fixes = random.Random(1).sample(sorted(indicted), min(sample, len(indicted)))
    ours = confirmed = theirs = found = 0
    for fix in fixes:
        named, for_code = blamed(repository, fix)
        ours, confirmed = ours + len(indicted[fix]), confirmed + len(indicted[fix] & named)
        theirs, found = theirs + len(for_code), found + len(indicted[fix] & for_code)
    print(
        f"{repository.name}: {len(fixes)} fixes; blame confirms {confirmed / ours:.1%} of {ours} "
        f"indictments; {found / theirs:.1%} of its {theirs} for code lines are found"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=150, help="how many to sample")
    arguments = parser.parse_args()
    for repository in arguments.repositories:
        compare(repository.resolve(), arguments.fixes)
