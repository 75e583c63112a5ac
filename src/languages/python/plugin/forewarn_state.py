"""Notices when a place in the project's long-lived state is filled.

That state is all that can be reached from a few roots, such as the namespaces of modules. A place
is filled when a variable or an attribute gets its first real value, when a container grows, or
when a `functools` cache misses. A counter that goes up is not filled.

The objects belong to the project, so none of their code may run here: types are asked, and never
the objects themselves.
"""

from __future__ import annotations

import enum
import functools
import gc
import threading
import types
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import compress, count, islice
from operator import is_not, ne
from typing import Any
from weakref import ReferenceType, getweakrefcount

from forewarn_callers import is_standard

# How many of the entries of one container are looked into.
MAX_ENTRIES = 200
# How many steps are taken from a root.
MAX_DEPTH = 10

MISSING = object()
CACHE_TYPE: Any = type(functools.lru_cache(print))
NUMBER_TYPES = (int, float)
PLAIN_TYPES = {type(None), bool, int, float, complex, str, bytes, types.ModuleType}
SIZED_TYPES = (str, bytes, tuple, list, dict, set, frozenset)
# Objects of these types only pass calls on to those that they hold.
FORWARDING_TYPES = (staticmethod, classmethod, property, types.MethodType, functools.partial)
CODE_TYPES = (types.FunctionType, type, types.ModuleType, CACHE_TYPE, *FORWARDING_TYPES)
# The objects of these packages change all the time, and hold nothing that is built for the project.
IGNORED_PACKAGES = {
    *("_pytest", "pluggy", "unittest", "mock", "hypothesis", "logging", "typing"),
    *("typing_extensions", "threading", "asyncio", "os", "pathlib", "re", "_frozen_importlib"),
    *("__future__", "_abc"),
}

get_referents = gc.get_referents


class Node:
    """One object of the state."""

    def __init__(self, value: Any, depth: int, root: str) -> None:
        self.value = value
        self.depth = depth
        # The description of the root from which it was first reached.
        self.root = root
        # The objects that hold it, each with the name under which it does, if there is one.
        self.holders: list[tuple[Node, str | None]] = []
        # Its variables or attributes, and the names that were among them at the last look.
        self.namespace: dict[str, Any] = {}
        self.known_names: set[str] = set()


class Slot:
    """A variable or an attribute that is watched."""

    def __init__(self, node: Node, name: str) -> None:
        self.node = node
        self.name = name
        self.has_changed = False


class Cache:
    """A function under `functools.lru_cache` or `functools.cache`."""

    def __init__(self, node: Node) -> None:
        self.node = node
        # Its count of misses at the last check.
        self.misses: int = CACHE_TYPE.cache_info(node.value).misses
        # How many misses were watched on their own, in all and since the last check.
        self.watched_misses = 0
        self.newly_watched_misses = 0


class StateWatch:
    """Keeps its readings in flat lists, so that a check which finds nothing runs at C's speed."""

    def __init__(self, is_watched_class: Callable[[type], bool]) -> None:
        self.is_watched_class = is_watched_class
        self.nodes: dict[int, Node] = {}
        self.unexplored: deque[Node] = deque()
        # These three lists run in parallel: each container or namespace, its node, and its size
        # at the last check.
        self.containers: list[Any] = []
        self.container_nodes: list[Node] = []
        self.sizes: list[int] = []
        # So do these: each slot, the function that reads it, and its value at the last check.
        self.slots: list[Slot] = []
        self.slot_readers: list[Callable[[], Any]] = []
        self.slot_values: list[Any] = []
        self.caches: list[Cache] = []
        # The key is the `id` of the code of the function that is cached.
        self.caches_by_code: dict[int, Cache] = {}

    def add_module(self, module: types.ModuleType, description: str) -> None:
        if id(module) not in self.nodes:
            node = self.nodes[id(module)] = Node(module, 0, description)
            self.watch_namespace(node, vars(module))

    def add_value(self, value: Any, description: str) -> None:
        self.reach(value, Node(None, 0, description), None)

    def holds_observed_object(self) -> bool:
        """Says whether a weak reference or a finalizer would tell of some object's death."""
        values = [node.value for node in self.nodes.values()]
        # Python itself keeps weak references to every class and module.
        return any(
            not issubclass(type(value), (type, types.ModuleType))
            for value in compress(values, map(getweakrefcount, values))
        ) or any(hasattr(kind, "__del__") for kind in set(map(type, values)))

    def take_fills(self) -> list[tuple[Node, str | None]]:
        """Lists what was filled since the last call: an object, with the name of the attribute."""
        fills = [*self.filled_slots(), *self.filled_containers(), *self.filled_caches()]
        while self.unexplored:
            self.explore(self.unexplored.popleft())
        return fills

    def filled_slots(self) -> Iterable[tuple[Node, str | None]]:
        values = [read() for read in self.slot_readers]
        old_values = self.slot_values
        self.slot_values = values
        for index in [*compress(count(), map(is_not, values, old_values))]:
            slot = self.slots[index]
            if is_filling(old_values[index], values[index], slot.has_changed):
                yield slot.node, slot.name
            slot.has_changed = True
            self.reach(values[index], slot.node, slot.name)

    def filled_containers(self) -> Iterable[tuple[Node, str | None]]:
        sizes = [*map(len, self.containers)]
        old_sizes = self.sizes
        self.sizes = sizes
        for index in [*compress(count(), map(ne, sizes, old_sizes))]:
            node = self.container_nodes[index]
            if self.containers[index] is node.namespace:
                for name in self.watch_new_names(node, watches_all=True):
                    yield node, name
            elif sizes[index] > old_sizes[index]:
                growth = sizes[index] - old_sizes[index]
                if not has_only_blank_entries(node.value, growth):
                    yield node, None
                self.reach_entries(node, min(growth, MAX_ENTRIES))

    def filled_caches(self) -> Iterable[tuple[Node, str | None]]:
        for cache in self.caches:
            old_misses = cache.misses
            cache.misses = CACHE_TYPE.cache_info(cache.node.value).misses
            if cache.misses and cache.misses != old_misses:
                if cache.misses != old_misses + cache.newly_watched_misses:
                    yield cache.node, None
                self.reach_cached_values(cache.node)
            cache.newly_watched_misses = 0

    def reach(self, value: Any, holder: Node, name: str | None) -> None:
        if is_plain(type(value)) or holder.depth >= MAX_DEPTH or is_ignored(type(value)):
            return
        node = self.nodes.get(id(value))
        if node is None:
            node = self.nodes[id(value)] = Node(value, holder.depth + 1, holder.root)
            self.unexplored.append(node)
        if node.holders[-1:] != [(holder, name)]:
            node.holders.append((holder, name))

    def explore(self, node: Node) -> None:
        value = node.value
        kind = type(value)
        if issubclass(kind, type):
            if self.is_watched_class(value):
                # A class shows only a read-only view of its namespace.
                self.watch_namespace(
                    node, get_referents(type.__dict__["__dict__"].__get__(value))[0]
                )
        elif kind is types.FunctionType:
            self.explore_function(node)
        elif kind is CACHE_TYPE:
            if not caches_standard_function(value):
                self.watch_cache(node)
        elif kind in FORWARDING_TYPES or kind is types.MappingProxyType:
            for held in get_referents(value):
                self.reach(held, node, None)
        else:
            self.explore_container(node)
            self.explore_instance(node)

    def explore_function(self, node: Node) -> None:
        function = node.value
        code = function.__code__
        for default in [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]:
            self.reach(default, node, None)
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            if name != "__class__":
                self.watch_slot(node, name, functools.partial(read_cell, cell), is_likely=False)
        # To keep a value in an attribute of its own, a function has to name itself.
        if code.co_name in (*code.co_names, *code.co_freevars) and not is_special(code.co_name):
            self.watch_namespace(node, function.__dict__)

    def explore_container(self, node: Node) -> None:
        kind = type(node.value)
        if issubclass(kind, dict):
            self.watch_size(node, dict.keys(node.value))
        elif getattr(kind, "__len__", None) in (list.__len__, set.__len__, deque.__len__):
            self.watch_size(node, node.value)
        self.reach_entries(node, MAX_ENTRIES)

    def explore_instance(self, node: Node) -> None:
        read_namespace, members = layout_of(type(node.value))
        if read_namespace:
            self.watch_namespace(node, read_namespace(node.value))
        for member in members:
            reader = functools.partial(read_member, member, node.value)
            self.watch_slot(node, member.__name__, reader, is_likely=False)

    def reach_entries(self, node: Node, limit: int) -> None:
        """Looks into the newest entries of a container."""
        container = node.value
        kind = type(container)
        if issubclass(kind, dict):
            for key, value in [*islice(reversed(dict.items(container)), limit)]:
                if value is None and type(key) is str:
                    reader = functools.partial(dict.get, container, key, MISSING)
                    self.watch_slot(node, key, reader, is_likely=True)
                self.reach(value, node, None)
        elif issubclass(kind, (list, tuple)):
            base: Any = list if issubclass(kind, list) else tuple
            for value in base.__getitem__(container, slice(-limit, None)):
                self.reach(value, node, None)

    def reach_cached_values(self, node: Node) -> None:
        for held in get_referents(node.value)[-MAX_ENTRIES:]:
            values = (
                [*islice(reversed(held.values()), MAX_ENTRIES)] if type(held) is dict else [held]
            )
            for value in values:
                if id(value) not in self.nodes:
                    self.reach(value, node, None)

    def watch_cache(self, node: Node) -> None:
        cache = Cache(node)
        self.caches.append(cache)
        function = vars(node.value).get("__wrapped__")
        if type(function) is types.FunctionType:
            self.caches_by_code[id(function.__code__)] = cache
        self.reach_cached_values(node)

    def watch_size(self, node: Node, container: Any) -> None:
        self.containers.append(container)
        self.container_nodes.append(node)
        self.sizes.append(len(container))

    def watch_namespace(self, node: Node, namespace: Any) -> None:
        if type(namespace) is dict:
            node.namespace = namespace
            self.watch_size(node, namespace)
            is_declared = issubclass(type(node.value), (type, types.ModuleType))
            self.watch_new_names(node, watches_all=is_declared)

    def watch_new_names(self, node: Node, watches_all: bool) -> list[str]:
        """Returns those of the new names that hold something built."""
        filled_names = []
        for name, value in [*node.namespace.items()]:
            if type(name) is not str or name in node.known_names:
                continue
            node.known_names.add(name)
            if name == "pytestmark" or is_submodule(name, value):
                continue
            if is_special(name):
                if issubclass(type(value), CODE_TYPES) and name != "__class__":
                    self.reach(value, node, None)
                continue
            reader = functools.partial(node.namespace.get, name, MISSING)
            self.watch_slot(node, name, reader, is_likely=watches_all)
            filled_names.append(name)
        return filled_names

    def watch_slot(self, node: Node, name: str, read: Callable[[], Any], is_likely: bool) -> None:
        """Each watched slot costs time in every test, so most of them are left out."""
        value = read()
        is_likely = is_likely or name.startswith("_")
        if is_placeholder(value) or (is_likely and may_be_replaced(value)):
            self.slots.append(Slot(node, name))
            self.slot_readers.append(read)
            self.slot_values.append(value)
        self.reach(value, node, name)


def is_plain(kind: type) -> bool:
    """A metaclass may forbid hashing, so only the classes that have none are looked up."""
    return type(kind) is type and kind in PLAIN_TYPES


def is_placeholder(value: Any) -> bool:
    """Says whether the value may stand for one that is not built yet."""
    kind = type(value)
    if kind in SIZED_TYPES:
        return not value
    if kind in NUMBER_TYPES:
        return value in (0, -1)
    is_marker = value is None or value is False or value is ... or value is NotImplemented
    return is_marker or kind is object or issubclass(kind, enum.Enum)


def may_be_replaced(value: Any) -> bool:
    """Says whether a real value may still be a placeholder of the project's own making."""
    kind = type(value)
    is_annotation = type.__dict__["__name__"].__get__(kind).endswith(("GenericAlias", "UnionType"))
    return not (issubclass(kind, (*CODE_TYPES, *NUMBER_TYPES)) or is_annotation or is_ignored(kind))


def is_special(name: str) -> bool:
    """Python's own names start and end with two underscores, and those of `enum` with one."""
    return len(name) > 2 and name.startswith("_") and name.endswith("_")


def is_filling(old: Any, new: Any, has_changed_before: bool) -> bool:
    if new is MISSING or new is None or new is False:
        return False
    if is_placeholder(old):
        return True
    # A slot that goes from one real value to the next is a counter or a scratch pad. Its first
    # value may have been a placeholder of the project's own making.
    return not has_changed_before and type(old) not in NUMBER_TYPES


def has_only_blank_entries(container: Any, count: int) -> bool:
    """Says whether the newest entries hold nothing, as when a `defaultdict` was only asked."""
    if not issubclass(type(container), dict):
        return False
    for value in [*islice(reversed(dict.values(container)), count)]:
        is_default = type(container) is defaultdict and type(value) in SIZED_TYPES and not value
        if not is_default and type(value) is not ReferenceType:
            return False
    return True


def caches_standard_function(cache: Any) -> bool:
    """What such a cache holds, as that of `urlsplit`, owes nothing to the project's code."""
    function = vars(cache).get("__wrapped__")
    return type(function) is types.FunctionType and is_standard(function.__code__.co_filename)


def is_submodule(name: str, value: Any) -> bool:
    return type(value) is types.ModuleType and str(vars(value).get("__name__")).endswith(f".{name}")


def read_cell(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def read_member(member: Any, instance: Any) -> Any:
    try:
        return member.__get__(instance)
    except AttributeError:
        return MISSING


def module_name_of(kind: type) -> str:
    try:
        name = type.__dict__["__module__"].__get__(kind)
    except AttributeError:
        return ""
    return name if type(name) is str else ""


def is_ignored(kind: type) -> bool:
    return module_name_of(kind).partition(".")[0] in IGNORED_PACKAGES


def layout_of(kind: type) -> tuple[Callable[[Any], Any] | None, list[Any]]:
    """Gives the function that reads an instance's `__dict__`, and the members of `__slots__`."""
    if issubclass(kind, threading.local):
        return lambda local: threading.local.__getattribute__(local, "__dict__"), []
    if issubclass(kind, types.ModuleType):
        return None, []
    read_namespace = None
    members = []
    for base in type.__dict__["__mro__"].__get__(kind):
        attributes = type.__dict__["__dict__"].__get__(base)
        descriptor = attributes.get("__dict__")
        if type(descriptor) in (types.GetSetDescriptorType, types.MemberDescriptorType):
            read_namespace = functools.partial(read_member, descriptor)
        if "__slots__" in attributes:
            members += [
                member
                for member in attributes.values()
                if type(member) is types.MemberDescriptorType
            ]
    return read_namespace, members
