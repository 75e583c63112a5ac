"""Holds what each piece of work depended on, and knows which piece is under way.

A piece of work is a test, an import, or something shared such as a fixture. Pieces nest. Whatever
happens, in any thread, is credited to the innermost one.
"""

from __future__ import annotations

from forewarn_events import emit, is_forked_child, valid_text


class Usage:
    """What one piece of work depended on. `Usage` in forewarn's own source describes the fields."""

    def __init__(self, kind: str, name: str = "") -> None:
        # One of "test", "shared", "import" and "outside".
        self.kind = kind
        # The test's id, the shared work's description, or the path of the imported file.
        self.name = name
        self.lines: dict[str, list[int]] = {}
        self.opened: set[str] = set()
        self.probed: set[str] = set()
        self.listed: set[str] = set()
        self.inspected: set[str] = set()
        self.variables: set[str] = set()
        self.blind_spot: str | None = None
        # The descriptions of the shared work whose results it may have used.
        self.uses: set[str] = set()
        # The files that it wrote from scratch.
        self.written: set[str] = set()

    def miss(self, reason: str) -> None:
        """Notes that something went unseen. The reason follows "the test" in a sentence."""
        if self.blind_spot is None:
            self.blind_spot = reason

    def report(self) -> None:
        self.report_as(self.kind, self.name, self.lines)

    def report_as(self, kind: str, name: str, lines: dict[str, list[int]]) -> None:
        """Sends all this to forewarn, which adds up the reports of the same kind and name."""
        # A forked child holds a copy of what its parent will report.
        if is_forked_child():
            return
        sets = {
            "opened": self.opened,
            "probed": self.probed,
            "listed": self.listed,
            "inspected": self.inspected,
            "variables": self.variables,
            "uses": self.uses,
        }
        # Another thread may be adding to a set, so each is copied first.
        fields = {field: self.as_text([*values]) for field, values in sets.items() if values}
        if kind == "outside" and not (fields or lines or self.blind_spot):
            return
        owner = {"kind": kind, "name": valid_text(name)}
        emit("usage", owner=owner, lines=lines, blind_spot=self.blind_spot, **fields)

    def as_text(self, names: list[str]) -> list[str]:
        texts = [valid_text(name) for name in names]
        if texts != names:
            self.miss("used a name that is not valid UTF-8")
        return texts


# The pieces of work that are under way, from the outermost to the innermost.
UNDER_WAY = [Usage("outside")]


def current() -> Usage:
    return UNDER_WAY[-1]
