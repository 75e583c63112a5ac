"""Files the values that the project's tests use, so that other scripts can borrow them."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable

from .project import Project
from .script import Script
from .syntax import BUILTIN_NAMES, last_name, names_in, statement

MAX_SOURCE_LENGTH = 300

# Each pool is a set of sources that keeps its order, so that a seed always gives the same search.
Pool = dict[str, None]


class Pools:
    def __init__(self, project: Project, scripts: Iterable[Script]) -> None:
        self.project = project
        # The key is the name of what is called, and the argument's position or keyword.
        self.by_place: dict[tuple[str, int | str], Pool] = defaultdict(dict)
        # The key is the name of a parameter, a variable or a key.
        self.by_name: dict[str, Pool] = defaultdict(dict)
        self.keywords_by_callee: dict[str, Pool] = defaultdict(dict)
        # The calls of the tests, by the name of what is called.
        self.calls: dict[str, Pool] = defaultdict(dict)
        self.strings: Pool = {}
        self.parsed: dict[str, ast.stmt] = {}
        for script in scripts:
            self.add_script(script)
        self.parsed.clear()

    def add_script(self, script: Script) -> None:
        # A variable that is given as an argument stands for the value that it was given.
        values: dict[str, str] = {}
        for source in script.statements:
            is_new = source not in self.parsed
            if is_new:
                self.parsed[source] = statement(source)
            node = self.parsed[source]
            if is_new or names_in(source)[0] & values.keys():
                self.add_statement(node, values, is_new)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                name, _, values[node.targets[0].id] = source.partition(" = ")
                add(self.by_name[name], values[node.targets[0].id])

    def add_statement(self, node: ast.stmt, values: dict[str, str], is_new: bool) -> None:
        for inner in ast.walk(node):
            if isinstance(inner, ast.Call):
                self.add_call(inner, values, is_new)
            elif is_new and isinstance(inner, ast.Constant) and isinstance(inner.value, str):
                self.strings[inner.value] = None
            elif is_new and isinstance(inner, ast.Dict):
                for key, value in zip(inner.keys, inner.values):
                    if isinstance(key, ast.Constant) and isinstance(key.value, str):
                        add(self.by_name[key.value], ast.unparse(value))

    def add_call(self, call: ast.Call, values: dict[str, str], is_new: bool) -> None:
        callee = last_name(call)
        places: list[tuple[int | str, ast.expr]] = [*enumerate(call.args)]
        places += [(keyword.arg, keyword.value) for keyword in call.keywords if keyword.arg]
        for place, value in places:
            if isinstance(value, ast.Name) and value.id in values:
                source = values[value.id]
            elif is_new and not isinstance(value, ast.Starred):
                source = ast.unparse(value)
            else:
                continue
            add(self.by_place[callee, place], source)
            add(self.by_name[self.parameter_at(callee, place)], source)
            if isinstance(place, str):
                self.keywords_by_callee[callee][place] = None
        if is_new:
            add(self.calls[callee], ast.unparse(call))

    def parameter_at(self, callee: str, place: int | str) -> str:
        """Gives an empty name if the parameter is not known."""
        if isinstance(place, str):
            return place
        for signature in self.project.signatures_for_call(callee):
            if place < len(signature.parameters):
                return signature.parameters[place].name
        return ""


def add(pool: Pool, source: str) -> None:
    if len(source) <= MAX_SOURCE_LENGTH:
        pool[source] = None


def can_be_used(source: str, known_names: set[str]) -> bool:
    return names_in(f"_ = {source}")[0] - BUILTIN_NAMES <= known_names
