"""Keeps the scripts that are worth varying, and chooses the next."""

from __future__ import annotations

import re
from random import Random
from typing import NamedTuple

from .script import Run, Script

CALLEE = re.compile(r"(\w+)\(")
SCRIPTS_PER_STATE = 8
# A script that takes longer than this is chosen less often, in proportion.
CHEAP_SECONDS = 0.004
OWN_TESTS_SHARE = 0.1


class Entry(NamedTuple):
    script: Script
    # The classes of the script's variables.
    classes: dict[str, list[str]]
    # Short strings that the changed statements read while it ran.
    hints: list[str]
    # The names of all that the script calls.
    callees: frozenset[str]
    seconds: float


def entry_for(script: Script, run: Run) -> Entry:
    callees = frozenset(CALLEE.findall("\n".join(script.statements)))
    return Entry(script, run.classes, sorted(run.hints), callees, run.seconds)


class Corpus:
    def __init__(self, random: Random, changed_probes: set[int]) -> None:
        self.random = random
        self.changed_probes = changed_probes
        self.entries: list[Entry] = []
        # These come from the change's own tests. A change mostly breaks what lies next to its aim.
        self.own_tests: list[Entry] = []
        # For each probe, the scripts that reached it, by the state that they reached it in.
        self.by_state: dict[int, dict[tuple[object, ...], list[Entry]]] = {}

    def add(self, script: Script, run: Run, is_wanted: bool) -> None:
        """Keeps the script if it is wanted anyway, or if it is the first to reach some state."""
        entry = entry_for(script, run)
        for probe, kinds in run.states:
            entries = self.by_state.setdefault(probe, {}).setdefault(kinds, [])
            is_wanted |= not entries
            if len(entries) < SCRIPTS_PER_STATE and (is_wanted or not script.odd_edits):
                if all(entry.callees != other.callees for other in entries):
                    entries.append(entry)
            elif script.odd_edits < entries[-1].script.odd_edits:
                entries[-1] = entry
            elif not script.odd_edits and all(entry.callees - each.callees for each in entries):
                # The first scripts to reach a state are mostly variants of one test. One that does
                # something else may show what they cannot.
                entries[self.random.randrange(1, len(entries))] = entry
        if is_wanted:
            self.entries.append(entry)

    def add_own_test(self, script: Script, run: Run) -> None:
        self.own_tests.append(entry_for(script, run))

    def choose(self) -> Entry:
        while True:
            entry = self.choose_at_any_cost()
            chance = CHEAP_SECONDS / max(entry.seconds, CHEAP_SECONDS)
            if self.random.random() < max(chance, 0.05) / (1 + entry.script.odd_edits):
                return entry

    def choose_at_any_cost(self) -> Entry:
        """Going by statement and then by state gives a rare state as much time as a common one."""
        if self.own_tests and self.random.random() < OWN_TESTS_SHARE:
            return self.random.choice(self.own_tests)
        if not self.by_state or self.random.random() < 0.4:
            return self.random.choice(self.entries)
        probes = sorted(self.by_state)
        changed = [probe for probe in probes if probe in self.changed_probes]
        probe = self.random.choice(changed if changed and self.random.random() < 0.8 else probes)
        states = [entries for entries in self.by_state[probe].values() if entries]
        return self.random.choice(self.random.choice(states or [self.entries]))
