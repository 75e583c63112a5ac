"""Knows which names each function of the project mentions.

Reading a value that is already there runs no code of its own. But the reader has to name the
variable or the attribute that holds it, or one through which that is reached.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dis import findlinestarts, opmap
from types import CodeType

from forewarn_scopes import Trace

DOTS = re.compile("[.:]")
IMPORT_STATEMENT = opmap["IMPORT_NAME"]
# A longer string is prose or data, and not the name of a module.
MAX_NAME = 200

# The shared work that a function may use if it mentions the name.
USED_BY_MENTIONING: dict[str, set[str]] = {}
# The same, by path, for the names that lead to shared work only when that file mentions them.
USED_BY_MENTIONING_IN: dict[str, dict[str, set[str]]] = {}
# The shared work that all the code of a file may use, by the file's path.
USED_BY_RUNNING: dict[str, str] = {}

# The compiled code of each module that has run, by its path from the root.
MODULE_CODE: dict[str, CodeType] = {}
# For each line of a module, the names in the functions that have code on it. This is filled on
# demand, since many projects have no lazy values.
NAMES_BY_LINE: dict[str, dict[int, frozenset[str]]] = {}


def share_with_mentioners(description: str, names: Iterable[str], within: str = "") -> None:
    """Makes a user of each function that mentions one of the names, in one file or in any."""
    table = USED_BY_MENTIONING_IN.setdefault(within, {}) if within else USED_BY_MENTIONING
    for name in names:
        table.setdefault(name, set()).add(description)


def import_of(module_name: str) -> str:
    """Gives the name that a function mentions if it may import the module, or one within it."""
    return f"import {module_name.rpartition('.')[2]}"


def add_module(path: str, code: CodeType) -> None:
    MODULE_CODE[path] = code
    NAMES_BY_LINE.pop(path, None)


def names_mentioned_in(trace: Trace) -> frozenset[str]:
    """Gives all the names in the functions that the trace runs through."""
    if trace.mentioned_names is None:
        path = trace.path
        if path not in NAMES_BY_LINE and path in MODULE_CODE:
            NAMES_BY_LINE[path] = index_names(MODULE_CODE[path])
        names_of_functions = set(map(NAMES_BY_LINE.get(path, {}).get, trace.lines))
        trace.mentioned_names = frozenset().union(*filter(None, names_of_functions))
    return trace.mentioned_names


def shared_work_mentioned_in(traces: Iterable[Trace]) -> set[str]:
    descriptions: set[str] = set()
    if USED_BY_MENTIONING or USED_BY_MENTIONING_IN:
        for trace in traces:
            if trace.path in USED_BY_RUNNING:
                descriptions.add(USED_BY_RUNNING[trace.path])
            for used_by_name in (USED_BY_MENTIONING, USED_BY_MENTIONING_IN.get(trace.path)):
                if used_by_name:
                    for name in used_by_name.keys() & names_mentioned_in(trace):
                        descriptions.update(used_by_name[name])
    return descriptions


def all_mentionable_work() -> set[str]:
    """Gives what code may use if its names cannot be read, as those of a doctest cannot."""
    tables = [USED_BY_MENTIONING, *USED_BY_MENTIONING_IN.values()]
    return {description for table in tables for used in table.values() for description in used}


def index_names(module: CodeType) -> dict[int, frozenset[str]]:
    names_by_line: dict[int, frozenset[str]] = {}
    for code in code_within(module):
        # A string may be a name for `getattr`.
        strings = [constant for constant in code.co_consts if type(constant) is str]
        words = [code.co_name, *code.co_names, *code.co_freevars, *strings]
        # Each instruction is one byte for its kind and one for its argument.
        has_import = IMPORT_STATEMENT in code.co_code[::2]
        imported = [*strings, *code.co_names] if has_import else strings
        steps = [step for text in imported if len(text) < MAX_NAME for step in DOTS.split(text)]
        names = frozenset([*words, *map(import_of, steps)])
        for line in lines_of_code(code):
            names_by_line[line] = names_by_line[line] | names if line in names_by_line else names
    return names_by_line


def code_within(code: CodeType) -> Iterator[CodeType]:
    """Yields the code itself, and that of every function and class that is defined in it."""
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from code_within(constant)


def lines_of_code(code: CodeType) -> set[int]:
    return {line for _, line in findlinestarts(code) if line}
