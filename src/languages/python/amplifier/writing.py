"""Writes a script as a test that a maintainer can read."""

from __future__ import annotations

import ast
import re
import textwrap

from .script import VALUE, Outcome, Run, Script
from .seeds import OUTPUT_FIXTURE
from .suites import Suite
from .syntax import last_name, names_in, statement

TIME_LIMIT_FIXTURE = """\
@pytest.fixture
def time_limit():
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("still running after 5 seconds"))
    signal.alarm(5)
    yield
    signal.alarm(0)"""
# These calls only wrap what a test is about.
WRAPPERS = ("list", "str", "repr", "len", "type", "readouterr", "append")
MAX_NAMED_ARGUMENTS = 2


class Writer:
    """Writes one test, and gathers the definitions that it needs."""

    def __init__(self, script: Script, suite: Suite, has_time_limit: bool = False) -> None:
        self.script = script
        self.suite = suite
        # These are needed besides the suite's own definitions.
        self.extra_definitions: list[str] = []
        # The types of errors that the test expects, and that the suite defines or imports.
        self.error_names: list[str] = []
        read = set().union(*(names_in(source)[0] for source in script.statements))
        self.fixtures = [*script.fixtures, *({OUTPUT_FIXTURE} & read)]
        if has_time_limit:
            self.extra_definitions += ["import signal", "import pytest", TIME_LIMIT_FIXTURE]
            self.fixtures.append("time_limit")

    def describe(self, run: Run | None) -> dict[str, object]:
        """Gives the test in the parts that forewarn puts together. Without a run, it only runs."""
        lines = []
        for index, source in enumerate(self.script.statements):
            outcome = run.outcomes.get((index, VALUE)) if run else None
            is_last = index == len(self.script.statements) - 1
            if outcome is not None and outcome.kind == "error":
                lines.append(self.expecting_error(source, outcome, checks_message=is_last))
            elif outcome is not None and is_last:
                lines.append(asserting(source, outcome))
            else:
                lines.append(source)
        indices = self.suite.definitions_for(
            [*self.script.statements, *self.error_names], self.fixtures
        )
        definitions = [(index, self.suite.definitions[index]) for index in indices]
        for source in self.extra_definitions:
            place = 0 if source.startswith(("import ", "from ")) else len(self.suite.definitions)
            definitions.append((place, source))
        return {
            "name": name_for(self.script),
            "parameters": self.fixtures,
            "body": indented("\n".join(lines)),
            "definitions": definitions,
        }

    def expecting_error(self, source: str, error: Outcome, checks_message: bool) -> str:
        self.extra_definitions.append("import pytest")
        own_names = set().union(*(names_in(each)[1] for each in self.script.statements))
        if error.text in self.suite.names:
            self.error_names.append(error.text)
        elif error.module != "builtins" and error.text not in own_names:
            self.extra_definitions.append(f"from {error.module} import {error.text}")
        if not checks_message or not error.message:
            return f"with pytest.raises({error.text}):\n{indented(source)}"
        check = f"assert str(raised.value) == {error.message!r}"
        return f"with pytest.raises({error.text}) as raised:\n{indented(source)}\n{check}"


def asserting(source: str, outcome: Outcome) -> str:
    node = statement(source)
    if not isinstance(node, ast.Expr) or outcome.kind != "literal":
        return source
    operator = "is" if outcome.text in ("None", "True", "False") else "=="
    return ast.unparse(statement(f"assert ({source}) {operator} {outcome.text}"))


def indented(source: str) -> str:
    return textwrap.indent(source, "    ")


def name_for(script: Script) -> str:
    """Names a test for its last call, what it asks of the result, and the call's arguments."""
    calls = [
        node
        for source in script.statements
        for node in reversed([*ast.walk(statement(source))])
        if isinstance(node, ast.Call) and last_name(node) and last_name(node) not in WRAPPERS
    ]
    with_arguments = [call for call in calls if call.args or call.keywords]
    subject = (with_arguments or calls)[-1:]
    words = [last_name(call) for call in subject]
    last = statement(script.statements[-1])
    asked = last_name(last.value) if isinstance(last, ast.Expr) else ""
    if asked not in (*words, "", "__name__"):
        words.append(asked)
    for call in subject:
        described = [word_for(argument) for argument in call.args]
        if any(described):
            words += ["of", *[word for word in described if word][:MAX_NAMED_ARGUMENTS]]
    keywords = [keyword.arg for call in calls for keyword in call.keywords if keyword.arg]
    if keywords:
        words += ["with", keywords[-1]]
    snake_case = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", "_".join(words) or "result").lower()
    return "test_" + re.sub("_+", "_", snake_case).strip("_")


def word_for(argument: ast.expr) -> str:
    """Gives an empty text for an argument that no short word describes."""
    try:
        value = ast.literal_eval(argument)
    except (ValueError, TypeError):
        return ""
    if isinstance(value, (str, bytes, list, tuple, dict)) and not value:
        return f"empty_{type(value).__name__}"
    if type(value) is int and value < 0:
        return f"minus_{-value}"
    is_one_word = re.fullmatch("[A-Za-z0-9_]{1,12}", str(value))
    return str(value) if is_one_word else ""
