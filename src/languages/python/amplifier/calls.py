"""Writes calls that no test makes yet."""

from __future__ import annotations

from random import Random

from .changes import Change
from .project import CONSTRUCTORS, Parameter, Project, Signature
from .values import Value, ValueChooser

# How a special method is called. `{0}` is the object, and the rest are the arguments.
OPERATORS = {
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__contains__": "{1} in {0}",
    "__eq__": "{0} == {1}",
    "__lt__": "{0} < {1}",
    "__add__": "{0} + {1}",
    "__sub__": "{0} - {1}",
    "__call__": "{0}({1})",
    "__iter__": "list({0})",
    "__len__": "len({0})",
    "__bool__": "bool({0})",
    "__str__": "str({0})",
    "__repr__": "repr({0})",
    "__copy__": "{0}.__copy__()",
}
CHANGED_METHOD_WEIGHT = 8
NEAR_METHOD_WEIGHT = 3


def is_for_users(method: Signature) -> bool:
    return not method.name.startswith("_") or method.name in OPERATORS


class CallWriter:
    def __init__(
        self, random: Random, project: Project, change: Change, values: ValueChooser
    ) -> None:
        self.random = random
        self.project = project
        self.values = values
        self.changed_names = {name.rpartition(".")[2] for _path, name in change.functions}
        self.near_names = change.names | project.callers_of(self.changed_names)
        # A class's constructor writes nearly all that the class has.
        self.showing_names = project.showing_effects_of(change.names - set(CONSTRUCTORS))

    def method_call(self, receiver: str, class_names: list[str]) -> Value | None:
        """Gives None if the classes have no method that a user may call."""
        methods = [
            method
            for class_name in class_names
            for method in self.project.methods.get(class_name, ())
            if is_for_users(method)
        ]
        if not methods:
            return None
        method = self.random.choices(methods, [*map(self.weight_of, methods)])[0]
        return self.call_on(receiver, method)

    def may_show_the_change(self, method: Signature) -> bool:
        return method.name in self.changed_names or method.name in self.showing_names

    def weight_of(self, method: Signature) -> int:
        if self.may_show_the_change(method):
            return CHANGED_METHOD_WEIGHT
        return NEAR_METHOD_WEIGHT if method.name in self.near_names else 1

    def call_on(self, receiver: str, method: Signature) -> Value:
        if method.is_property and not method.parameters:
            return Value(f"{receiver}.{method.name}", is_odd=False)
        if method.is_property:
            value = self.values.for_parameter(method.name, 0, method.parameters[0])
            return Value(f"{receiver}.{method.name} = {value.source}", value.is_odd)
        if method.name not in OPERATORS:
            return self.call_of(f"{receiver}.{method.name}", method)
        keys = [Parameter("key", "int", "", False)] if "item" in method.name else []
        parameters = [*keys, *method.parameters[len(keys) :], *[Parameter("", "", "", False)] * 2]
        form = OPERATORS[method.name]
        count = sum(f"{{{index}}}" in form for index in (1, 2))
        operands = [self.values.for_parameter(method.name, 0, each) for each in parameters[:count]]
        sources = [f"({operand.source})" for operand in operands]
        return Value(form.format(receiver, *sources), any(each.is_odd for each in operands))

    def call_of(self, callee: str, signature: Signature) -> Value:
        """Gives each required parameter a value, and now and then an optional one."""
        name = callee.rpartition(".")[2]
        arguments = []
        is_odd = False
        for position, parameter in enumerate(signature.parameters):
            if parameter.default and self.random.random() > 1 / (len(signature.parameters) + 1):
                continue
            value = self.values.for_parameter(name, position, parameter)
            needs_keyword = parameter.default or parameter.is_keyword_only
            arguments.append(f"{parameter.name}={value.source}" if needs_keyword else value.source)
            is_odd |= value.is_odd
        return Value(f"{callee}({', '.join(arguments)})", is_odd)
