"""Turns the project's tests and doctests into scripts that stand on their own."""

from __future__ import annotations

import ast
import copy
import doctest
import functools
from collections.abc import Iterator

from .assertions import AssertionStripper
from .helpers import BaseClassFinder, ForeignClass, return_what_it_checks
from .rows import rows_of, tables_in, thinned, unrolled
from .script import Script
from .suites import Suite, fixture_decorator_of, is_test
from .syntax import (
    DEFINITIONS,
    assignment,
    is_docstring,
    is_literal,
    last_name,
    names_bound_by,
    names_in,
    names_read_by,
    parameters_of,
    parse_file,
    statement,
)

SET_UP_METHODS = ("setUpClass", "setup_class", "setUp", "setup_method", "setup")
MAX_INHERITANCE_DEPTH = 5
OWN_OBJECTS = ("self", "cls")
# The runner of scripts has its own stand-in for this fixture.
OUTPUT_FIXTURE = "capsys"


class SelfRemover(ast.NodeTransformer):
    """Turns the attributes of a test's own object into plain variables."""

    def __init__(self, members: dict[str, ast.stmt]) -> None:
        methods = [member for member in members.values() if isinstance(member, ast.FunctionDef)]
        nodes = [node for method in methods for part in method.body for node in ast.walk(part)]
        self.plain_names = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.members = members

    def variable_for(self, attribute: str) -> str:
        """A method `parse` often calls a function `parse`, which it must not hide."""
        is_taken = attribute in self.members and attribute in self.plain_names
        return f"own_{attribute}" if is_taken else attribute

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in OWN_OBJECTS:
            return ast.Name(self.variable_for(node.attr), node.ctx)
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        has_own_object = any(parameter.arg in OWN_OBJECTS for parameter in parameters_of(node))
        return node if has_own_object else self.generic_visit(node)


class SeedReader:
    """Reads one file of tests."""

    def __init__(self, suite: Suite, module: ast.Module, bases: BaseClassFinder) -> None:
        self.suite = suite
        self.bases = bases
        # The classes of other files whose members the scripts use, by their paths.
        self.foreign_classes: dict[str, ForeignClass] = {}
        self.module = module
        self.tables = tables_in(module.body)
        self.getters: set[str] = set()

    def scripts(self) -> Iterator[Script]:
        for node in self.module.body:
            if isinstance(node, ast.ClassDef):
                remover = SelfRemover(self.members_of(node, self.module))
                for member in remover.members.values():
                    if isinstance(member, ast.FunctionDef) and is_test(member):
                        yield from self.scripts_of(member, remover, node.decorator_list)
            elif isinstance(node, ast.FunctionDef) and is_test(node):
                yield from self.scripts_of(node, SelfRemover({}), [])

    def members_of(
        self, owner: ast.ClassDef, module: ast.Module, depth: int = 0
    ) -> dict[str, ast.stmt]:
        members: dict[str, ast.stmt] = {}
        earlier = [node for node in module.body if node.lineno < owner.lineno]
        classes = {node.name: node for node in earlier if isinstance(node, ast.ClassDef)}
        for base in reversed(owner.bases) if depth < MAX_INHERITANCE_DEPTH else ():
            if isinstance(base, ast.Name) and base.id in classes:
                members.update(self.members_of(classes[base.id], module, depth + 1))
            elif (foreign := self.bases.find(base, module)) is not None:
                self.foreign_classes[foreign.path] = foreign
                inherited = self.members_of(foreign.node, foreign.module, depth + 1)
                members.update(
                    {name: node for name, node in inherited.items() if not is_test(node)}
                )
        for node in owner.body:
            members.update(dict.fromkeys(names_bound_by(node), node))
        return members

    def scripts_of(
        self, test: ast.FunctionDef, remover: SelfRemover, class_marks: list[ast.expr]
    ) -> Iterator[Script]:
        members = remover.members
        rows = rows_of([*test.decorator_list, *class_marks], self.tables)
        if not rows:
            return
        given = set(OWN_OBJECTS).union(*map(names_bound_by, rows[0]))
        fixtures: list[str] = []
        prologue = []
        for name, member in members.items():
            if isinstance(member, ast.FunctionDef) and is_set_up(member):
                prologue += self.inlined(name, member, members, given, fixtures) or []
        prologue += self.arguments_of(test, members, given, fixtures)

        scripts = []
        row_sources = [[ast.unparse(node) for node in row] for row in rows]
        for body in unrolled(test, self.tables):
            stripper = AssertionStripper(members)
            stripped = stripper.strip([*copy.deepcopy(prologue), *body])
            self.getters.update(stripper.getters)
            if members:
                stripped = [remover.visit(node) for node in stripped]
                stripped = [*needed_members(stripped, remover), *stripped]
            sources = [ast.unparse(ast.fix_missing_locations(node)) for node in stripped]
            scripts += [[*row, *sources] for row in row_sources]
        taken = tuple(sorted(set(fixtures) - {OUTPUT_FIXTURE}))
        self.suite.fixture_sets.add(taken)
        for sources in thinned(scripts):
            yield Script(self.suite.path, taken, without_expected_values(sources))

    def arguments_of(
        self,
        function: ast.FunctionDef,
        members: dict[str, ast.stmt],
        given: set[str],
        fixtures: list[str],
    ) -> list[ast.stmt]:
        """Writes out the simple fixtures of this file, so that they can be varied too.

        The other fixtures are added to `fixtures`, and the names of both kinds to `given`.
        """
        statements = []
        for name in [parameter.arg for parameter in parameters_of(function)]:
            if name in given:
                continue
            given.add(name)
            candidates = [members.get(name), *self.module.body]
            fixture = next((node for node in candidates if is_fixture_named(node, name)), None)
            inlined = None
            if isinstance(fixture, ast.FunctionDef):
                inlined = self.inlined(name, fixture, members, given, fixtures)
            if inlined is None:
                fixtures.append(name)
            statements += inlined or []
        return statements

    def inlined(
        self,
        name: str,
        fixture: ast.FunctionDef,
        members: dict[str, ast.stmt],
        given: set[str],
        fixtures: list[str],
    ) -> list[ast.stmt] | None:
        """Gives None for a fixture that has parameters or a tear-down, which needs pytest."""
        has_yield = any(isinstance(node, ast.Yield) for node in ast.walk(fixture))
        if has_yield or "request" in [parameter.arg for parameter in parameters_of(fixture)]:
            return None
        given.add("method")
        body = [node for node in fixture.body if "super()" not in ast.unparse(node)[:8]]
        if body and isinstance(body[-1], ast.Return) and body[-1].value is not None:
            body[-1] = assignment(name, body[-1].value)
        return [*self.arguments_of(fixture, members, given, fixtures), *body]


def is_set_up(method: ast.FunctionDef) -> bool:
    decorator = fixture_decorator_of(method)
    return method.name in SET_UP_METHODS or bool(decorator and "autouse" in ast.unparse(decorator))


def is_fixture_named(node: ast.stmt | None, name: str) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.name != name:
        return False
    return fixture_decorator_of(node) is not None


def needed_members(statements: list[ast.stmt], remover: SelfRemover) -> list[ast.stmt]:
    """Gives the constants and the helpers of the test's class that it uses, as plain variables."""
    members = {remover.variable_for(name): member for name, member in remover.members.items()}
    needed: dict[str, ast.stmt] = {}
    pending = [*statements]
    while pending:
        for name in names_read_by(pending.pop()) & (members.keys() - needed.keys()):
            member = copy.deepcopy(members[name])
            if isinstance(member, ast.FunctionDef):
                decorators = [last_name(each) for each in member.decorator_list]
                if fixture_decorator_of(member) or "contextmanager" in decorators:
                    continue
                member.name = name
                member.decorator_list = []
                member.args.args = [arg for arg in member.args.args if arg.arg not in OWN_OBJECTS]
                return_what_it_checks(member, remover.members)
            elif name not in remover.members and isinstance(member, (ast.Assign, ast.AnnAssign)):
                member = assignment(name, member.value or ast.Constant(None))
            needed[name] = remover.visit(member)
            pending.append(needed[name])
    return [needed[name] for name in members if name in needed]


def without_expected_values(sources: list[str]) -> tuple[str, ...]:
    """Drops the literals that only assertions used, since varying those would be wasted."""
    working = [source for source in sources if not source.isidentifier()]
    read = set().union(*(names_in(source)[0] for source in working))
    unused = {source for source in working if not names_in(source)[1] & read and is_plain(source)}
    dropped_names = set().union(*(names_in(source)[1] for source in unused))
    return tuple(source for source in sources if source not in unused | dropped_names)


@functools.lru_cache(maxsize=50_000)
def is_plain(source: str) -> bool:
    node = statement(source)
    is_variable = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    return is_variable and isinstance(node, ast.Assign) and is_literal(node.value)


def doctest_scripts(suite: Suite, module: ast.Module) -> Iterator[Script]:
    suite.fixture_sets.add(())
    for node in ast.walk(module):
        if not isinstance(node, (ast.Module, *DEFINITIONS)) or not node.body:
            continue
        docstring = ast.get_docstring(node) if is_docstring(node.body[0]) else None
        try:
            examples = doctest.DocTestParser().get_examples(docstring or "")
        except ValueError:
            continue
        statements = [each for example in examples for each in parse_file(example.source).body]
        if statements:
            stripped = AssertionStripper().strip(statements)
            sources = [ast.unparse(ast.fix_missing_locations(each)) for each in stripped]
            yield Script(suite.path, (), tuple(sources))
