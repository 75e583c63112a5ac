"""Sees which environment variables are read through `os.environ`."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

import forewarn_callers as callers
import forewarn_libraries as libraries
from forewarn_child_lines import ORDERS_VARIABLE
from forewarn_usage import current

# This name stands for the whole environment, with the variables that are not set yet.
EVERY_VARIABLE = "*"
# The run sets these itself.
OWN_VARIABLES = {"PYTEST_CURRENT_TEST", "PYTEST_VERSION", "FOREWARN_PLAN", "PWD", ORDERS_VARIABLE}
OWN_PREFIXES = ("PYTEST_XDIST_",)
# These copy the environment only to put it back, or to hand it to a process that is noted anyway.
COPYING_PACKAGES = {"unittest", "mock", "subprocess", "multiprocessing", "platform"}
# urllib goes through the whole environment to find these.
PROXY_VARIABLES = [
    spelling
    for scheme in ("http", "https", "ftp", "all", "no")
    for spelling in (f"{scheme}_proxy", f"{scheme}_proxy".upper())
]

# The description of the shared work that left each variable set, by the variable's name.
LEFT_SET: dict[str, str] = {}
# The environment as it was at the last check, in the form in which `os` keeps it.
LAST_SEEN: dict[bytes, bytes] = dict(vars(os.environ)["_data"])
ENVIRONMENT: dict[bytes, bytes] = vars(os.environ)["_data"]

get_frame = sys._getframe


def take_variables_left_set() -> list[str]:
    """Gives the names of the variables that got a lasting value since the last call."""
    if ENVIRONMENT == LAST_SEEN:
        return []
    changed = ENVIRONMENT.items() - LAST_SEEN.items()
    names = {key.decode(errors="replace") for key, _value in changed} - OWN_VARIABLES
    LAST_SEEN.clear()
    LAST_SEEN.update(ENVIRONMENT)
    return sorted(names)


def share_setting_of(name: str) -> str:
    """Describes the work that set a variable, and makes its later readers users of that."""
    LEFT_SET[name] = f"the setting of the variable {name}"
    return LEFT_SET[name]


def reader_of(caller: FrameType) -> FrameType:
    """Passes over the methods of the mapping itself, such as `get` and `copy`."""
    frame = caller
    while callers.origin_of(frame)[1] in ("os", "collections", "_collections_abc") and frame.f_back:
        frame = frame.f_back
    return frame


def note(name: str, caller: FrameType) -> None:
    if name in OWN_VARIABLES or name.startswith(OWN_PREFIXES):
        return
    if name in LEFT_SET:
        current().uses.add(LEFT_SET[name])
    reader = reader_of(caller)
    kind, package = callers.origin_of(reader)
    if kind == callers.PYTEST or (kind != callers.PROJECT and package in COPYING_PACKAGES):
        return
    asker = callers.asker_of(reader)
    if asker is None:
        return
    if reader.f_code.co_name == "getproxies_environment":
        if name == EVERY_VARIABLE:
            for proxy_variable in PROXY_VARIABLES:
                libraries.note("variables", proxy_variable, asker)
    # A copy reads each variable in turn, even those that differ from one terminal to the next.
    elif EVERY_VARIABLE not in current().variables:
        libraries.note("variables", name, asker)


def install() -> None:
    take_variables_left_set()
    environment_type: Any = type(os.environ)
    get_value = environment_type.__getitem__
    iterate = environment_type.__iter__

    def get_watched_value(environment: Any, key: Any) -> Any:
        __tracebackhide__ = True
        if isinstance(key, (str, bytes)):
            note(key if isinstance(key, str) else key.decode(errors="replace"), get_frame(1))
        return get_value(environment, key)

    def iterate_watched(environment: Any) -> Any:
        note(EVERY_VARIABLE, get_frame(1))
        return iterate(environment)

    environment_type.__getitem__ = get_watched_value
    environment_type.__iter__ = iterate_watched
