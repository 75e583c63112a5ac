"""Varies a script by a few small edits."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

from .calls import CallWriter
from .changes import Change
from .corpus import Entry
from .pools import Pools
from .project import Parameter, Project, Signature, signature_of
from .script import Script
from .strings import StringEditor
from .suites import Suite
from .syntax import (
    expression,
    is_docstring,
    last_name,
    names_bound_by,
    names_in,
    parameters_of,
    replace_node,
    short_strings_in,
    statement,
)
from .values import Value, ValueChooser

Node = TypeVar("Node", bound=ast.AST)
MAX_STATEMENTS = 40
# The name of the list to which a callback adds what it is made to look at.
SEEN = "seen"


class NoPlace(Exception):
    """The script has nothing that the edit could be made on."""


class Editor:
    def __init__(
        self,
        random: Random,
        change: Change,
        pools: Pools,
        suites: dict[str, Suite],
        hints: set[str],
    ) -> None:
        self.random = random
        self.change = change
        self.pools = pools
        self.project: Project = pools.project
        self.suites = suites
        texts = {each for each in change.literals if isinstance(each, str)}
        self.strings = StringEditor(random, pools.strings, texts, change.names)
        self.observed_strings = sorted(hints)
        self.values = ValueChooser(random, pools, change)
        self.calls = CallWriter(random, self.project, change, self.values)
        self.changed_parameters = [
            parameter
            for (_path, name), function in change.functions.items()
            for parameter in signature_of(function, is_method="." in name).parameters
        ]
        self.weights: dict[Callable[[], None], int] = {
            self.add_keyword: 16,
            self.edit_string: 16,
            self.borrow_argument: 12,
            self.call_method: 12,
            self.edit_container: 9,
            self.edit_number: 7,
            self.put_edge_value: 5,
            self.reshape: 5,
            self.drop_argument: 4,
            self.look_in_callback: 3,
            self.swap_callee: 2,
            self.move_statement: 3,
            self.rename: 1,
        }
        # These describe the script that is being edited.
        self.statements: list[str] = []
        self.classes: dict[str, list[str]] = {}
        self.trees: dict[int, ast.stmt] = {}
        self.odd_edits = 0

    def vary(self, entry: Entry) -> Script:
        self.start_from(entry)
        self.make_edits(self.random.choice([1, 1, 1, 2, 2, 3]))
        return self.edited(entry.script)

    def with_call(
        self, entry: Entry, receiver: str, method: Signature, is_parameter: bool
    ) -> Script:
        """Adds a call of the method, in a callback if the receiver is a parameter of one."""

        def add_call() -> None:
            call = self.calls.call_on(receiver, method)
            if is_parameter:
                function = self.pick(ast.FunctionDef, lambda each: takes(each, receiver))
                self.add_look(function, ast.unparse(self.parsed(call)))
            else:
                self.insert_after_definitions(call)

        self.start_from(entry)
        self.try_edit(add_call)
        self.make_edits(self.random.choice([0, 0, 1]))
        return self.edited(entry.script)

    def start_from(self, entry: Entry) -> None:
        script = entry.script
        self.statements = [*script.statements]
        self.classes = entry.classes
        self.odd_edits = script.odd_edits
        own_names = set(script.fixtures).union(*(names_in(each)[1] for each in self.statements))
        self.values.known_names = own_names | self.suites[script.suite].names
        self.values.own_strings = [*entry.hints, *short_strings_in(script.statements)]

    def edited(self, original: Script) -> Script:
        return original._replace(statements=tuple(self.statements), odd_edits=self.odd_edits)

    def make_edits(self, count: int) -> None:
        for edit in self.random.choices([*self.weights], [*self.weights.values()], k=10):
            if count == 0:
                return
            count -= self.try_edit(edit)

    def try_edit(self, edit: Callable[[], None]) -> bool:
        self.trees = {}
        before = [*self.statements]
        try:
            edit()
            for index, tree in self.trees.items():
                self.statements[index] = ast.unparse(tree)
            for source in self.statements:
                names_in(source)
        # Some edits make nonsense, such as a call in the place of a pattern.
        except (NoPlace, SyntaxError, ValueError, OverflowError):
            self.statements = before
            return False
        return True

    def pick(self, kind: type[Node], fits: Callable[[Any], object] = bool) -> Node:
        """Chooses a node, whose statement is written back once the edit is done."""
        for index in self.random.sample(range(len(self.statements)), len(self.statements)):
            tree = statement(self.statements[index])
            nodes = [node for node in ast.walk(tree) if isinstance(node, kind) and fits(node)]
            if nodes:
                self.trees[index] = tree
                return self.random.choice(nodes)
        raise NoPlace

    def parsed(self, value: Value) -> ast.expr:
        self.odd_edits += value.is_odd
        return expression(value.source)

    def replace(self, old: ast.AST, value: Value) -> None:
        for tree in self.trees.values():
            replace_node(tree, old, self.parsed(value))

    def is_of_project(self, call: ast.Call) -> bool:
        return bool(self.project.signatures_for_call(last_name(call)))

    def pick_argument(self) -> tuple[str, int | str, ast.expr]:
        """Gives the callee, the place and the value. An assignment counts as a keyword."""
        if self.random.random() < 0.25:
            node = self.pick(ast.Assign, lambda each: not isinstance(each.value, ast.Call))
            return "", ast.unparse(node.targets[0]), node.value
        call = self.pick(ast.Call, lambda each: each.args or each.keywords)
        places: list[tuple[int | str, ast.expr]] = [*enumerate(call.args)]
        places += [(keyword.arg or "", keyword.value) for keyword in call.keywords]
        place, value = self.random.choice(places)
        if isinstance(value, ast.Starred) or place == "":
            raise NoPlace
        return last_name(call), place, value

    def choose_keyword(self, callee: str, taken: set[str], first_free: int) -> Parameter:
        signatures = self.project.signatures_for_call(callee)
        parameters = [each for known in signatures for each in known.parameters[first_free:]]
        if not signatures or any(signature.takes_any_keyword for signature in signatures):
            parameters += [each for each in self.changed_parameters if each.default]
            names = self.pools.keywords_by_callee.get(callee, ())
            parameters += [Parameter(name, "", "", is_keyword_only=True) for name in names]
        parameters = [each for each in parameters if each.name not in taken]
        if not parameters:
            raise NoPlace
        weights = [6 if each.name in self.change.names else 1 for each in parameters]
        return self.random.choices(parameters, weights)[0]

    def add_keyword(self) -> None:
        call = self.pick(ast.Call, self.is_of_project)
        callee = last_name(call)
        taken = {keyword.arg or "" for keyword in call.keywords}
        parameter = self.choose_keyword(callee, taken, len(call.args))
        value = self.values.for_parameter(callee, parameter.name, parameter)
        call.keywords.append(ast.keyword(parameter.name, self.parsed(value)))

    def edit_string(self) -> None:
        node = self.pick(ast.Constant, lambda each: isinstance(each.value, (str, bytes)))
        if isinstance(node.value, bytes):
            node.value = self.strings.edit(node.value.decode("latin-1")).encode("latin-1")
        elif self.observed_strings and self.random.random() < 0.05:
            node.value = self.random.choice(self.observed_strings)
        else:
            node.value = self.strings.edit(str(node.value))

    def borrow_argument(self) -> None:
        callee, place, old = self.pick_argument()
        name = self.pools.parameter_at(callee, place)
        signatures = self.project.signatures_for_call(callee)
        known = (each for signature in signatures for each in signature.parameters)
        unknown = Parameter(name, "", "", is_keyword_only=False)
        parameter = next((each for each in known if each.name == name), unknown)
        self.replace(old, self.values.for_parameter(callee, place, parameter))

    def call_method(self) -> None:
        receivers = [(name, classes) for name, classes in self.classes.items() if classes]
        if self.random.random() < 0.25:
            # An object without a name has a class with the method that is called on it.
            call = self.pick(ast.Call, lambda each: isinstance(each.func, ast.Attribute))
            self.trees.clear()
            methods = self.project.methods
            owners = [c for c in methods if any(m.name == last_name(call) for m in methods[c])]
            receivers = [(ast.unparse(call.func).rpartition(".")[0], owners)]
        self.random.shuffle(receivers)
        for receiver, classes in receivers:
            written = self.calls.method_call(receiver, classes)
            if written is not None and len(self.statements) < MAX_STATEMENTS:
                self.insert_after_definitions(written)
                return
        raise NoPlace

    def insert_after_definitions(self, value: Value) -> None:
        source = ast.unparse(statement(value.source))
        needed = names_in(source)[0]
        defining = [i for i, each in enumerate(self.statements) if names_in(each)[1] & needed]
        earliest = max(defining, default=-1) + 1
        end = len(self.statements)
        self.statements.insert(
            self.random.choice([end, self.random.randint(earliest, end)]), source
        )
        self.odd_edits += value.is_odd

    def look_in_callback(self) -> None:
        function = self.pick(ast.FunctionDef, lambda each: len(parameters_of(each)) > 0)
        names = [parameter.arg for parameter in parameters_of(function)]
        self.values.known_names.update(names)
        name = self.random.choice(names)
        classes = self.project.classes_for_parameter(name)
        call = self.calls.method_call(name, classes) if self.random.random() < 0.7 else None
        self.add_look(function, ast.unparse(self.parsed(call)) if call else name)

    def add_look(self, function: ast.FunctionDef, looked_at: str) -> None:
        """Makes the function, which has just been picked, keep the value of an expression."""
        function.body.insert(
            is_docstring(function.body[0]), statement(f"{SEEN}.append({looked_at})")
        )
        ((index, tree),) = self.trees.items()
        self.trees.clear()
        self.statements[index] = ast.unparse(tree)
        if f"{SEEN} = []" not in self.statements:
            self.statements = [f"{SEEN} = []", *self.statements, SEEN]

    def edit_container(self) -> None:
        kinds = (ast.List, ast.Tuple, ast.Set, ast.Dict)
        node = self.pick(ast.expr, lambda each: isinstance(each, kinds) and not is_target(each))
        if isinstance(node, ast.Dict):
            self.edit_dictionary(node)
            return
        items: list[ast.expr] = vars(node)["elts"]
        position = self.random.randint(0, len(items))
        choice = self.random.random()
        if not items or choice < 0.15:
            value = self.values.edge_value() if choice < 0.1 else Value("'a'", is_odd=True)
            items.insert(position, self.parsed(value))
        elif choice < 0.45:
            items.insert(position, copy.deepcopy(self.random.choice(items)))
        elif choice < 0.75:
            del items[position - 1]
        elif choice < 0.9:
            del items[self.random.choice([0, 1, position]) :]
        else:
            self.random.shuffle(items)

    def edit_dictionary(self, node: ast.Dict) -> None:
        if node.keys and self.random.random() < 0.4:
            position = self.random.randrange(len(node.keys))
            del node.keys[position], node.values[position]
            return
        # A dictionary in a test is often a set of keywords.
        taken = {str(key.value) for key in node.keys if isinstance(key, ast.Constant)}
        parameter = self.choose_keyword("", taken, 0)
        node.keys.append(ast.Constant(parameter.name))
        node.values.append(self.parsed(self.values.for_parameter("", parameter.name, parameter)))

    def edit_number(self) -> None:
        node = self.pick(ast.Constant, lambda each: isinstance(each.value, (int, float)))
        number = self.values.near_number(vars(node)["value"])
        self.replace(node, Value(repr(number), is_odd=False))

    def put_edge_value(self) -> None:
        self.replace(self.pick_argument()[2], self.values.edge_value())

    def reshape(self) -> None:
        old = self.pick_argument()[2]
        self.replace(old, self.values.reshaped(old))

    def drop_argument(self) -> None:
        call = self.pick(ast.Call, lambda each: each.keywords or len(each.args) > 1)
        if call.keywords:
            del call.keywords[self.random.randrange(len(call.keywords))]
        else:
            call.args.pop()

    def swap_callee(self) -> None:
        """Puts another call of the tests in the place of one, which is of a like kind at best."""
        call = self.pick(ast.Call, self.is_of_project)
        names = sorted(name for name in self.pools.calls if self.project.signatures_for_call(name))
        changed = [name for name in names if name in self.change.names]
        name = self.random.choice(changed or names or [""])
        source = self.values.draw(self.pools.calls.get(name))
        if source is None:
            raise NoPlace
        self.replace(call, Value(source, is_odd=name != last_name(call)))

    def move_statement(self) -> None:
        """Repeats, drops or moves a statement that defines nothing."""
        movable = [i for i, source in enumerate(self.statements) if not names_in(source)[1]]
        if not movable or not 1 < len(self.statements) < MAX_STATEMENTS:
            raise NoPlace
        index = self.random.choice(movable)
        source = self.statements[index]
        choice = self.random.choice(["repeat", "drop", "move"])
        if choice != "repeat":
            del self.statements[index]
        if choice != "drop":
            self.insert_after_definitions(Value(source, is_odd=False))

    def rename(self) -> None:
        """Gives a member of a class a name that the changed code uses for something of its own."""
        owner = self.pick(ast.ClassDef)
        self.trees.clear()
        members = sorted(set().union(*map(names_bound_by, owner.body)))
        names = sorted(name for name in self.change.names if not name.startswith("_"))
        if not members or not names:
            raise NoPlace
        pattern = re.compile(rf"\b{self.random.choice(members)}\b")
        name = self.random.choice(names)
        self.statements = [pattern.sub(name, source) for source in self.statements]
        self.odd_edits += 1


def takes(function: ast.FunctionDef, name: str) -> bool:
    return any(parameter.arg == name for parameter in parameters_of(function))


def is_target(node: ast.expr) -> bool:
    return isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))
