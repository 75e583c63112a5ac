"""Compares two runs of one script, and says of each difference what kind it is."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from .script import VALUE, Outcome, Run, Script
from .syntax import last_name, statement

MAX_DIFFERENCES = 4
MAX_PATTERN_LENGTH = 16


class Difference(NamedTuple):
    # The script up to the difference. Its last statement shows the difference as its own outcome.
    script: Script
    old: Outcome
    new: Outcome
    # forewarn's own source describes the kinds.
    kind: str
    # Whether it shows only to an inspection, and not in anything that the script asks for.
    is_by_inspection: bool
    # Differences of one family are seen in the same way, and mostly have one cause.
    family: str
    # Within a family, this tells apart what the values gained and lost.
    pattern: str


def differences_between(script: Script, old: Run, new: Run) -> Iterator[Difference]:
    """What follows a statement that fails on one side only is of no meaning."""
    count = 0
    for place, old_outcome in old.outcomes.items():
        new_outcome = new.outcomes.get(place)
        if new_outcome is None or new_outcome.is_same_as(old_outcome):
            continue
        index, looked_at = place
        kind = kind_of(old_outcome, new_outcome)
        if kind is not None and (count < MAX_DIFFERENCES or kind == "crash"):
            count += 1
            shown = script_that_shows(script, index, looked_at, old_outcome, new_outcome)
            family = family_of(kind, shown, looked_at, old_outcome, new_outcome)
            pattern = pattern_of(old_outcome, new_outcome)
            yield Difference(
                shown, old_outcome, new_outcome, kind, looked_at != VALUE, family, pattern
            )
        if looked_at == VALUE and (old_outcome.is_failure() or new_outcome.is_failure()):
            return


def kind_of(old: Outcome, new: Outcome) -> str | None:
    """Gives None if the old code was broken, or lacked what the script uses."""
    if old.kind == "hang" or old.blame in ("internal", "script"):
        return None
    if old.blame == "project":
        if new.kind == "hang" or new.blame == "internal":
            return "error_became_internal"
        if not new.blame:
            return "now_accepts"
        return "other_message" if old.text == new.text else "other_error"
    if new.kind == "hang":
        return "hang"
    kinds = {"internal": "crash", "project": "now_rejects", "script": "api_gone", "": "value"}
    return kinds[new.blame]


def script_that_shows(
    script: Script, index: int, looked_at: str, old: Outcome, new: Outcome
) -> Script:
    earlier = [*script.statements[:index]]
    shown = looked_at
    if VALUE in looked_at:
        source = script.statements[index]
        node = statement(source)
        if not isinstance(node, (ast.Expr, ast.Assign)) or is_change_in_place(node):
            return script.with_statements([*earlier, source])
        shown = looked_at.replace(VALUE, f"({ast.unparse(node.value)})")
    if old.kind == "object" and new.kind == "object" and old.text == new.text:
        # These are two errors of one type, which were handed back and not raised.
        shown = f"str({shown})"
    elif old.kind == "object" or new.kind == "object":
        shown = f"type({shown}).__name__"
    return script.with_statements([*earlier, ast.unparse(statement(shown))])


def is_change_in_place(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(
        node.targets[0], (ast.Subscript, ast.Attribute)
    )


def family_of(kind: str, script: Script, looked_at: str, old: Outcome, new: Outcome) -> str:
    if kind != "value":
        error = new if new.blame else old
        return f"{kind} {error.text} in {error.function}"
    node = statement(script.statements[-1])
    name = last_name(node.value) if isinstance(node, ast.Expr) else ""
    is_variable = looked_at.isidentifier() or script.statements[-1].isidentifier()
    return f"{'' if is_variable else name} from {shape_of(old)} to {shape_of(new)}"


def shape_of(outcome: Outcome) -> str:
    if outcome.kind != "literal" or outcome.text in ("None", "True", "False", "''", "[]", "{}"):
        return outcome.text
    return type(ast.literal_eval(outcome.text)).__name__


def pattern_of(old: Outcome, new: Outcome) -> str:
    """Gives the parts in which two texts differ, with all words and all numbers made alike."""
    texts = [f"{outcome.text} {outcome.message}" for outcome in (old, new)]
    start = len(os.path.commonprefix(texts))
    texts = [text[start:][::-1] for text in texts]
    end = len(os.path.commonprefix(texts))
    parts = [re.sub(r"\w+", "a", text[end:][::-1]) for text in texts]
    return "|".join(part[:MAX_PATTERN_LENGTH] for part in parts)
