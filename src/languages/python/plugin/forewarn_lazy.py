"""Shares the work that built a lazy value with all who may use the value later.

Which part of a test built the value is not known, so all that the test did counts, apart from its
own lines. The users are those who later run a function that mentions one of the names through
which the value is reached, or who use the fixture that holds it.
"""

from __future__ import annotations

import sys
from types import ModuleType

from forewarn_mentions import USED_BY_MENTIONING, names_mentioned_in
from forewarn_scopes import Trace
from forewarn_state import Node, StateWatch, module_name_of
from forewarn_usage import Usage

# Objects that the state has dropped stay in a watch. It starts afresh when it has grown this much.
GROWTH_BEFORE_RENEWAL = 2
SMALL_WATCH_NODES = 2000


class LazyValues:
    def __init__(self) -> None:
        # The project's modules and their paths, by name.
        self.modules: dict[str, tuple[ModuleType, str]] = {}
        self.module_watch = StateWatch(self.is_project_class)
        self.nodes_at_renewal = 0
        # The state of each shared fixture that is set up, by the fixture's description.
        self.fixture_watches: dict[str, StateWatch] = {}

    def is_project_class(self, kind: type) -> bool:
        return module_name_of(kind) in self.modules

    def add_module(self, name: str, path: str) -> None:
        module = sys.modules.get(name)
        if issubclass(type(module), ModuleType) and module is not None:
            self.modules[name] = (module, path)
            self.module_watch.add_module(module, path)

    def add_fixture(self, description: str, value: object) -> None:
        watch = self.fixture_watches[description] = StateWatch(lambda _kind: False)
        watch.add_value(value, description)
        watch.take_fills()

    def remove_fixture(self, description: str) -> None:
        self.fixture_watches.pop(description, None)

    def renew_if_grown(self) -> None:
        """Call this only right after a check, since it forgets the readings."""
        limit = max(self.nodes_at_renewal * GROWTH_BEFORE_RENEWAL, SMALL_WATCH_NODES)
        if len(self.module_watch.nodes) <= limit:
            return
        if self.nodes_at_renewal:
            self.module_watch = StateWatch(self.is_project_class)
            for module, path in self.modules.values():
                self.module_watch.add_module(module, path)
            self.module_watch.take_fills()
        self.nodes_at_renewal = len(self.module_watch.nodes)

    def skip_fills(self) -> None:
        """Passes over what was filled since the last check, by work that counts for all tests."""
        for watch in [self.module_watch, *self.fixture_watches.values()]:
            watch.take_fills()

    def take_built_values(self, traces: set[Trace]) -> set[str]:
        """Describes what these traces filled since the last check, and says who may use it."""
        built = set()
        fills = self.module_watch.take_fills()
        mentioned: set[str] = set()
        if fills:
            mentioned.update(*map(names_mentioned_in, traces))
        for node, name in fills:
            description = f"the lazy value `{label_of(node, name)}` in {node.root}"
            built.add(description)
            for way_in in names_leading_to(node, name, mentioned):
                USED_BY_MENTIONING.setdefault(way_in, set()).add(description)
        for fixture, watch in self.fixture_watches.items():
            if watch.take_fills():
                description = f"what was built later in {fixture}"
                built.add(description)
                link = Usage("shared", fixture)
                link.uses.add(description)
                link.report()
        return built


def label_of(node: Node, name: str | None) -> str:
    """Names a place by the path on which it was first reached, such as `Settings._values`."""
    names = [name]
    while node.holders and node.depth > 0:
        node, name = node.holders[0]
        names.append(name)
    return ".".join(filter(None, reversed(names)))


def names_leading_to(node: Node, name: str | None, mentioned: set[str]) -> set[str]:
    """Gives the name of a place, and those of all that hold it, however indirectly.

    A library may read the place for whoever hands it a holder. That is ruled out only for a private
    name that the project's own code mentioned as it filled the place.
    """
    names = set()
    seen = set()
    steps = [(node, name)]
    while steps:
        holder, step_name = steps.pop()
        if step_name is not None:
            names.add(step_name)
            if step_name.startswith("_") and step_name in mentioned:
                continue
        if holder not in seen:
            seen.add(holder)
            steps += holder.holders
    return names


LAZY_VALUES = LazyValues()
