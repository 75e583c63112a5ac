"""A script, which is a test without its assertions, and what comes of running one."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, NamedTuple

from .syntax import names_in

# In the expression of an observation, this stands for the statement's own value.
VALUE = "\0"

if TYPE_CHECKING:
    # The number of a probe, and the kinds of the values that its statement read.
    State = tuple[int, tuple[object, ...]]


class Script(NamedTuple):
    # The path of the new file of tests whose imports and helpers it runs with.
    suite: str
    fixtures: tuple[str, ...]
    # The source of each statement.
    statements: tuple[str, ...]
    # How many of the edits that made it may have put in a value of the wrong type.
    odd_edits: int = 0
    # It was made from a test that the change brings, and that would fail on the old code.
    is_from_pinning_test: bool = False

    def with_statements(self, statements: list[str]) -> Script:
        return self._replace(statements=tuple(statements))

    def variables(self) -> list[str]:
        """The one that was set last comes first, and the fixtures come last."""
        bound = [sorted(names_in(source)[1]) for source in reversed(self.statements)]
        return [*dict.fromkeys(itertools.chain(*bound, self.fixtures))]

    def leading_to(self, index: int) -> Script:
        """Keeps one statement, and those before it that touch any of the variables it needs."""
        variables = set().union(*(names_in(source)[1] for source in self.statements))
        variables.update(self.fixtures)
        needed = variables & names_in(self.statements[index])[0]
        kept = [self.statements[index]]
        for source in reversed(self.statements[:index]):
            read, bound = names_in(source)
            is_change_in_place = "(" in source or not bound
            if needed & bound or (needed & read and is_change_in_place):
                kept.insert(0, source)
                needed |= variables & read
        return self.with_statements(kept)


class Outcome(NamedTuple):
    """What a statement or an expression gave."""

    # One of "literal", "object", "error" and "hang".
    kind: str
    # The source of a literal, or the name of the type of an object or an error.
    text: str
    message: str = ""
    # Who raised an error: "project" on purpose, "internal" by accident, or "script" itself.
    blame: str = ""
    # The innermost function of the project that an error came through.
    function: str = ""
    # The module from which the type of an error can be imported.
    module: str = ""

    def is_same_as(self, other: Outcome) -> bool:
        return self[:3] == other[:3]

    def is_failure(self) -> bool:
        return self.kind in ("error", "hang")


class Run(NamedTuple):
    """All that was seen of one run of a script."""

    # The key is the index of a statement, and an expression that was evaluated right after it. The
    # variables are inspected under an index past the last statement.
    outcomes: dict[tuple[int, str], Outcome]
    states: set[State]
    # The indices of the statements that reached a changed statement.
    reaching_statements: list[int]
    # The names of the classes of each variable's value and of its parts, the nearest first.
    classes: dict[str, list[str]]
    # Short strings that the changed statements read.
    hints: set[str]
    seconds: float

    def probes(self) -> set[int]:
        return {probe for probe, _kinds in self.states}
