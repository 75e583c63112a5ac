"""Makes use of the helpers through which many suites do all their work.

A helper such as `self.assert_renders(source, expected)` would fail on every varied input, and it is
often inherited from a class in another file.
"""

from __future__ import annotations

import ast
import os
from collections.abc import Container
from typing import NamedTuple

from .assertions import checked_values, is_checking_context
from .request import Request
from .syntax import DEFINITIONS, blocks_of, last_name, parameters_of, parse_file, statement

# The name of the list in which a helper gathers what it used to assert on.
CHECKED = "checked"


class ForeignClass(NamedTuple):
    """A base class of tests that lies in another file."""

    path: str
    module: ast.Module
    node: ast.ClassDef


class BaseClassFinder:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.classes_by_name: dict[str, list[ForeignClass]] = {}

    def find(self, base: ast.expr, module: ast.Module) -> ForeignClass | None:
        """Takes the expression for a base class, and the module in which that stands."""
        name = last_name(base)
        if not name or ast.unparse(base).startswith("unittest."):
            return None
        if isinstance(base, ast.Attribute):
            return next(iter(self.classes_named(name)), None)
        for node in module.body:
            if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
                stem = (node.module or "").rpartition(".")[2]
                if stem != "unittest":
                    candidates = self.classes_named(name)
                    return next((each for each in candidates if is_module(each.path, stem)), None)
        return None

    def classes_named(self, name: str) -> list[ForeignClass]:
        if name not in self.classes_by_name:
            found = self.classes_by_name[name] = []
            for path in [*self.request.test_files, *self.request.production_files]:
                source = self.request.read(path)
                if f"class {name}".encode() in source:
                    module = parse_file(source)
                    for node in ast.walk(module):
                        if isinstance(node, ast.ClassDef) and node.name == name:
                            found.append(ForeignClass(path, module, node))
        return self.classes_by_name[name]


def is_module(path: str, stem: str) -> bool:
    """A class may also be imported from the package that holds its module."""
    folder, name = os.path.split(path)
    return stem in ("", os.path.basename(folder), name[: -len(".py")])


def return_what_it_checks(helper: ast.FunctionDef, other_helpers: Container[str]) -> None:
    """Edits the helper, if it has assertions, so that it gathers their values and returns those."""
    # What the caller passes in only to be compared with is of no interest.
    parameters = {parameter.arg for parameter in parameters_of(helper)}
    has_assertions = False

    def gathering(block: list[ast.stmt]) -> list[ast.stmt]:
        nonlocal has_assertions
        edited = []
        for node in block:
            values = checked_values(node, other_helpers)
            if isinstance(node, ast.Expr) and last_name(node.value) in other_helpers:
                values = [node.value]
            if values is not None:
                has_assertions = True
                sources = [each for each in map(ast.unparse, values) if each not in parameters]
                edited += [statement(f"{CHECKED}.append(({source}))") for source in sources]
            elif isinstance(node, ast.With) and all(map(is_checking_context, node.items)):
                edited += gathering(node.body)
            else:
                for inner in [] if isinstance(node, DEFINITIONS) else blocks_of(node):
                    inner[:] = gathering(inner) or [ast.Pass()]
                edited.append(node)
        return edited

    if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(helper)):
        return
    body = gathering(helper.body[1:] if ast.get_docstring(helper) else helper.body)
    if has_assertions:
        ends_with_return = bool(body) and isinstance(body[-1], ast.Return)
        ending = [] if ends_with_return else [ast.Return(ast.Name(CHECKED, ast.Load()))]
        helper.body = [statement(f"{CHECKED} = []"), *body, *ending]
