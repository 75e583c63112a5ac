"""Runs one script, statement by statement, and observes each."""

from __future__ import annotations

import contextlib
import functools
import io
import signal
import time
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

from .guard import Stopped
from .inspection import Inspector
from .probes import Reporter
from .script import VALUE, Outcome, Run, Script

LOOKS_AT_A_VALUE = 40
LOOKS_AT_A_VARIABLE = 70
MAX_VARIABLES = 6
PARTS_PER_VARIABLE = 6
# A script that sleeps or waits gets this many times its limit of CPU time.
WALL_FACTOR = 8
PRINTED_TEXT = "capsys.readouterr().out"


class Order(NamedTuple):
    """What a server is asked to do."""

    script: Script
    # The lane has parsed the script already, which a server would have to do again to learn these.
    variables: list[str]
    cpu_seconds: float
    # One of "always", "never" and "if it reaches the change".
    inspects: str


class OutOfTime(BaseException):
    """The script has used up its time."""


class PrintedText:
    """Stands in for pytest's `capsys`."""

    def __init__(self) -> None:
        self.out = io.StringIO()
        self.err = io.StringIO()

    def readouterr(self) -> SimpleNamespace:
        printed = SimpleNamespace(out=self.out.getvalue(), err=self.err.getvalue())
        for stream in (self.out, self.err):
            stream.seek(0)
            stream.truncate()
        return printed


def on_timer(_signal: int, _frame: object) -> None:
    raise OutOfTime


@functools.lru_cache(maxsize=20_000)
def compiled(source: str) -> CodeType:
    """The code of an expression gives its value, and that of any other statement None."""
    with contextlib.suppress(SyntaxError):
        return compile(source, "<script>", "eval", dont_inherit=True)
    try:
        return compile(source, "<script>", "exec", dont_inherit=True)
    except SyntaxError:
        # A script's variables are global, unlike those of the test that it was made from.
        return compile(source.replace("nonlocal ", "global "), "<script>", "exec")


def class_names(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__ if base is not object]


class Execution:
    def __init__(
        self, order: Order, namespace: dict[str, Any], inspector: Inspector, reporter: Reporter
    ) -> None:
        self.order = order
        self.printed = PrintedText()
        self.namespace = {**namespace, "capsys": self.printed}
        self.inspector = inspector
        self.reporter = reporter
        self.outcomes: dict[tuple[int, str], Outcome] = {}
        self.reaching_statements: list[int] = []
        self.classes: dict[str, list[str]] = {}
        self.index = 0

    def run(self) -> Run:
        self.reporter.reset()
        started = time.process_time()
        signal.signal(signal.SIGPROF, on_timer)
        signal.signal(signal.SIGALRM, on_timer)
        try:
            # The timers repeat, since the code under test may swallow the first exception.
            signal.setitimer(signal.ITIMER_PROF, self.order.cpu_seconds, 0.05)
            signal.setitimer(signal.ITIMER_REAL, self.order.cpu_seconds * WALL_FACTOR, 0.05)
            printed = self.printed
            with contextlib.redirect_stdout(printed.out), contextlib.redirect_stderr(printed.err):
                self.run_statements()
        except (OutOfTime, MemoryError):
            self.outcomes[self.index, VALUE] = Outcome("hang", "")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)
        self.note_reach()
        seconds = time.process_time() - started
        states = self.reporter.states
        hints = self.reporter.hints
        return Run(self.outcomes, states, self.reaching_statements, self.classes, hints, seconds)

    def run_statements(self) -> None:
        statements = self.order.script.statements
        for self.index, source in enumerate(statements):
            try:
                value = eval(compiled(source), self.namespace)
            except (OutOfTime, MemoryError, Stopped):
                raise
            # This includes `SystemExit`, and the exceptions by which pytest fails a test.
            except BaseException as error:  # noqa: BLE001
                self.outcomes[self.index, VALUE] = self.inspector.describe_error(error)
            else:
                # Reading an iterator that has a name would take its items from later statements.
                is_named = source.isidentifier()
                target = source.partition(" = ")[0]
                if not is_named and target.isidentifier():
                    value = self.namespace[target]
                    is_named = True
                # A generator runs its code only once it is read, so this cannot wait to see if
                # the change is reached.
                looks = 1 if is_named or self.order.inspects == "never" else LOOKS_AT_A_VALUE
                self.observe(value, VALUE, looks)
            self.note_reach()
        self.index = len(statements)
        self.inspect_variables()

    def inspect_variables(self) -> None:
        names = [name for name in self.order.variables if name in self.namespace]
        for name in names:
            self.classes[name] = class_names(type(self.namespace[name]))
        is_wanted = self.order.inspects == "always" or self.reaching_statements
        if self.order.inspects == "never" or not is_wanted:
            return
        self.observe(self.printed.readouterr().out, PRINTED_TEXT, 1)
        for name in names[:MAX_VARIABLES]:
            self.observe(self.namespace[name], name, LOOKS_AT_A_VARIABLE)
            # The parts of an object, such as `document["title"]`, can be called upon as well.
            for part, kind in [*self.inspector.classes.items()][:PARTS_PER_VARIABLE]:
                self.classes[part] = class_names(kind)

    def observe(self, value: object, expression: str, max_looks: int) -> None:
        try:
            outcomes = self.inspector.inspect(value, expression, max_looks)
        # An object may break the rules of its own base class, and then is not looked into further.
        except Exception:  # noqa: BLE001
            outcomes = self.inspector.outcomes
        for looked_at, outcome in outcomes.items():
            self.outcomes[self.index, looked_at] = outcome

    def note_reach(self) -> None:
        if self.reporter.has_reached_change:
            self.reporter.has_reached_change = False
            self.reaching_statements.append(min(self.index, len(self.order.script.statements) - 1))
