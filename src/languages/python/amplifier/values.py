"""Chooses a value for a parameter, and varies the values that a script has already."""

from __future__ import annotations

import ast
import re
from random import Random
from typing import NamedTuple

from .changes import Change
from .pools import Pool, Pools, can_be_used
from .project import Parameter
from .syntax import expression, is_literal

EDGE_VALUES = ["None", "True", "False", "0", "1", "-1", "''", "'a'", "[]", "{}", "()", "1.5", "b''"]
EDGE_NUMBERS = [0, 1, 2, 3, -1, 10, 255, 1000, 2**31, 2**63, 10**18]
# The annotation's first word that is listed here decides.
VALUES_BY_TYPE = {
    "bool": ["True", "False"],
    "int": ["0", "1", "2", "3", "10", "-1"],
    "float": ["0.0", "0.5", "2.0", "-1.5"],
    "str": ["''", "'a'", "'abc'", "'a b'"],
    "bytes": ["b''", "b'abc'"],
    "dict": ["{}"],
    "mapping": ["{}"],
}
SEQUENCE_TYPES = ("list", "sequence", "iterable", "collection", "tuple", "set", "iterator")
# How often a pool is drawn from before it is given up on.
MAX_DRAWS = 6


class Value(NamedTuple):
    source: str
    # Whether its type may be one that the code does not expect.
    is_odd: bool


class ValueChooser:
    def __init__(self, random: Random, pools: Pools, change: Change) -> None:
        self.random = random
        self.pools = pools
        self.numbers = sorted(each for each in change.literals if not isinstance(each, str))
        # The variables and imports of the script that is being edited.
        self.known_names: set[str] = set()
        # The short strings that the script has, or that the changed code read while it ran.
        self.own_strings: list[str] = []

    def draw(self, pool: Pool | None) -> str | None:
        sources = [*(pool or ())]
        for _ in range(MAX_DRAWS if sources else 0):
            source: str = self.random.choice(sources)
            if can_be_used(source, self.known_names):
                return source
        return None

    def for_parameter(self, callee: str, place: int | str, parameter: Parameter) -> Value:
        """Goes by what tests give in this place, then by the signature, and then by the name."""
        options = []
        for pool in (self.pools.by_place.get((callee, p)) for p in (place, parameter.name)):
            options.append(self.draw(pool))
        options.append(self.by_annotation(parameter.annotation))
        if self.own_strings and takes_a_name(parameter):
            options += map(repr, self.random.choices(self.own_strings, k=2))
        options.append(self.near_default(parameter.default))
        plausible = [source for source in options if source is not None]
        if plausible and self.random.random() < 0.8:
            return Value(self.random.choice(plausible), is_odd=False)
        namesake = self.draw(self.pools.by_name.get(parameter.name or "?"))
        if namesake is not None and self.random.random() < 0.8:
            is_known_place = bool(self.pools.by_place.get((callee, parameter.name)))
            return Value(namesake, is_odd=not is_known_place)
        return self.edge_value()

    def edge_value(self) -> Value:
        return Value(self.random.choice(EDGE_VALUES), is_odd=True)

    def by_annotation(self, annotation: str) -> str | None:
        words = re.findall(r"\w+", annotation)
        if ("None" in words or "Optional" in words) and self.random.random() < 0.2:
            return "None"
        for index, word in enumerate(words):
            if word.lower() in VALUES_BY_TYPE:
                return self.random.choice(VALUES_BY_TYPE[word.lower()])
            if word.lower() in SEQUENCE_TYPES:
                inner = " ".join(words[index + 1 :]) or "int"
                items = [self.by_annotation(inner) for _ in range(self.random.randrange(4))]
                listed = f"[{', '.join(item for item in items if item not in (None, 'None'))}]"
                is_other_kind = word.lower() in ("tuple", "set")
                return f"{word.lower()}({listed})" if is_other_kind else listed
            if word in self.pools.project.methods:
                return self.draw(self.pools.calls.get(word))
            if word == "Callable":
                return None
        return None

    def near_default(self, default: str) -> str | None:
        if not default or not is_literal(expression(default)):
            return None
        if default in ("True", "False"):
            return str(default == "False")
        if re.fullmatch(r"-?\d+", default):
            return str(self.random.choice([0, 1, 2, 3, int(default) + 1]))
        return self.random.choice(VALUES_BY_TYPE["str"]) if default[0] in "'\"" else default

    def near_number(self, number: float) -> float:
        if isinstance(number, bool):
            return not number
        near = [number + 1, number - 1, number * 2, -number, 0, 1, 2]
        hinted = [each + step for each in self.numbers for step in (-1, 0, 1)]
        candidates = self.random.choice([near, near, hinted or near, EDGE_NUMBERS])
        return type(number)(self.random.choice(candidates))

    def reshaped(self, node: ast.expr) -> Value:
        """Gives the same thing in another form that code often accepts too."""
        source = ast.unparse(node)
        if isinstance(node, ast.Call) and not node.args and not node.keywords:
            forms = [ast.unparse(node.func), f"lambda: {source}"]
        elif isinstance(node, (ast.Name, ast.Attribute)):
            forms = [f"{source}()", f"lambda: {source}", f"lambda: {source}()", f"[{source}]"]
        elif isinstance(node, (ast.List, ast.Tuple)):
            forms = [f"iter({source})", f"tuple({source})", f"list({source})"]
        else:
            forms = [f"lambda: {source}", f"[{source}]", f"str({source})", f"({source},)"]
        return Value(self.random.choice(forms), is_odd=True)


def takes_a_name(parameter: Parameter) -> bool:
    """Such a parameter mostly looks something up, which only a name that is in use can find."""
    may_be_text = not parameter.annotation or "str" in parameter.annotation
    return may_be_text and parameter.name.endswith(("name", "key"))
