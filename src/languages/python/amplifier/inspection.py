"""Looks at a value as its user could, and gives each look as an expression with its outcome.

Private state is never looked at, since a change may rearrange that as it likes.
"""

from __future__ import annotations

import functools
import inspect
import itertools
import math
import re
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from dis import opmap
from typing import Any

from .script import Outcome

MAX_DEPTH = 2
MAX_ATTRIBUTES = 40
MAX_ITEMS = 60
ITEMS_INSPECTED = 3
MAX_LITERAL_LENGTH = 2000
RAISE_STATEMENT = opmap["RAISE_VARARGS"]
ADDRESS = re.compile(r"0x[0-9a-f]{5,}|\b\d{14,15}\b", re.IGNORECASE)
PLAIN_TYPES = (type(None), bool, int, str, bytes)
CODE_TYPES = (type, types.FunctionType, types.MethodType, types.ModuleType, functools.partial)
# Tests assert on what these return, but each changes its object.
CHANGING_METHODS = ("pop", "read", "close", "clear", "next", "send", "remove", "flush", "seek")


class Inspector:
    def __init__(self, production_files: set[str], getters: set[str], unstable_texts: list[str]):
        """A text that holds any of `unstable_texts`, such as a checkout's path, is not compared."""
        self.production_files = production_files
        self.getters = [name for name in sorted(getters) if not name.startswith(CHANGING_METHODS)]
        self.unstable_texts = unstable_texts
        self.members_by_class: dict[type, tuple[list[str], list[str]]] = {}
        self.is_project_class: dict[type, bool] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.seen: dict[int, object] = {}
        self.looks_left = 0
        # The class of each of the project's objects that the last inspection came across.
        self.classes: dict[str, type] = {}

    def inspect(self, value: object, expression: str, max_looks: int) -> dict[str, Outcome]:
        self.outcomes = {}
        self.seen = {}
        self.classes = {}
        self.looks_left = max_looks
        self.look(value, expression, depth=0)
        return self.outcomes

    def look(self, value: Any, expression: str, depth: int) -> None:
        self.looks_left -= 1
        if is_plain(value):
            text = repr(value)
            if len(text) <= MAX_LITERAL_LENGTH and self.is_stable(text) and not is_pickle(value):
                self.outcomes[expression] = Outcome("literal", text)
            return
        self.outcomes[expression] = Outcome("object", type(value).__name__)
        if self.looks_left <= 0 or id(value) in self.seen or isinstance(value, CODE_TYPES):
            return
        self.seen[id(value)] = value
        if isinstance(value, BaseException):
            # A runner of commands may hand back the error that it caught.
            self.outcomes[expression] = self.describe_error(value)._replace(kind="object")
        elif isinstance(value, Iterator):
            self.look_at_iterator(value, expression, depth)
        elif self.is_of_project(type(value)):
            self.look_at_project_object(value, expression, depth)
        elif isinstance(value, (list, tuple, Mapping)):
            self.look_at_items(value, expression, depth)
        elif defines(type(value), "__repr__"):
            self.try_look(lambda: repr(value), f"repr({expression})", MAX_DEPTH)

    def try_look(self, get: Callable[[], object], expression: str, depth: int) -> None:
        if self.looks_left <= 0:
            return
        try:
            value = get()
        # The project's code may raise anything, and that is one more thing to compare.
        except (Exception, SystemExit) as error:  # noqa: BLE001
            self.outcomes[expression] = self.describe_error(error)
            return
        if depth <= MAX_DEPTH or is_plain(value):
            self.look(value, expression, depth)

    def look_at_iterator(self, value: Iterator[object], expression: str, depth: int) -> None:
        listed = f"list({expression})"
        try:
            items = [*itertools.islice(value, MAX_ITEMS)]
        except Exception as error:  # noqa: BLE001
            self.outcomes[listed] = self.describe_error(error)
            return
        if len(items) < MAX_ITEMS:
            self.look(items, listed, depth)

    def look_at_items(self, value: Any, expression: str, depth: int) -> None:
        self.try_look(lambda: len(value), f"len({expression})", MAX_DEPTH)
        if isinstance(value, Mapping):
            self.try_look(lambda: list(value), f"list({expression})", MAX_DEPTH + 1)
            keys = [key for key in itertools.islice(value, MAX_ITEMS) if is_plain(key)]
        else:
            keys = [*range(len(value))]
            self.try_look(lambda: repr(value), f"repr({expression})", MAX_DEPTH)
        if depth < MAX_DEPTH:
            for key in keys[: ITEMS_INSPECTED * 2 if depth == 0 else ITEMS_INSPECTED]:
                get_item = functools.partial(value.__getitem__, key)
                self.try_look(get_item, f"{expression}[{key!r}]", depth + 1)

    def look_at_project_object(self, value: Any, expression: str, depth: int) -> None:
        kind = self.classes[expression] = type(value)
        properties, getters = self.members_of(kind)
        if defines(kind, "__str__"):
            self.try_look(lambda: str(value), f"str({expression})", MAX_DEPTH)
        for name in getters:
            self.try_look(getattr(value, name), f"{expression}.{name}()", depth + 1)
        own_names = [name for name in getattr(value, "__dict__", ()) if is_public(name)]
        for name in [*dict.fromkeys([*properties, *own_names])][:MAX_ATTRIBUTES]:
            get_attribute = functools.partial(getattr, value, name)
            self.try_look(get_attribute, f"{expression}.{name}", depth + MAX_DEPTH)
        if isinstance(value, (list, tuple, Mapping)):
            self.look_at_items(value, expression, depth)
        elif hasattr(kind, "__len__"):
            self.try_look(lambda: len(value), f"len({expression})", MAX_DEPTH)
        if defines(kind, "__repr__"):
            self.try_look(lambda: repr(value), f"repr({expression})", MAX_DEPTH)
        if depth == 0:
            self.look_at_protocols(value, expression)

    def look_at_protocols(self, value: Any, expression: str) -> None:
        """The language uses these unasked, so tests seldom check them."""
        hashed = f"isinstance(hash({expression}), int)"
        self.try_look(lambda: isinstance(hash(value), int), hashed, MAX_DEPTH)
        self.try_look(lambda: bool(value), f"bool({expression})", MAX_DEPTH)
        self.try_look(
            lambda: value.__class__.__name__, f"{expression}.__class__.__name__", MAX_DEPTH
        )

    def members_of(self, kind: type) -> tuple[list[str], list[str]]:
        """Gives the names of the class's public properties, and of its getters."""
        if kind not in self.members_by_class:
            members = {name: inspect.getattr_static(kind, name, None) for name in dir(kind)}
            properties = [
                name for name, member in members.items() if is_public(name) and is_property(member)
            ]
            functions = [name for name in self.getters if inspect.isfunction(members.get(name))]
            getters = [name for name in functions if needs_no_argument(members[name])]
            self.members_by_class[kind] = (properties, getters)
        return self.members_by_class[kind]

    def is_of_project(self, kind: type) -> bool:
        if kind not in self.is_project_class:
            modules = [sys.modules.get(base.__module__) for base in kind.__mro__]
            files = [getattr(module, "__file__", "") for module in modules]
            self.is_project_class[kind] = any(file in self.production_files for file in files)
        return self.is_project_class[kind]

    def is_stable(self, text: str) -> bool:
        return not ADDRESS.search(text) and not any(part in text for part in self.unstable_texts)

    def describe_error(self, error: BaseException) -> Outcome:
        kind = type(error)
        function = ""
        is_raised_by_project = False
        traceback = error.__traceback__
        while traceback is not None:
            code = traceback.tb_frame.f_code
            is_in_project = code.co_filename in self.production_files
            if is_in_project:
                function = code.co_name
            is_raise = code.co_code[traceback.tb_lasti] == RAISE_STATEMENT
            # An error that a test's own callback raises is as deliberate as the project's.
            is_raised_by_project = is_raise and (is_in_project or code.co_filename.startswith("<"))
            traceback = traceback.tb_next
        if is_raised_by_project or kind is SystemExit or self.is_of_project(kind):
            blame = "project"
        else:
            blame = "internal" if function else "script"
        try:
            message = str(error)[:MAX_LITERAL_LENGTH]
        except Exception:  # noqa: BLE001
            message = ""
        if not self.is_stable(message):
            message = ""
        return Outcome("error", kind.__name__, message, blame, function, kind.__module__)


def is_plain(value: Any, depth: int = 0) -> bool:
    """Says whether the value's `repr` is a literal that equals it."""
    kind = type(value)
    if kind is int:
        return bool(value.bit_length() < MAX_LITERAL_LENGTH)
    if kind is float:
        return math.isfinite(value)
    if kind not in (list, tuple, dict) or depth > MAX_DEPTH * 3 or len(value) > MAX_ITEMS * 4:
        return kind in PLAIN_TYPES
    items = [*value, *value.values()] if kind is dict else value
    return all(is_plain(item, depth + 1) for item in items)


def is_pickle(value: object) -> bool:
    """A pickle holds an object's private state. It starts with a protocol, and ends with a stop."""
    return isinstance(value, bytes) and value.startswith(b"\x80") and value.endswith(b".")


def is_public(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not name.startswith("_")


def is_property(member: object) -> bool:
    return isinstance(member, (property, types.MemberDescriptorType, functools.cached_property))


def needs_no_argument(method: Any) -> bool:
    return bool(method.__code__.co_argcount - len(method.__defaults__ or ()) <= 1)


def defines(kind: type, method: str) -> bool:
    """Says whether the class has a better method of this name than that of all objects."""
    return getattr(kind, method) is not getattr(object, method)
