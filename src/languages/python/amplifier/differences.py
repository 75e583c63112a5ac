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
# The source of a string or a container ends with one of these.
ENDS_OF_COMPOSITES = ("'", '"', "]", ")", "}")
QUOTING = re.compile(r"""[\\'"]""")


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
    # The very characters that were lost and gained, which are the same wherever a value shows up.
    # This is empty where they would say too little, as when `True` became `False`.
    fragment: str


def differences_between(script: Script, old: Run, new: Run) -> Iterator[Difference]:
    """What follows a statement that fails on one side only is of no meaning."""
    count = 0
    fragments = set()
    # A runner of commands hands back the error of a script that was broken all along.
    broken = {index for (index, _), outcome in old.outcomes.items() if is_caught_accident(outcome)}
    for place, old_outcome in old.outcomes.items():
        if place[0] in broken:
            return
        new_outcome = new.outcomes.get(place)
        if new_outcome is None or new_outcome.is_same_as(old_outcome):
            continue
        index, looked_at = place
        kind = kind_of(old_outcome, new_outcome)
        fragment = fragment_of(old_outcome, new_outcome) if kind == "value" else ""
        has_room = count < MAX_DIFFERENCES or kind == "crash"
        if kind is not None and has_room and fragment not in fragments:
            count += 1
            if fragment:
                fragments.add(fragment)
            shown = script_that_shows(script, index, looked_at, old_outcome, new_outcome)
            family = family_of(kind, shown, looked_at, old_outcome, new_outcome)
            pattern = pattern_of(old_outcome, new_outcome)
            is_by_inspection = looked_at != VALUE
            yield Difference(
                shown, old_outcome, new_outcome, kind, is_by_inspection, family, pattern, fragment
            )
        if looked_at == VALUE and (old_outcome.is_failure() or new_outcome.is_failure()):
            return


def is_caught_accident(outcome: Outcome) -> bool:
    return outcome.kind == "object" and outcome.blame == "internal"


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
    """Gives the parts in which two outcomes differ, with all words and all numbers made alike."""
    parts = differing_parts([f"{outcome.text} {outcome.message}" for outcome in (old, new)])
    return "|".join(re.sub(r"\w+", "a", part)[:MAX_PATTERN_LENGTH] for part in parts)


def fragment_of(old: Outcome, new: Outcome) -> str:
    """Quotes and escapes are left out, since a `repr` or a list around a value adds those."""
    if not all(outcome.text.endswith(ENDS_OF_COMPOSITES) for outcome in (old, new)):
        return ""
    return "|".join(differing_parts([QUOTING.sub("", outcome.text) for outcome in (old, new)]))


def differing_parts(texts: list[str]) -> list[str]:
    """Cuts off what all the texts start and end with."""
    start = len(os.path.commonprefix(texts))
    backwards = [text[start:][::-1] for text in texts]
    end = len(os.path.commonprefix(backwards))
    return [text[end:][::-1] for text in backwards]
