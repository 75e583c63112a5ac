"""Takes the assertions out of a test, and leaves what they looked at."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Container, Iterator

from .syntax import (
    DEFINITIONS,
    assignment,
    blocks_of,
    is_docstring,
    is_literal,
    last_name,
    names_bound_by,
    names_read_by,
)

# A `with` block for one of these only checks or labels what happens in it.
CHECKING_CONTEXTS = ("raises", "warns", "deprecated_call", "subTest", "catch_warnings", "assert")
EXPECTING_CALLS = ("raises", "assertRaises", "assertWarns", "warns")
COMPARING_CALLS = ("assert_equal", "assert_equals", "assert_array_equal", "assert_allclose", "eq_")


class AssertionStripper:
    def __init__(self, helpers: Container[str] = ()) -> None:
        """The calls of `helpers` stay, even if those are named like assertions."""
        self.helpers = helpers
        self.value_numbers = itertools.count(1)
        # The variables that only a dropped check would have set, such as `excinfo`.
        self.lost_names: set[str] = set()
        # The methods without arguments that assertions call, which are taken to be harmless.
        self.getters: set[str] = set()

    def strip(self, block: list[ast.stmt], is_nested: bool = False) -> list[ast.stmt]:
        stripped = []
        for node in block:
            for kept in self.without_checks(node, is_nested):
                if self.lost_names & names_read_by(kept):
                    self.lost_names.update(names_bound_by(kept))
                else:
                    stripped.append(kept)
        return stripped

    def without_checks(self, node: ast.stmt, is_nested: bool) -> Iterator[ast.stmt]:
        values = checked_values(node, self.helpers)
        if values is not None:
            for value in values:
                self.note_getters(value)
                # Only the statements at the top are watched, so a value deeper down needs a name.
                name = f"value_{next(self.value_numbers)}"
                yield assignment(name, value) if is_nested else ast.Expr(value)
        elif isinstance(node, ast.With) and all(map(is_checking_context, node.items)):
            for item in node.items:
                self.lost_names.update(names_bound_by(item))
            yield from self.strip(node.body, is_nested)
        elif isinstance(node, DEFINITIONS):
            yield node
        elif not is_docstring(node) and not isinstance(node, ast.Return):
            for block in blocks_of(node):
                block[:] = self.strip(block, is_nested=True) or [ast.Pass()]
            yield node

    def note_getters(self, value: ast.expr) -> None:
        for node in ast.walk(value):
            is_bare_call = isinstance(node, ast.Call) and not node.args and not node.keywords
            if is_bare_call and isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                self.getters.add(node.func.attr)


def is_checking_context(item: ast.withitem) -> bool:
    return last_name(item.context_expr).startswith(CHECKING_CONTEXTS)


def checked_values(node: ast.stmt, helpers: Container[str]) -> list[ast.expr] | None:
    """Gives None for a statement that is no assertion."""
    if isinstance(node, ast.Assert):
        return [value for value in operands_of(node.test) if not is_literal(value)]
    if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
        return None
    call = node.value
    name = last_name(call)
    if name in helpers:
        return None
    if name.startswith(EXPECTING_CALLS):
        arguments = call.args[2:] if "Regex" in name else call.args[1:]
        if not arguments:
            return []
        if isinstance(arguments[0], ast.Lambda) and len(arguments) == 1:
            return [arguments[0].body]
        return [ast.Call(arguments[0], arguments[1:], call.keywords)]
    # unittest's assertions are in camel case. A helper such as `assert_parses` may do real work.
    if (name.startswith("assert") and name[6:7].isupper()) or name in COMPARING_CALLS:
        arguments = call.args[:1] if name.endswith(("Instance", "True", "False")) else call.args[:2]
        values = [value for argument in arguments for value in operands_of(argument)]
        return [value for value in values if not is_literal(value)]
    return [] if name in ("fail", "skip", "xfail", "skipTest") else None


def operands_of(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return operands_of(test.operand)
    if isinstance(test, ast.BoolOp):
        return [operand for value in test.values for operand in operands_of(value)]
    if isinstance(test, ast.Compare):
        return [test.left, *test.comparators]
    if isinstance(test, ast.Call) and last_name(test) == "isinstance":
        return test.args[:1]
    return [test]
