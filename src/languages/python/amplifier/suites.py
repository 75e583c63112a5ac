"""The imports, helpers and fixtures that scripts take from the file that their test came from."""

from __future__ import annotations

import ast
import copy
import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from .helpers import return_what_it_checks
from .syntax import (
    FUNCTIONS,
    Function,
    is_docstring,
    last_name,
    names_bound_by,
    names_in,
    parameters_of,
    statement,
)


@dataclass
class Suite:
    """A new file of tests. While the search runs, a stand-in of the same name hosts the scripts."""

    path: str
    # The source of each statement that the tests may need, in order.
    definitions: list[str]
    # Each set of fixtures that some script takes.
    fixture_sets: set[tuple[str, ...]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.names = set().union(*(names_in(source)[1] for source in self.definitions))
        self.has_wildcard = "*" in self.names

    def borrow_from(self, other: Suite) -> None:
        """Takes over the other's definitions of the names that this suite lacks."""
        for source in other.definitions:
            bound = names_in(source)[1]
            if not bound & self.names and not source.startswith("from __future__ "):
                self.definitions.append(source)
                self.names |= bound

    def definitions_for(self, statements: Iterable[str], fixtures: Iterable[str]) -> list[int]:
        """Gives the indices of the definitions that these need, directly or through others."""
        needed = {"*", *fixtures}
        for source in statements:
            needed.update(names_in(source)[0])
        chosen: set[int] = set()
        while True:
            count = len(chosen)
            for index, source in enumerate(self.definitions):
                if index not in chosen and is_needed(source, needed):
                    chosen.add(index)
                    needed.update(names_in(source)[0], fixtures_taken_by(source))
            if len(chosen) == count:
                return sorted(chosen)


def is_needed(source: str, needed: set[str]) -> bool:
    read, bound = names_in(source)
    if "autouse=True" in source or source.startswith("from __future__ "):
        return True
    # A statement that binds nothing is there to change what it names.
    return bool(needed & (bound or read))


def fixtures_taken_by(source: str) -> list[str]:
    node = statement(source)
    if isinstance(node, FUNCTIONS) and fixture_decorator_of(node):
        return [parameter.arg for parameter in parameters_of(node)]
    return []


def fixture_decorator_of(function: Function) -> ast.expr | None:
    decorators = function.decorator_list
    return next((each for each in decorators if last_name(each).endswith("fixture")), None)


def is_test(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        return any(map(is_test, node.body))
    is_named_so = isinstance(node, FUNCTIONS) and node.name.startswith("test")
    return is_named_so and isinstance(node, FUNCTIONS) and not fixture_decorator_of(node)


def suite_path(folder: str, source_path: str, tag: str) -> str:
    stem = os.path.splitext(os.path.basename(source_path))[0].strip("_")
    if stem.startswith("test_"):
        return os.path.join(folder, f"{stem}_{tag}.py")
    return os.path.join(folder, f"test_{stem}_{tag}.py")


def suite_of_tests(path: str, module: ast.Module, tag: str) -> Suite:
    definitions = []
    for node in module.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            # The old code may lack one of the names, which must not cost the others.
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                definitions.append(ast.unparse(single))
        elif not is_test(node) and not is_docstring(node) and not is_for_the_runner(node):
            if isinstance(node, ast.FunctionDef) and not node.decorator_list:
                return_what_it_checks(node, other_helpers=())
            definitions.append(ast.unparse(node))
    return Suite(suite_path(os.path.dirname(path), path, tag), definitions)


def is_for_the_runner(node: ast.stmt) -> bool:
    is_main_guard = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
    names = names_bound_by(node)
    return is_main_guard or any(name.startswith(("pytest", "load_tests")) for name in names)


def suite_of_module(path: str, module_name: str, module: ast.Module) -> Suite:
    """Makes a suite in which all that a module of production code defines is at hand."""
    definitions = []
    for node in module.body:
        is_relative_import = isinstance(node, ast.ImportFrom) and node.level > 0
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not is_relative_import:
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                definitions.append(ast.unparse(single))
        else:
            names = sorted(names_bound_by(node) - {"*", "__all__"})
            definitions += [f"from {module_name} import {name}" for name in names]
    return Suite(path, [*dict.fromkeys(definitions)])
