"""Reads all that a search starts from."""

from __future__ import annotations

import math
import os
from collections import Counter

from .changes import find_change
from .helpers import BaseClassFinder
from .new_seeds import find_new_seeds
from .pools import Pools
from .project import module_name, read_project
from .request import Request
from .script import Outcome, Run, Script
from .seeds import SeedReader, doctest_scripts
from .suites import Suite, suite_of_module, suite_of_tests, suite_path
from .syntax import parse_file, words_in

# Each file of tests costs time to read and to import, so only the likeliest are used.
MAX_TEST_FILES = 40
VERY_LONG_SCRIPT = 25
MAX_PARTS = 200


class Preparation:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.change = find_change(request)
        self.changed_probes = self.change.changed_probes()
        self.suites: dict[str, Suite] = {}
        self.seeds: list[Script] = []
        self.getters: set[str] = set()
        self.bases = BaseClassFinder(request)
        # How many of the seeds reach each probe, once they have run.
        self.seeds_by_probe: Counter[int] = Counter()
        # The suite in which each changed module's own names are at hand, by the module's path.
        self.module_suites: dict[str, Suite] = {}
        for path in self.likeliest_test_files():
            module = parse_file(request.read(path))
            suite = suite_of_tests(path, module, request.tag)
            reader = SeedReader(suite, module, self.bases)
            self.add_suite(suite, [*reader.scripts()])
            for base in reader.foreign_classes.values():
                suite.borrow_from(suite_of_module("", module_name(request, base.path), base.module))
            self.getters.update(reader.getters)
        for path in request.old_sources:
            module = parse_file(request.read(path))
            name = module_name(request, path)
            new_path = suite_path(request.test_folder, name.replace(".", "_"), f"api_{request.tag}")
            suite = self.module_suites[path] = suite_of_module(new_path, name, module)
            self.seeds += doctest_scripts(suite, module)
            self.suites[suite.path] = suite

    def add_suite(self, suite: Suite, scripts: list[Script]) -> None:
        if scripts:
            self.suites[suite.path] = suite
            self.seeds += [script for script in scripts if script.statements]

    def finish(self) -> None:
        """Does the part that the servers do not need, and so can be done while they start."""
        self.seeds = [*dict.fromkeys(self.seeds)]
        self.new_seeds = find_new_seeds(self.request, self.bases)
        self.pools = Pools(read_project(self.request), self.seeds)
        scores = self.relevance_of(["\n".join(seed.statements) for seed in self.seeds])
        order = sorted(range(len(self.seeds)), key=lambda index: -scores[index])
        self.seeds = [*self.likeliest_parts(), *(self.seeds[index] for index in order)]

    def likeliest_parts(self) -> list[Script]:
        """Some tests are hundreds of checks in a row, and would run out of time before the one that
        matters. So the statements that share most with the change also become seeds of their own.
        """
        long_seeds = [seed for seed in self.seeds if len(seed.statements) > VERY_LONG_SCRIPT]
        places = [(seed, index) for seed in long_seeds for index in range(len(seed.statements))]
        scores = self.relevance_of([seed.statements[index] for seed, index in places])
        ranked = sorted(zip(scores, places), key=lambda pair: -pair[0])
        parts = []
        for score, (seed, index) in ranked[:MAX_PARTS]:
            if score > 0:
                parts.append(seed.leading_to(index))
                if seed.statements in self.new_seeds:
                    self.new_seeds.add(parts[-1].statements)
        return parts

    def likeliest_test_files(self) -> list[str]:
        paths = self.request.test_files
        if len(paths) <= MAX_TEST_FILES:
            return paths
        texts = [path + self.request.read(path).decode(errors="replace") for path in paths]
        scores = dict(zip(paths, self.relevance_of(texts)))
        stems = [os.path.basename(path)[: -len(".py")] for path in self.request.old_sources]
        named_alike = {path for path in paths if any(stem in path for stem in stems)}
        ranked = sorted(paths, key=lambda path: (path not in named_alike, -scores[path]))
        return ranked[:MAX_TEST_FILES]

    def relevance_of(self, texts: list[str]) -> list[float]:
        """A text is relevant if it shares rare words with the change."""
        shared = [words_in(text) & self.change.words for text in texts]
        counts = Counter(word for words in shared for word in words)
        return [sum(math.log(len(texts) / counts[word]) for word in words) for words in shared]

    def method_behind(self, run: Run, outcome: Outcome) -> dict[str, object] | None:
        """Gives the changed method that raised the run's error, or else the one that sets it apart
        from most seeds.
        """
        numbers = sorted(run.probes() & self.changed_probes)
        numbers.sort(key=self.seeds_by_probe.__getitem__)
        reached = [self.change.probes[number] for number in numbers]
        raising = [probe for probe in reached if probe.function.endswith(outcome.function or "?")]
        if not reached:
            return None
        probe = (raising or reached)[0]
        return {"path": probe.path, "name": probe.function, "line": probe.line}
