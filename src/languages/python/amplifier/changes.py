"""Finds the statements that a change edits, and the words and values that it involves."""

from __future__ import annotations

import ast
import copy
import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field

from .request import Request
from .syntax import (
    DEFINITIONS,
    FUNCTIONS,
    Function,
    blocks_of,
    is_docstring,
    names_bound_by,
    parameters_of,
    parse_file,
    words_in,
)

# A longer string is a message, and no value that the code compares with.
MAX_HINT_LENGTH = 30


@dataclass(frozen=True)
class Probe:
    """A statement of a changed function, in the new version."""

    path: str
    # The function's name, after those of the classes around it.
    function: str
    line: int
    column: int
    is_changed: bool
    # Each is a variable, or an attribute of one, that the statement reads.
    variables: tuple[tuple[str, ...], ...]


@dataclass
class Change:
    # The number of a probe is its index.
    probes: list[Probe] = field(default_factory=list)
    # The changed functions, by their paths and names.
    functions: dict[tuple[str, str], Function] = field(default_factory=dict)
    # The variables, attributes and parameters that the changed statements name.
    names: set[str] = field(default_factory=set)
    literals: set[str | int | float] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    # Something changed that acts without a changed statement being run, such as a base class.
    has_unprobed_part: bool = False

    def changed_probes(self) -> set[int]:
        return {number for number, probe in enumerate(self.probes) if probe.is_changed}


def find_change(request: Request) -> Change:
    change = Change()
    for path, old_source in request.old_sources.items():
        add_file(change, path, parse_file(old_source), parse_file(request.read(path)))
    for text in [*change.names, *change.literals]:
        change.words.update(words_in(str(text)))
    return change


def add_file(change: Change, path: str, old: ast.Module, new: ast.Module) -> None:
    old_functions = dict(functions_in(old.body))
    new_functions = dict(functions_in(new.body))
    old_declarations = {fingerprint(node): node for node in declarations_in(old.body)}
    new_declarations = {fingerprint(node): node for node in declarations_in(new.body)}
    changed_names: set[str] = set()
    for key in old_declarations.keys() ^ new_declarations.keys():
        declaration = new_declarations.get(key) or old_declarations[key]
        if not isinstance(declaration, (ast.Import, ast.ImportFrom)):
            changed_names.update(names_bound_by(declaration))
            add_vocabulary(change, header_of(declaration))
            change.has_unprobed_part |= bool(old.body)
    for name in old_functions.keys() - new_functions.keys():
        change.names.update(name.split("."))
        change.has_unprobed_part = True
    change.names.update(changed_names)

    for name, function in new_functions.items():
        statements = [*statements_in(function.body)]
        changed = changed_statements(change, old_functions.get(name), function)
        changed += [node for node in statements if changed_names & mentions_of(header_of(node))]
        if not changed:
            continue
        change.functions[path, name] = function
        change.names.update(name.rstrip("'").split("."))
        change.literals.update(literals_in(function))
        for node in changed:
            add_vocabulary(change, header_of(node))
        for node in statements:
            is_changed = any(node is other for other in changed)
            variables = variables_read_by(node) if is_changed or guards(node, changed) else ()
            place = (node.lineno, node.col_offset)
            change.probes.append(Probe(path, name.rstrip("'"), *place, is_changed, variables))


def functions_in(block: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, Function]]:
    """A function whose name is taken already, such as a setter, gets a prime after its name."""
    taken = set()
    for node in block:
        if isinstance(node, FUNCTIONS):
            name = prefix + node.name
            while name in taken:
                name += "'"
            taken.add(name)
            yield name, node
        else:
            inner_prefix = f"{prefix}{node.name}." if isinstance(node, ast.ClassDef) else prefix
            for inner in blocks_of(node):
                yield from functions_in(inner, inner_prefix)


def declarations_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yields the statements that lie outside all functions."""
    for node in block:
        if not isinstance(node, FUNCTIONS) and not is_docstring(node):
            yield node
            for inner in blocks_of(node):
                yield from declarations_in(inner)


def statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in block:
        if not is_docstring(node) and not isinstance(node, (ast.Global, ast.Nonlocal)):
            yield node
            for inner in blocks_of(node):
                yield from statements_in(inner)


def changed_statements(change: Change, old: Function | None, new: Function) -> list[ast.stmt]:
    """A statement also counts if it follows deleted ones, or comes first under a new signature."""
    statements = [*statements_in(new.body)]
    if old is None or not statements:
        return statements
    changed = []
    if fingerprint(old) != fingerprint(new):
        changed.append(statements[0])
        change.names.update(parameter.arg for parameter in parameters_of(new))
    old_statements = [*statements_in(old.body)]
    matcher = difflib.SequenceMatcher(
        a=[placed_fingerprint(node, old) for node in old_statements],
        b=[placed_fingerprint(node, new) for node in statements],
        autojunk=False,
    )
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for node in old_statements[old_start:old_end]:
            add_vocabulary(change, header_of(node))
        # Deleted code may have ended a block, so the statement before it counts as well.
        changed += statements[start:end] or statements[max(start - 1, 0) : start + 1]
    return changed


def placed_fingerprint(node: ast.stmt, function: Function) -> tuple[int, str]:
    return node.col_offset - function.col_offset, fingerprint(node)


def fingerprint(node: ast.stmt) -> str:
    """Describes a statement without its blocks and its annotations."""
    header = copy.deepcopy(header_of(node))
    if isinstance(header, ast.AnnAssign) and header.value is not None:
        return ast.dump(ast.Assign(targets=[header.target], value=header.value))
    for inner in ast.walk(header):
        for name in ("annotation", "returns"):
            if hasattr(inner, name):
                setattr(inner, name, None)
    return ast.dump(header)


def header_of(node: ast.stmt) -> ast.stmt:
    header = copy.copy(node)
    for name in ("body", "orelse", "finalbody", "cases"):
        if hasattr(header, name):
            setattr(header, name, [])
    if isinstance(header, ast.Try):
        header.handlers = [ast.ExceptHandler(each.type, None, []) for each in header.handlers]
    return header


def guards(node: ast.stmt, changed: list[ast.stmt]) -> bool:
    inner = [child for block in blocks_of(node) for child in block]
    return any(child is other for child in inner for other in changed)


def mentions_of(node: ast.AST) -> set[str]:
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return names | {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}


def literals_in(node: ast.AST) -> Iterator[str | int | float]:
    for inner in ast.walk(node):
        if isinstance(inner, ast.Constant) and isinstance(inner.value, (str, int, float)):
            is_short = len(str(inner.value)) <= MAX_HINT_LENGTH
            if is_short and not isinstance(inner.value, bool):
                yield inner.value


def add_vocabulary(change: Change, node: ast.stmt) -> None:
    change.names.update(mentions_of(node) - {"self", "cls"})
    change.literals.update(literals_in(node))


def variables_read_by(node: ast.stmt) -> tuple[tuple[str, ...], ...]:
    if isinstance(node, DEFINITIONS):
        return ()
    variables: dict[tuple[str, ...], None] = {}
    for inner in ast.walk(header_of(node)):
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Load):
            variables[(inner.id,)] = None
        elif isinstance(inner, ast.Attribute) and isinstance(inner.value, ast.Name):
            variables[inner.value.id, inner.attr] = None
    return tuple(variables)
