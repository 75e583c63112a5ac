"""Decides which differences are worth the time, confirms those, and reports them as findings."""

from __future__ import annotations

import ast
import time
from collections import Counter
from typing import TYPE_CHECKING

from .differences import Difference
from .preparation import Preparation
from .script import VALUE, Outcome, Run, Script
from .shrinking import shrink
from .sides import CPU_SECONDS, Side
from .syntax import last_name, statement
from .writing import Writer

if TYPE_CHECKING:
    from .script import State

# A script must run this long, where it was quick before, to count as hanging.
HANG_SECONDS = 1.0
# The kinds that are dealt with first come first. forewarn does the ranking that users see.
KINDS_BY_URGENCY = [
    *("crash", "hang", "error_became_internal", "now_rejects", "value", "api_gone"),
    *("other_error", "other_message", "now_accepts"),
]
MAX_FINDINGS_IN_FAMILY = 6


class Findings:
    def __init__(self, preparation: Preparation, old: Side, new: Side) -> None:
        self.preparation = preparation
        # Confirming takes a new process each time, which must not cost the search its own.
        self.old = Side(old.address)
        self.new = Side(new.address)
        # Each key is a family and a pattern, here and below.
        self.waiting: dict[tuple[str, str], Difference] = {}
        # The fewest odd edits with which each was tried.
        self.tried: dict[tuple[str, str], int] = {}
        self.tries_by_family: Counter[str] = Counter()
        # The differences that the change's own tests show, and so were meant.
        self.pinned: set[tuple[str, str]] = set()
        # The states in which those tests reach the changed code.
        self.pinned_states: set[State] = set()
        # The keys of the waiting differences that were found in no other states.
        self.likely_intended: set[tuple[str, str]] = set()
        self.keys_by_fragment: dict[str, tuple[str, str]] = {}
        self.seconds_spent = 0.0

    def key_of(self, difference: Difference) -> tuple[str, str]:
        """A difference that has been seen before in another place counts as that one."""
        key = (difference.family, difference.pattern)
        if difference.fragment:
            return self.keys_by_fragment.setdefault(difference.fragment, key)
        return key

    def pin(self, difference: Difference) -> None:
        self.pinned.add(self.key_of(difference))

    def goes_the_intended_way(self, script: Script, run: Run) -> bool:
        """Says whether a variant of the change's own test meets the changed code as that does."""
        return script.is_from_pinning_test and run.states <= self.pinned_states

    def add(self, difference: Difference, run: Run) -> bool:
        """Says whether it is of a new sort."""
        key = self.key_of(difference)
        difference = difference._replace(family=key[0], pattern=key[1])
        odd_edits = difference.script.odd_edits
        if odd_edits >= self.tried.get(key, odd_edits + 1):
            return False
        rival = self.waiting.get(key)
        if rival is None or cost_of(difference) < cost_of(rival):
            self.waiting[key] = difference
            self.likely_intended.discard(key)
            if self.goes_the_intended_way(difference.script, run):
                self.likely_intended.add(key)
        return rival is None

    def urgency(self, key: tuple[str, str]) -> float:
        difference = self.waiting[key]
        delay = KINDS_BY_URGENCY.index(difference.kind) + difference.script.odd_edits
        if key in self.pinned and difference.kind != "crash":
            delay += len(KINDS_BY_URGENCY)
        elif key in self.likely_intended and difference.kind != "crash":
            delay += len(KINDS_BY_URGENCY) // 2
        return -delay - 2 * self.tries_by_family[difference.family] - difference.is_by_inspection

    def settle_one(self) -> None:
        started = time.monotonic()
        key = max(self.waiting, key=self.urgency)
        difference = self.waiting.pop(key)
        self.tried[key] = difference.script.odd_edits
        self.tries_by_family[difference.family] += 1
        is_plain_crash = difference.kind == "crash" and not difference.script.odd_edits
        if self.tries_by_family[difference.family] <= MAX_FINDINGS_IN_FAMILY or is_plain_crash:
            self.confirm(difference)
        self.seconds_spent += time.monotonic() - started

    def confirm(self, difference: Difference) -> None:
        script = difference.script
        is_hang = difference.new.kind == "hang"
        limit = HANG_SECONDS if is_hang else CPU_SECONDS * 2
        first = self.run_both_afresh(script, limit)
        if first is None or not tell_apart(*last_outcomes(script, first)):
            return
        expected = last_outcomes(script, first)
        if is_hang != (expected[1].kind == "hang"):
            return

        def still_shows(smaller: Script) -> bool:
            for side, outcome in zip((self.new, self.old), reversed(expected)):
                run = side.run(smaller, "never")
                if run is None or not outcome.is_same_as(last_outcome(smaller, run)):
                    return False
            return True

        shrunk = script if is_hang else shrink(script, still_shows)
        for shown in dict.fromkeys([shrunk, script]):
            runs = self.run_both_afresh(shown, limit)
            if runs and all(map(Outcome.is_same_as, expected, last_outcomes(shown, runs))):
                self.report(difference, shown, *runs)
                return

    def run_both_afresh(self, script: Script, cpu_seconds: float) -> tuple[Run, Run] | None:
        old = self.old.run_afresh(script, cpu_seconds)
        new = self.new.run_afresh(script, cpu_seconds)
        return None if old is None or new is None else (old, new)

    def asks_for_changed_name(self, script: Script) -> bool:
        """An attribute that the changed statements name matters, even if no test asks for it."""
        last = statement(script.statements[-1])
        return isinstance(last, ast.Expr) and last_name(last.value) in self.preparation.change.names

    def report(self, difference: Difference, script: Script, old: Run, new: Run) -> None:
        old_outcome, new_outcome = last_outcomes(script, (old, new))
        suite = self.preparation.suites[script.suite]
        is_hang = new_outcome.kind == "hang"
        pinned = "no"
        if (difference.family, difference.pattern) in self.pinned:
            pinned = "same"
        elif any(family == difference.family for family, _pattern in self.pinned):
            pinned = "similar"
        if pinned == "no" and self.goes_the_intended_way(script, new):
            pinned = "similar"
        self.preparation.request.emit(
            "finding",
            kind=difference.kind,
            family=difference.family,
            pattern=difference.pattern,
            route=hash(frozenset(new.states)),
            odd_edits=script.odd_edits,
            is_by_inspection=difference.is_by_inspection and not self.asks_for_changed_name(script),
            pinned=pinned,
            statements=script.statements,
            old=in_words(old_outcome),
            new=in_words(new_outcome),
            method=self.preparation.method_behind(new, new_outcome),
            path=script.suite,
            test=Writer(script, suite, has_time_limit=is_hang).describe(old),
            test_of_new=None if is_hang else Writer(script, suite).describe(new),
        )


def cost_of(difference: Difference) -> tuple[int, bool, bool, int]:
    script = difference.script
    length = sum(map(len, script.statements))
    return script.odd_edits, script.is_from_pinning_test, difference.is_by_inspection, length


def last_outcome(script: Script, run: Run) -> Outcome:
    unseen = Outcome("unseen", "")
    return run.outcomes.get((len(script.statements) - 1, VALUE), unseen)


def last_outcomes(script: Script, runs: tuple[Run, Run]) -> tuple[Outcome, Outcome]:
    return last_outcome(script, runs[0]), last_outcome(script, runs[1])


def tell_apart(old: Outcome, new: Outcome) -> bool:
    """Says whether a test that expects the old outcome fails on the new one."""
    if old.kind not in ("literal", "error") or new.kind == "unseen" or old.is_same_as(new):
        return False
    return old.kind == "literal" or bool(old.message) or old.text != new.text


def in_words(outcome: Outcome) -> dict[str, str]:
    return {"kind": outcome.kind, "text": outcome.text, "message": outcome.message}
