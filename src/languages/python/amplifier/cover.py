"""Aims the search at lines that no test runs, and writes the fewest tests that run them."""

from __future__ import annotations

import time
from contextlib import suppress

from .differences import script_that_shows
from .findings import in_words, last_outcome
from .script import VALUE, Outcome, Run, Script
from .search import UNWRITABLE, Lane, SeedResult
from .shrinking import shrink
from .sides import CPU_SECONDS
from .writing import Writer

# The search ends once it has gone on this long after reaching every line, to look for crashes.
SECONDS_AFTER_SUCCESS = 3
WRITING_SHARE = 0.2


class CoveringLane(Lane):
    def search(self, results: list[SeedResult], deadline: float) -> None:
        self.targets = self.find_targets(results)
        # The best script so far for each target, with what it costs.
        self.best: dict[int, tuple[tuple[int, bool, int], Script]] = {}
        self.crashes: dict[tuple[str, str], Script] = {}
        if self.number == 0:
            lines = [self.place_of(number) for number in sorted(self.targets)]
            self.preparation.request.emit("targets", lines=lines)
        self.corpus.changed_probes = self.targets_and_guards()
        editor = self.start_from(results)
        for result in results:
            run = (
                self.new.run(result.script, "always")
                if result.run.probes() & self.targets
                else None
            )
            if run is not None:
                self.note_run(result.script, run)

        closing_time = deadline - (deadline - time.monotonic()) * WRITING_SHARE
        while time.monotonic() < closing_time and self.corpus.entries and self.targets:
            script = self.next_variant(editor)
            run = None if script is None else self.run_on_both(script)[0]
            if script is not None and run is not None:
                with suppress(*UNWRITABLE):
                    self.note_run(script, run)
            if len(self.best) == len(self.targets):
                closing_time = min(closing_time, time.monotonic() + SECONDS_AFTER_SUCCESS)
        for script in self.crashes.values():
            with suppress(*UNWRITABLE):
                self.write_crash(script)
        self.write_tests(deadline)
        self.report_progress(is_last=True)

    def place_of(self, number: int) -> tuple[str, int]:
        probe = self.preparation.change.probes[number]
        return probe.path, probe.line

    def find_targets(self, results: list[SeedResult]) -> set[int]:
        """The record knows best, since the seeds are only a part of the project's tests."""
        untested = self.preparation.request.untested_lines
        if untested is not None:
            places = {number: self.place_of(number) for number in self.preparation.changed_probes}
            return {each for each, (path, line) in places.items() if line in untested.get(path, ())}
        reached = set().union(*(result.run.probes() for result in results))
        return self.preparation.changed_probes - reached

    def targets_and_guards(self) -> set[int]:
        """The statement before a target is where a script comes nearest to reaching it."""
        return {number - step for number in self.targets for step in (0, 1)}

    def note_first_call(self, script: Script, run: Run) -> None:
        self.note_run(script, run)

    def note_run(self, script: Script, run: Run) -> None:
        self.corpus.add(script, run, is_wanted=False)
        reached = run.probes() & self.targets
        if not reached:
            return
        errors = [
            (place, outcome) for place, outcome in run.outcomes.items() if outcome.is_failure()
        ]
        for (index, looked_at), error in errors:
            if error.blame == "internal" and VALUE in looked_at:
                changed = {name.rpartition(".")[2] for _, name in self.preparation.change.functions}
                if not script.odd_edits and error.function in changed:
                    shown = script_that_shows(script, index, looked_at, error, error)
                    self.crashes.setdefault((error.text, error.function), shown)
                return
            if error.blame != "project" and looked_at == VALUE:
                return
        cost = (script.odd_edits, bool(errors), sum(map(len, script.statements)))
        for target in reached:
            if target not in self.best or cost < self.best[target][0]:
                self.best[target] = (cost, script)

    def write_tests(self, deadline: float) -> None:
        """forewarn picks the fewest tests from those of all lanes."""
        covered: set[int] = set()
        for target in sorted(self.best, reverse=True):
            if target not in covered and time.monotonic() < deadline:
                with suppress(*UNWRITABLE):
                    covered |= self.write_test(self.best[target][1], target)

    def write_test(self, script: Script, target: int) -> set[int]:
        """Gives the targets that the test runs."""

        def still_covers(smaller: Script) -> bool:
            run = self.new.run(smaller, "if it reaches the change")
            if run is None or target not in run.probes():
                return False
            outcomes = [each for (_, seen), each in run.outcomes.items() if seen == VALUE]
            return all(each.blame == "project" for each in outcomes if each.is_failure())

        # The shrinker keeps the last statement, so what follows the target is cut off first.
        for length in range(1, len(script.statements)):
            if still_covers(script.with_statements([*script.statements[:length]])):
                script = script.with_statements([*script.statements[:length]])
                break
        script = shrink(script, still_covers)
        inspected = self.new.run(script, "always")
        for shown in scripts_with_a_result(script, inspected) if inspected else ():
            runs = [self.new.run_afresh(shown, CPU_SECONDS * 2) for _ in range(2)]
            first, second = runs
            if first is None or second is None or target not in first.probes():
                continue
            outcome = last_outcome(shown, first)
            if outcome.kind in ("literal", "error") and outcome == last_outcome(shown, second):
                reached = first.probes() & self.targets
                self.preparation.request.emit(
                    "covering",
                    path=shown.suite,
                    test=Writer(shown, self.preparation.suites[shown.suite]).describe(first),
                    lines=[self.place_of(number) for number in sorted(reached)],
                    odd_edits=shown.odd_edits,
                )
                return reached
        return set()

    def write_crash(self, script: Script) -> None:
        first = self.new.run_afresh(script, CPU_SECONDS * 2)
        error = last_outcome(script, first) if first else None
        if error is None or error.blame != "internal":
            return

        def still_crashes(smaller: Script) -> bool:
            run = self.new.run(smaller, "never")
            return run is not None and last_outcome(smaller, run) == error

        script = shrink(script, still_crashes)
        run = self.new.run_afresh(script, CPU_SECONDS * 2)
        if run is None or last_outcome(script, run) != error:
            return
        self.preparation.request.emit(
            "finding",
            kind="crash",
            family=f"crash {error.text} in {error.function}",
            pattern="",
            route=0,
            odd_edits=0,
            is_by_inspection=False,
            pinned="no",
            statements=script.statements,
            old=None,
            new=in_words(error),
            method=self.preparation.method_behind(run, error),
            path=script.suite,
            test=Writer(script, self.preparation.suites[script.suite]).describe(None),
            test_of_new=None,
        )


def scripts_with_a_result(script: Script, run: Run) -> list[Script]:
    """Gives a few ways to end the script in something worth asserting, the most telling first."""
    last_index = len(script.statements) - 1
    looks = [(place, outcome) for place, outcome in run.outcomes.items() if place[0] >= last_index]
    looks = [look for look in looks if look[1].kind == "literal" or look[1].blame == "project"]

    def dullness(look: tuple[tuple[int, str], Outcome]) -> tuple[bool, bool, bool]:
        (_index, looked_at), outcome = look
        is_empty = outcome.text == "None" or (outcome.text == "''" and VALUE not in looked_at)
        # A variable that holds a plain value was mostly given that by the script itself.
        return is_empty, VALUE not in looked_at, looked_at.isidentifier()

    looks.sort(key=dullness)
    return [script_that_shows(script, *place, outcome, outcome) for place, outcome in looks[:3]]
