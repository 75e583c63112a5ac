"""Makes a script as short as it can be while it still shows the same thing."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Iterator

from .script import Script
from .syntax import blocks_of, is_literal, names_in, replace_node, statement

MAX_ATTEMPTS = 70
# A longer value reads better under its own name.
MAX_INLINED_LENGTH = 50


def shrink(script: Script, still_shows: Callable[[Script], bool]) -> Script:
    sliced = script.leading_to(len(script.statements) - 1)
    if sliced != script and still_shows(sliced):
        script = sliced
    tried = {script}
    has_shrunk = True
    while has_shrunk:
        has_shrunk = False
        for smaller in smaller_scripts(script):
            if len(tried) > MAX_ATTEMPTS:
                return script
            if smaller not in tried:
                tried.add(smaller)
                if still_shows(smaller):
                    script = smaller
                    has_shrunk = True
                    break
    return script


def smaller_scripts(script: Script) -> Iterator[Script]:
    statements = [*script.statements]
    for index in reversed(range(len(statements) - 1)):
        later_reads = set().union(*(names_in(source)[0] for source in statements[index + 1 :]))
        if not names_in(statements[index])[1] & later_reads:
            yield script.with_statements(statements[:index] + statements[index + 1 :])
    for index in range(len(statements) - 1):
        inlined = with_variable_inlined(statements, index)
        if inlined is not None:
            yield script.with_statements(inlined)
    for index, source in enumerate(statements):
        for smaller in smaller_statements(source):
            yield script.with_statements([*statements[:index], smaller, *statements[index + 1 :]])


def with_variable_inlined(statements: list[str], index: int) -> list[str] | None:
    """Gives None unless the statement sets a short value that is used just once."""
    node = statement(statements[index])
    if not isinstance(node, ast.Assign) or not isinstance(node.targets[0], ast.Name):
        return None
    name = node.targets[0].id
    if any(f"{name}.append(" in source for source in statements):
        return None
    later = [statement(source) for source in statements[index + 1 :]]
    uses = [
        (tree, inner)
        for tree in later
        for inner in ast.walk(tree)
        if isinstance(inner, ast.Name) and inner.id == name
    ]
    if len(uses) != 1 or len(ast.unparse(node.value)) > MAX_INLINED_LENGTH:
        return None
    tree, use = uses[0]
    is_next_or_plain = tree is later[0] or is_literal(node.value)
    if not isinstance(use.ctx, ast.Load) or not is_next_or_plain:
        return None
    replace_node(tree, use, node.value)
    return [*statements[:index], *map(ast.unparse, later)]


def smaller_statements(source: str) -> Iterator[str]:
    """Yields the statement with one keyword, item, decorator or inner statement left out."""
    tree = statement(source)
    for node in [*ast.walk(tree)]:
        lists = [getattr(node, name, []) for name in ("keywords", "decorator_list")]
        if isinstance(node, ast.List):
            lists.append(node.elts)
        if isinstance(node, ast.stmt):
            lists += [block for block in blocks_of(node) if len(block) > 1]
        for items in lists:
            whole = copy.copy(items)
            for position in range(len(whole)):
                items[:] = whole[:position] + whole[position + 1 :]
                yield ast.unparse(tree)
            items[:] = whole
