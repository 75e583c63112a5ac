"""What the production code offers to a test: its functions, classes and their parameters."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from dataclasses import dataclass, field

from .request import Request
from .syntax import FUNCTIONS, Function, last_name, parse_file

CONSTRUCTORS = ("__init__", "__new__")
MAX_READERS_OF_RARE_ATTRIBUTE = 8


@dataclass(frozen=True)
class Parameter:
    name: str
    # These two hold source, and are empty if there is none.
    annotation: str
    default: str
    is_keyword_only: bool


@dataclass(frozen=True)
class Signature:
    name: str
    # A method's own object is not among them.
    parameters: tuple[Parameter, ...]
    takes_any_keyword: bool
    is_property: bool


@dataclass
class Project:
    """Functions and classes go by their simple names, since that is all that a call shows."""

    signatures: dict[str, list[Signature]] = field(default_factory=dict)
    methods: dict[str, list[Signature]] = field(default_factory=dict)
    bases: dict[str, list[str]] = field(default_factory=dict)
    # The names of the functions that each function calls.
    callees: dict[str, set[str]] = field(default_factory=dict)
    # The names of the attributes that each function reads, and of those that it writes.
    read: dict[str, set[str]] = field(default_factory=dict)
    written: dict[str, set[str]] = field(default_factory=dict)
    classes_by_parameter: dict[str, list[str]] = field(default_factory=dict)

    def signatures_for_call(self, name: str) -> list[Signature]:
        """A call of a class may hand its arguments on to any of its bases."""
        found = [*self.signatures.get(name, ())]
        for class_name in self.with_bases(name):
            found += [each for each in self.methods[class_name] if each.name in CONSTRUCTORS]
        return found

    def with_bases(self, class_name: str) -> list[str]:
        names = [class_name] if class_name in self.methods else []
        for name in names:
            bases = self.bases[name]
            names.extend(base for base in bases if base in self.methods and base not in names)
        return names

    def callers_of(self, names: set[str]) -> set[str]:
        return {caller for caller, callees in self.callees.items() if callees & names}

    def showing_effects_of(self, names: set[str]) -> set[str]:
        """Gives the functions that read an attribute which a function of these names writes.

        An attribute that many functions read says nothing of which ones matter.
        """
        showing = set()
        for attribute in set().union(*(self.written.get(name, ()) for name in names)):
            readers = {name for name, read in self.read.items() if attribute in read}
            if len(readers) <= MAX_READERS_OF_RARE_ATTRIBUTE:
                showing |= readers
        return showing

    def classes_for_parameter(self, name: str) -> list[str]:
        """Gives the class that parameters of this name are most often annotated with, and its
        bases.
        """
        if name not in self.classes_by_parameter:
            self.classes_by_parameter[name] = self.find_classes_for_parameter(name)
        return self.classes_by_parameter[name]

    def find_classes_for_parameter(self, name: str) -> list[str]:
        words = Counter(
            word
            for signatures in self.signatures.values()
            for signature in signatures
            for parameter in signature.parameters
            if parameter.name == name
            for word in re.findall(r"\w+", parameter.annotation)
            if word in self.methods
        )
        if words:
            return self.with_bases(words.most_common(1)[0][0])
        # Without annotations, a parameter is often named for its class.
        return [each for each in self.methods if each.lower().endswith(name.replace("_", ""))]


def read_project(request: Request) -> Project:
    project = Project()
    for path in request.production_files:
        for node in parse_file(request.read(path)).body:
            if isinstance(node, FUNCTIONS):
                add_function(project, node, is_method=False)
            elif isinstance(node, ast.ClassDef):
                methods = project.methods.setdefault(node.name, [])
                project.bases.setdefault(node.name, []).extend(map(last_name, node.bases))
                functions = [member for member in node.body if isinstance(member, FUNCTIONS)]
                methods.extend(add_function(project, each, is_method=True) for each in functions)
    return project


def add_function(project: Project, function: Function, is_method: bool) -> Signature:
    signature = signature_of(function, is_method)
    project.signatures.setdefault(function.name, []).append(signature)
    nodes = [*ast.walk(function)]
    for node in nodes:
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        # Setting an item of an attribute changes that attribute too.
        holder = node.value if isinstance(node, ast.Subscript) else node
        if isinstance(holder, ast.Attribute):
            attributes = project.written if is_stored else project.read
            attributes.setdefault(function.name, set()).add(holder.attr)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    project.callees.setdefault(function.name, set()).update(map(last_name, calls))
    return signature


def signature_of(function: Function, is_method: bool) -> Signature:
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults: list[ast.expr | None] = [None] * (len(positional) - len(arguments.defaults))
    defaults += [*arguments.defaults, *arguments.kw_defaults]
    parameters = []
    for argument, default in zip([*positional, *arguments.kwonlyargs], defaults):
        annotation = ast.unparse(argument.annotation) if argument.annotation else ""
        default_source = ast.unparse(default) if default else ""
        is_keyword_only = argument in arguments.kwonlyargs
        parameters.append(Parameter(argument.arg, annotation, default_source, is_keyword_only))
    decorators = [last_name(decorator) for decorator in function.decorator_list]
    if is_method and "staticmethod" not in decorators:
        parameters = parameters[1:]
    is_property = any(name.endswith(("property", "setter")) for name in decorators)
    return Signature(function.name, tuple(parameters), arguments.kwarg is not None, is_property)


def module_name(request: Request, path: str) -> str:
    """Gives the name by which a file of production code is imported."""
    file = os.path.join(request.new.root, path)
    folder, name = os.path.split(os.path.splitext(file)[0])
    steps = [] if name == "__init__" else [name]
    tops = [request.new.root, request.new.directory, *request.new.import_path]
    while folder not in tops and is_in_package(folder, request.new.root):
        folder, name = os.path.split(folder)
        steps.insert(0, name)
    return ".".join(steps)


def is_in_package(folder: str, root: str) -> bool:
    while folder.startswith(root + "/"):
        if os.path.exists(os.path.join(folder, "__init__.py")):
            return True
        folder = os.path.dirname(folder)
    return False
