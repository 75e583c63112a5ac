"""Writes scripts for the changed functions that no test calls yet."""

from __future__ import annotations

from collections.abc import Iterator

from .calls import OPERATORS
from .edits import Editor
from .preparation import Preparation
from .project import CONSTRUCTORS, Signature, signature_of
from .script import Script
from .syntax import Function
from .values import Value

CALLS_PER_FUNCTION = 12
NO_PARAMETERS = Signature("", (), takes_any_keyword=False, is_property=False)


def first_calls(preparation: Preparation, editor: Editor, reached: set[int]) -> Iterator[Script]:
    """Takes the numbers of the probes that some script has reached."""
    probes = preparation.change.probes
    called = {(probes[number].path, probes[number].function) for number in reached}
    for (path, name), function in preparation.change.functions.items():
        is_private = function.name.startswith("_") and function.name not in (
            *OPERATORS,
            *CONSTRUCTORS,
        )
        if (path, name) in called or is_private or name.count(".") > 1:
            continue
        suite = preparation.module_suites[path]
        editor.values.known_names = suite.names
        for _ in range(CALLS_PER_FUNCTION):
            calls = calls_that_reach(name, function, editor)
            odd_edits = sum(call.is_odd for call in calls)
            yield Script(suite.path, (), tuple(call.source for call in calls), odd_edits)


def calls_that_reach(name: str, function: Function, editor: Editor) -> list[Value]:
    class_name = name.rpartition(".")[0]
    signature = signature_of(function, is_method=bool(class_name))
    if not class_name:
        return [editor.calls.call_of(function.name, signature)]
    borrowed = editor.values.draw(editor.pools.calls.get(class_name))
    constructors = editor.project.signatures_for_call(class_name)
    made = editor.calls.call_of(class_name, constructors[0] if constructors else NO_PARAMETERS)
    if borrowed is not None and editor.random.random() < 0.5:
        made = Value(borrowed, is_odd=False)
    calls = [Value(f"subject = {made.source}", made.is_odd)]
    if function.name not in CONSTRUCTORS:
        calls.append(editor.calls.call_on("subject", signature))
    return calls
