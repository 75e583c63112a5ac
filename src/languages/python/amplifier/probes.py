"""Makes each statement of a changed function report that it is about to run, and on what."""

from __future__ import annotations

import ast
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from .changes import MAX_HINT_LENGTH, Probe
from .syntax import blocks_of, statement

REPORTER_NAME = "__forewarn_probe__"
# A statement in a loop shows nothing new after this many rounds.
MAX_READINGS = 12
SIZED_TYPES = (str, bytes, list, tuple, dict, set, frozenset)

get_frame = sys._getframe


class Reporter:
    """Gathers what the probes report during one run."""

    def __init__(self, probes: list[Probe]) -> None:
        self.probes = probes
        self.reset()

    def reset(self) -> None:
        self.counts = [0] * len(self.probes)
        self.states: set[tuple[int, tuple[object, ...]]] = set()
        self.hints: set[str] = set()
        self.has_reached_change = False

    def report(self, number: int) -> None:
        probe = self.probes[number]
        self.has_reached_change |= probe.is_changed
        if self.counts[number] >= MAX_READINGS:
            return
        self.counts[number] += 1
        kinds = []
        variables = get_frame(1).f_locals if probe.variables else {}
        for steps in probe.variables:
            value = variables.get(steps[0], ...)
            if len(steps) > 1:
                value = attribute_of(value, steps[1])
            if type(value) is str and len(value) <= MAX_HINT_LENGTH:
                self.hints.add(value)
            kinds.append(kind_of(value))
        self.states.add((number, tuple(kinds)))


def attribute_of(holder: object, name: str) -> object:
    """Runs none of the holder's code, which could change what the script goes on to do."""
    try:
        return object.__getattribute__(holder, "__dict__").get(name, ...)
    except (AttributeError, TypeError):
        return ...


def kind_of(value: Any) -> object:
    kind = type(value)
    if value is None or kind is bool:
        return str(value)
    if kind is int:
        return max(-1, min(value, 3))
    if kind in SIZED_TYPES:
        return kind.__name__, min(len(value), 2)
    return kind.__name__


def install(root: str, probes: list[Probe]) -> Reporter:
    """Takes effect for the modules that are imported from now on."""
    numbers_by_file: dict[str, dict[tuple[int, int], int]] = {}
    for number, probe in enumerate(probes):
        numbers = numbers_by_file.setdefault(os.path.realpath(os.path.join(root, probe.path)), {})
        numbers[probe.line, probe.column] = number
    get_plain_code = SourceFileLoader.get_code

    # Going past the loader's own method keeps the probes out of `__pycache__`.
    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        numbers = numbers_by_file.get(os.path.realpath(loader.path))
        if numbers is None:
            return get_plain_code(loader, name)
        tree = ast.parse(loader.get_data(loader.path))
        add_probes(tree, numbers)
        return compile(tree, loader.path, "exec", dont_inherit=True)

    reporter = Reporter(probes)
    setattr(builtins, REPORTER_NAME, reporter.report)
    loader_type: Any = SourceFileLoader
    loader_type.get_code = get_code
    return reporter


def add_probes(node: ast.AST, numbers: dict[tuple[int, int], int]) -> None:
    for block in blocks_of(node):
        probed = []
        for inner in block:
            number = numbers.get((inner.lineno, inner.col_offset))
            if number is not None:
                call = statement(f"{REPORTER_NAME}({number})")
                for part in ast.walk(call):
                    ast.copy_location(part, inner)
                probed.append(call)
            probed.append(inner)
            add_probes(inner, numbers)
        block[:] = probed
