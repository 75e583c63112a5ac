"""Small questions about Python's syntax trees."""

from __future__ import annotations

import ast
import builtins
import functools
import re
from collections.abc import Iterator
from typing import Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
BUILTIN_NAMES = frozenset(dir(builtins))
WORD = re.compile("[A-Za-z][a-z]+|[A-Z]{2,}")
QUOTED_WORD = re.compile(r"'(\w{1,20})'")


def statement(source: str) -> ast.stmt:
    return ast.parse(source).body[0]


def expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def assignment(target: str, value: ast.expr) -> ast.stmt:
    return statement(f"{target} = {ast.unparse(value)}")


def last_name(node: ast.AST) -> str:
    """Gives `c` for `a.b.c`, `c` or `a.b.c()`, and an empty string for any other expression."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def is_literal(node: ast.AST) -> bool:
    return not any(isinstance(inner, (ast.Name, ast.Call, ast.Lambda)) for inner in ast.walk(node))


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def parameters_of(function: Function | ast.Lambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yields the lists of statements that lie directly within a statement."""
    for field in ("body", "orelse", "finalbody"):
        block = getattr(node, field, None)
        if isinstance(block, list) and block:
            yield block
    for clause in [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]:
        yield clause.body


def names_read_by(node: ast.AST) -> set[str]:
    """Leaves out the parameters and the loop variables that the code brings along itself."""
    read = set()
    own = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Store):
            read.add(inner.id)
        elif isinstance(inner, ast.arg):
            own.add(inner.arg)
        elif isinstance(inner, ast.comprehension):
            own.update(names_bound_by(inner.target))
    return read - own


def names_bound_by(node: ast.AST) -> set[str]:
    """Gives the names that a statement sets in the scope around it."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, (ast.Lambda, ast.comprehension)):
        return set()
    return set().union(*map(names_bound_by, ast.iter_child_nodes(node)))


@functools.lru_cache(maxsize=50_000)
def names_in(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """Gives the names that a statement reads, and those that it binds."""
    node = statement(source)
    return frozenset(names_read_by(node)), frozenset(names_bound_by(node))


def short_strings_in(statements: tuple[str, ...]) -> list[str]:
    """Gives the quoted words, which are often the names and keys of what a script builds."""
    return QUOTED_WORD.findall("\n".join(statements))


def words_in(text: str) -> set[str]:
    return {word.lower() for word in WORD.findall(text)}


def replace_node(root: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for parent in ast.walk(root):
        for field, value in ast.iter_fields(parent):
            if value is old:
                setattr(parent, field, new)
                return
            if isinstance(value, list) and any(item is old for item in value):
                setattr(parent, field, [new if item is old else item for item in value])
                return


def parse_file(source: bytes | str) -> ast.Module:
    """A file that this Python cannot read counts as empty, since no test can run it."""
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module(body=[], type_ignores=[])
