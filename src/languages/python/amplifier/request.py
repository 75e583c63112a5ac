"""What forewarn asks of this search, and the events by which it is answered."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Checkout:
    """One version of the project. Both have the tests of the newer one."""

    root: str
    # The folder in which pytest starts.
    directory: str
    import_path: list[str]


@dataclass(frozen=True)
class Request:
    # There is no old version if the aim is to cover new code.
    old: Checkout | None
    new: Checkout
    # The old text of each changed file of production code, by its new path.
    old_sources: dict[str, str]
    # The same for each changed file of tests.
    old_tests: dict[str, str]
    # The changed lines that no test ran, by path, if the record has fresh coverage.
    untested_lines: dict[str, list[int]] | None
    production_files: list[str]
    test_files: list[str]
    # The folder for tests that are made from no file of tests.
    test_folder: str
    pytest_arguments: list[str]
    # The part of a new file's name that tells it from all others.
    tag: str
    seed: int
    seconds: float
    lane_count: int
    # This folder is the search's own, and holds the file of events.
    folder: str

    def read(self, path: str) -> bytes:
        with open(os.path.join(self.new.root, path), "rb") as file:
            return file.read()

    def emit(self, event: str, **fields: object) -> None:
        """Appends one line in one write, so that lanes never mix their events."""
        line = json.dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
        with open(os.path.join(self.folder, "events"), "ab", buffering=0) as file:
            file.write(line.encode(errors="backslashreplace"))


def load(path: str) -> Request:
    with open(path, encoding="utf-8") as file:
        fields = json.load(file)
    fields["new"] = Checkout(**fields["new"])
    if fields["old"] is not None:
        fields["old"] = Checkout(**fields["old"])
    return Request(**fields)
