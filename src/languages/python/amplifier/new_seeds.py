"""Finds the scripts that come from the tests and doctests which the change adds or edits."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from .helpers import BaseClassFinder
from .request import Request
from .script import Script
from .seeds import SeedReader, doctest_scripts
from .suites import is_test, suite_of_module, suite_of_tests
from .syntax import DEFINITIONS, FUNCTIONS, parse_file

Statements = tuple[str, ...]


def find_new_seeds(request: Request, bases: BaseClassFinder) -> set[Statements]:
    def seeds_of(path: str, module: ast.Module) -> set[Statements]:
        suite = suite_of_tests(path, module, tag="")
        return statements_of(SeedReader(suite, module, bases).scripts())

    new_seeds: set[Statements] = set()
    for path, old_text in request.old_tests.items():
        source = request.read(path)
        new_seeds |= seeds_of(path, parse_file(source)) - seeds_of(path, parse_file(old_text))
        # A script has no expected values, so it stays the same where only those were edited.
        new_seeds |= seeds_of(path, with_edited_tests_only(source, old_text))
    for path, old_text in request.old_sources.items():
        module = with_edited_docstrings_only(request.read(path), old_text)
        new_seeds |= statements_of(doctest_scripts(suite_of_module("", "unnamed", module), module))
    return new_seeds


def statements_of(scripts: Iterable[Script]) -> set[Statements]:
    return {script.statements for script in scripts}


def with_edited_tests_only(source: bytes, old_source: str) -> ast.Module:
    old_nodes = ast.walk(parse_file(old_source))
    old_tests = {ast.dump(node) for node in old_nodes if isinstance(node, FUNCTIONS)}
    module = parse_file(source)
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    for body in [module.body, *(owner.body for owner in classes)]:
        body[:] = [
            node
            for node in body
            if not (isinstance(node, FUNCTIONS) and is_test(node) and ast.dump(node) in old_tests)
        ] or [ast.Pass()]
    return module


def with_edited_docstrings_only(source: bytes, old_source: str) -> ast.Module:
    def docstrings_in(module: ast.Module) -> list[tuple[list[ast.stmt], str | None]]:
        owners = [node for node in ast.walk(module) if isinstance(node, (ast.Module, *DEFINITIONS))]
        return [(owner.body, ast.get_docstring(owner)) for owner in owners]

    old_docstrings = {text for _body, text in docstrings_in(parse_file(old_source))}
    module = parse_file(source)
    for body, text in docstrings_in(module):
        if text is not None and text in old_docstrings:
            body[0] = ast.Pass()
    return module
