"""Shares the work that built a lazy value with all who may use the value later.

Which part of a test built the value is not known, so all that the test did counts. The users are
those who later run a function that mentions one of the names through which the value is reached,
or who are given a fixture or a parameter that holds it.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable
from gc import get_referents
from types import CodeType, MethodType, ModuleType

import forewarn_mentions as mentions
from forewarn_scopes import Trace
from forewarn_state import Cache, Node, StateWatch, module_name_of
from forewarn_usage import Usage

# Objects that the state has dropped stay in a watch. It starts afresh when it has grown this much.
GROWTH_BEFORE_RENEWAL = 2
SMALL_WATCH_NODES = 2000
TEST_FOLDERS = {"test", "tests"}
# A parameter of a test is looked into through this many levels of these types.
PARAMETER_DEPTH = 3
WRAPPING_TYPES = (tuple, list, dict, functools.partial, MethodType)


class LazyValues:
    def __init__(self) -> None:
        # The project's modules and their paths, by name.
        self.modules: dict[str, tuple[ModuleType, str]] = {}
        self.module_watch = StateWatch(self.is_project_class)
        self.nodes_at_renewal = 0
        # The state of each shared fixture that is set up, by the fixture's description.
        self.fixture_watches: dict[str, StateWatch] = {}
        self.fixture_values: dict[str, object] = {}
        # The lazy values that can be reached from each object, by the object's `id`.
        self.used_by_holding: dict[int, set[str]] = {}
        # The paths of the modules that hold tests.
        self.test_files: set[str] = set()

    def is_project_class(self, kind: type) -> bool:
        return module_name_of(kind) in self.modules

    def has(self, value: object) -> bool:
        """Says whether the object is part of the state that outlives a test."""
        watches = [self.module_watch, *self.fixture_watches.values()]
        return any(id(value) in watch.nodes for watch in watches)

    def cache_around(self, code: CodeType) -> Cache | None:
        return self.module_watch.caches_by_code.get(id(code))

    def watch_miss(self, cache: Cache) -> str:
        """Describes the work of a miss that is about to be watched, and says who may use it."""
        cache.watched_misses += 1
        cache.newly_watched_misses += 1
        description = f"the cache of `{label_of(cache.node, None)}` in {cache.node.root}"
        self.find_later_users(description, cache.node, None, set())
        return description

    def add_module(self, name: str, path: str) -> None:
        module = sys.modules.get(name)
        if issubclass(type(module), ModuleType) and module is not None:
            self.modules[name] = (module, path)
            self.module_watch.add_module(module, path)

    def add_fixture(self, description: str, value: object) -> None:
        self.fixture_values[description] = value
        watch = self.fixture_watches[description] = StateWatch(lambda _kind: False)
        watch.add_value(value, description)
        watch.take_fills()

    def remove_fixture(self, description: str) -> None:
        self.fixture_watches.pop(description, None)
        self.fixture_values.pop(description, None)

    def renew_if_grown(self) -> None:
        """Call this only right after a check, since it forgets the readings."""
        limit = max(self.nodes_at_renewal * GROWTH_BEFORE_RENEWAL, SMALL_WATCH_NODES)
        if len(self.module_watch.nodes) <= limit:
            return
        if self.nodes_at_renewal:
            self.renew()
        self.nodes_at_renewal = len(self.module_watch.nodes)

    def release_objects(self) -> None:
        """Lets go of all that is watched, until `renew` is called."""
        self.module_watch = StateWatch(self.is_project_class)
        self.fixture_watches = {}

    def renew(self) -> None:
        self.release_objects()
        for module, path in self.modules.values():
            self.module_watch.add_module(module, path)
        self.module_watch.take_fills()
        for description, value in [*self.fixture_values.items()]:
            self.add_fixture(description, value)

    def could_delay_a_death(self) -> bool:
        """Says whether the program could notice that a watched object is being kept alive."""
        watches = [self.module_watch, *self.fixture_watches.values()]
        return any(watch.holds_observed_object() for watch in watches)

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
            mentioned.update(*map(mentions.names_mentioned_in, traces))
        for node, name in fills:
            description = f"the lazy value `{label_of(node, name)}` in {node.root}"
            built.add(description)
            self.find_later_users(description, node, name, mentioned)
        for fixture, watch in self.fixture_watches.items():
            if watch.take_fills():
                description = f"what was built later in {fixture}"
                built.add(description)
                link = Usage("shared", fixture)
                link.uses.add(description)
                link.report()
        return built

    def find_later_users(
        self, description: str, node: Node, name: str | None, mentioned: set[str]
    ) -> None:
        names = names_leading_to(node, name, mentioned)
        holders = holders_of(node)
        for holder in holders:
            self.used_by_holding.setdefault(id(holder.value), set()).add(description)
        # Names such as `app` are everywhere. But what only the tests' own modules hold is reached
        # in those, or by naming one of them.
        modules = [holder for holder in holders if holder.depth == 0]
        if not modules or not all(self.is_among_tests(module.root) for module in modules):
            mentions.share_with_mentioners(description, names)
            return
        for module in modules:
            mentions.share_with_mentioners(description, names, within=module.root)
            self.share_with_importers(description, module.value)

    def is_among_tests(self, path: str) -> bool:
        return path in self.test_files or not TEST_FOLDERS.isdisjoint(path.split("/")[:-1])

    def share_with_importers(self, description: str, module: ModuleType) -> None:
        """A module is reached by importing it, or by a name that holds it or a package around it."""
        module_name = str(vars(module).get("__name__"))
        mentions.share_with_mentioners(description, [mentions.import_of(module_name)])
        outermost = sys.modules.get(module_name.partition(".")[0], module)
        for importer, path in [*self.modules.values()]:
            for name, value in [*vars(importer).items()]:
                if value is module:
                    mentions.share_with_mentioners(description, [name], within=path)
                elif value is outermost:
                    last_name = module_name.rpartition(".")[2]
                    mentions.share_with_mentioners(description, [last_name], within=path)

    def held_by(self, parameters: Iterable[object]) -> set[str]:
        """Describes the lazy values that a test can reach from its parameters, with no name."""
        descriptions: set[str] = set()
        values = [*parameters] if self.used_by_holding else []
        for _ in range(PARAMETER_DEPTH):
            for value in values:
                descriptions.update(self.used_by_holding.get(id(value), ()))
            wrappers = [value for value in values if issubclass(type(value), WRAPPING_TYPES)]
            values = get_referents(*wrappers)
        return descriptions


def label_of(node: Node, name: str | None) -> str:
    """Names a place by the path on which it was first reached, such as `Settings._values`."""
    names = [name]
    while node.holders and node.depth > 0:
        node, name = node.holders[0]
        names.append(name)
    return ".".join(filter(None, reversed(names)))


def holders_of(node: Node) -> set[Node]:
    """Gives the node, and all that hold it, however indirectly."""
    holders = {node}
    unvisited = [node]
    while unvisited:
        for holder, _name in unvisited.pop().holders:
            if holder not in holders:
                holders.add(holder)
                unvisited.append(holder)
    return holders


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
