"""Gives each row of a parametrized test, or of a loop over a table, a script of its own."""

from __future__ import annotations

import ast
import copy
import itertools
import random
from typing import TypeVar

from .syntax import Function, last_name, statement

MAX_ROWS = 150
# How many rows are tried of a table that is known only when it runs.
COMPUTED_ROWS = 4

Row = list[ast.stmt]
Item = TypeVar("Item")


def rows_of(decorators: list[ast.expr], tables: dict[str, ast.expr]) -> list[Row]:
    """Gives the assignments that stand for each set of parameters. `tables` holds variables."""
    rows: list[Row] = [[]]
    for decorator in decorators:
        if isinstance(decorator, ast.Call) and last_name(decorator) == "parametrize":
            own_rows = rows_of_decorator(decorator, tables)
            rows = thinned([first + second for first, second in itertools.product(rows, own_rows)])
    return rows


def rows_of_decorator(decorator: ast.Call, tables: dict[str, ast.expr]) -> list[Row]:
    is_indirect = any(keyword.arg == "indirect" for keyword in decorator.keywords)
    if len(decorator.args) < 2 or is_indirect:
        return []
    names = [
        name.strip()
        for node in ast.walk(decorator.args[0])
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for name in node.value.split(",")
        if name.strip()
    ]
    if not names:
        return []
    target = ast.parse(", ".join(names), mode="eval").body
    elements = elements_of(decorator.args[1], tables)
    if elements is None:
        table = ast.unparse(decorator.args[1])
        sources = [f"{', '.join(names)} = list({table})[{row}]" for row in range(COMPUTED_ROWS)]
        return [[statement(source)] for source in sources]
    rows = []
    for element in elements:
        if isinstance(element, ast.Call) and last_name(element) == "param" and element.args:
            element = element.args[0] if len(names) == 1 else ast.Tuple(element.args, ast.Load())
        rows.append(assignments(target, element))
    return rows


def elements_of(table: ast.expr, tables: dict[str, ast.expr]) -> list[ast.expr] | None:
    if isinstance(table, ast.Name):
        table = tables.get(table.id, table)
    if isinstance(table, (ast.List, ast.Tuple, ast.Set)):
        return [element for element in table.elts if not isinstance(element, ast.Starred)]
    return None


def assignments(target: ast.expr, value: ast.expr) -> Row:
    are_sequences = isinstance(target, ast.Tuple) and isinstance(value, (ast.Tuple, ast.List))
    targets = getattr(target, "elts", [])
    values = getattr(value, "elts", [])
    if are_sequences and len(targets) == len(values):
        return [each for pair in zip(targets, values) for each in assignments(*pair)]
    return [statement(f"{ast.unparse(target)} = {ast.unparse(value)}")]


def unrolled(function: Function, tables: dict[str, ast.expr]) -> list[list[ast.stmt]]:
    """Gives the body, or one version of it for each round of its first loop over a table."""
    tables = {**tables, **tables_in(function.body)}
    for index, node in enumerate(function.body):
        if not isinstance(node, ast.For):
            continue
        elements = elements_of(node.iter, tables)
        has_check = "assert" in ast.unparse(node)
        has_jump = any(isinstance(inner, (ast.Break, ast.Continue)) for inner in ast.walk(node))
        if elements and has_check and not has_jump:
            before = function.body[:index]
            after = function.body[index + 1 :]
            rounds = [assignments(node.target, element) for element in thinned(elements)]
            return [copy.deepcopy([*before, *row, *node.body, *after]) for row in rounds]
    return [copy.deepcopy(function.body)]


def tables_in(block: list[ast.stmt]) -> dict[str, ast.expr]:
    plain = [node for node in block if isinstance(node, ast.Assign)]
    return {ast.unparse(node.targets[0]): node.value for node in plain}


def thinned(rows: list[Item]) -> list[Item]:
    return rows if len(rows) <= MAX_ROWS else random.Random(0).sample(rows, MAX_ROWS)
