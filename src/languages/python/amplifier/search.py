"""One lane of the search. Each core runs one, on its own connections to the two servers."""

from __future__ import annotations

import time
from contextlib import suppress
from random import Random
from typing import NamedTuple

from .aimed_calls import AimedCalls
from .corpus import Corpus
from .differences import Difference, differences_between
from .edits import Editor
from .findings import Findings
from .first_calls import first_calls
from .preparation import Preparation
from .script import VALUE, Run, Script
from .sides import Side

# These are shares of the time: for confirming findings along the way, and at the end.
CONFIRMING_SHARE = 0.25
CLOSING_SHARE = 0.1
# This share of the variants calls a method near the change.
AIMED_CALLS_SHARE = 0.2
# A longer script is also cut into the parts that lead to each statement which reaches the change.
LONG_SCRIPT = 5
PARTS_PER_SCRIPT = 4
SECONDS_BETWEEN_REPORTS = 0.5
# Python raises these for code that it cannot write out, such as a backslash in an f-string before
# 3.12. That costs one script, and must not end the search.
UNWRITABLE = (SyntaxError, ValueError, RecursionError)


class SeedResult(NamedTuple):
    """What came of a script that was not varied."""

    script: Script
    # This is without its outcomes, which take much room.
    run: Run
    differences: list[Difference]
    # Whether it is from a test that the change adds or edits.
    is_of_own_test: bool
    # Whether it is from such a test, and that test would fail on the old code.
    pins_differences: bool


class Lane:
    def __init__(self, preparation: Preparation, number: int, old: Side | None, new: Side) -> None:
        self.preparation = preparation
        self.number = number
        self.old = old
        self.new = new
        self.random = Random(f"{preparation.request.seed} {number}")
        self.corpus = Corpus(self.random, preparation.changed_probes)
        # For the hash of each script's statements, the fewest odd edits by which it was reached.
        self.tried: dict[int, int] = {}
        self.reaching_count = 0
        self.last_report = 0.0

    def try_seeds(self, deadline: float) -> list[SeedResult]:
        """Runs this lane's share of the seeds, and gives those that come near the change."""
        preparation = self.preparation
        results = []
        for script in preparation.seeds[self.number :: preparation.request.lane_count]:
            if time.monotonic() > deadline:
                break
            is_new = script.statements in preparation.new_seeds
            result = self.try_seed(script, is_new)
            if result is None:
                continue
            results.append(result)
            reaching = result.run.reaching_statements
            if len(script.statements) > LONG_SCRIPT:
                indices = self.random.sample(reaching, min(len(reaching), PARTS_PER_SCRIPT))
                parts = {script.leading_to(index): None for index in indices}
                results += filter(
                    None, (self.try_seed(part, is_new) for part in parts if part != script)
                )
        return results

    def try_seed(self, script: Script, is_new: bool) -> SeedResult | None:
        run, old_run = self.run_on_both(script)
        if run is None or not (run.states or self.preparation.change.has_unprobed_part):
            return None
        differences = []
        pins_differences = False
        if old_run is not None:
            differences = [*differences_between(script, old_run, run)]
            pins_differences = is_new and any(
                looked_at == VALUE
                and not outcome.is_same_as(run.outcomes.get((index, VALUE), outcome))
                for (index, looked_at), outcome in old_run.outcomes.items()
            )
        if pins_differences:
            script = script._replace(is_from_pinning_test=True)
        return SeedResult(script, run._replace(outcomes={}), differences, is_new, pins_differences)

    def run_on_both(self, script: Script) -> tuple[Run | None, Run | None]:
        """Gives the new run first. There is no old one if nothing can differ."""
        self.tried[hash(script.statements)] = script.odd_edits
        self.report_progress()
        always_compares = self.preparation.change.has_unprobed_part and self.old is not None
        run = self.new.run(script, "always" if always_compares else "if it reaches the change")
        if run is not None and run.reaching_statements:
            self.reaching_count += 1
        if run is None or self.old is None or not (run.reaching_statements or always_compares):
            return run, None
        return run, self.old.run(script, "always")

    def start_from(self, results: list[SeedResult]) -> Editor:
        preparation = self.preparation
        hints = set().union(*(result.run.hints for result in results))
        editor = Editor(
            self.random, preparation.change, preparation.pools, preparation.suites, hints
        )
        self.aimed_calls = AimedCalls(self.random, editor)
        for result in results:
            preparation.seeds_by_probe.update(result.run.probes())
            is_near = bool(result.run.reaching_statements or result.differences)
            is_blind = not self.corpus.by_state and not result.run.states
            self.corpus.add(result.script, result.run, is_wanted=is_near or is_blind)
            if is_near and result.is_of_own_test:
                self.corpus.add_own_test(result.script, result.run)
        for script in first_calls(preparation, editor, reached=set(self.corpus.by_state)):
            run = self.new.run(script, "if it reaches the change")
            if run is not None:
                self.note_first_call(script, run)
        return editor

    def note_first_call(self, script: Script, run: Run) -> None:
        self.corpus.add(script, run, is_wanted=False)

    def next_variant(self, editor: Editor) -> Script | None:
        """Gives None for a script that has been tried already."""
        script = None
        if self.random.random() < AIMED_CALLS_SHARE:
            self.aimed_calls.note_new_entries(self.corpus.entries)
            script = self.aimed_calls.next_variant()
        if script is None:
            script = editor.vary(self.corpus.choose())
        # One that was first reached by an odd edit is tried again, since it now counts for more.
        earlier_odd_edits = self.tried.get(hash(script.statements))
        if earlier_odd_edits is not None and earlier_odd_edits <= script.odd_edits:
            return None
        return script

    def report_progress(self, is_last: bool = False) -> None:
        if is_last or time.monotonic() > self.last_report + SECONDS_BETWEEN_REPORTS:
            self.last_report = time.monotonic()
            self.preparation.request.emit(
                "progress", lane=self.number, scripts=len(self.tried), reached=self.reaching_count
            )

    def search(self, results: list[SeedResult], deadline: float) -> None:
        assert self.old is not None
        findings = Findings(self.preparation, self.old, self.new)
        for result in sorted(results, key=lambda result: not result.pins_differences):
            if result.pins_differences:
                findings.pinned_states.update(result.run.states)
            for difference in result.differences:
                if result.pins_differences:
                    findings.pin(difference)
                # The lanes share out the differences of the seeds, which all of them know.
                family, _pattern = findings.key_of(difference)
                if hash(family) % self.preparation.request.lane_count == self.number:
                    findings.add(difference, result.run)
        editor = self.start_from(results)
        started = time.monotonic()
        closing_time = deadline - (deadline - started) * CLOSING_SHARE
        while (now := time.monotonic()) < deadline and (self.corpus.entries or findings.waiting):
            is_due = findings.seconds_spent < (now - started) * CONFIRMING_SHARE
            with suppress(*UNWRITABLE):
                if findings.waiting and (is_due or now > closing_time or not self.corpus.entries):
                    findings.settle_one()
                elif (script := self.next_variant(editor)) is not None:
                    self.try_variant(script, findings)
        self.report_progress(is_last=True)

    def try_variant(self, script: Script, findings: Findings) -> None:
        run, old_run = self.run_on_both(script)
        if run is None:
            return
        is_new = False
        if old_run is not None:
            for difference in differences_between(script, old_run, run):
                is_new |= findings.add(difference, run)
        # More variants of what the change was meant to do would only show more of that.
        is_wanted = is_new and not findings.goes_the_intended_way(script, run)
        self.corpus.add(script, run, is_wanted)
