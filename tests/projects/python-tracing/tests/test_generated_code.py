"""Generated functions log their own lines and choices, and the tracer must agree with them."""

import os
import random
import sys

import pytest

PROGRAMS = int(os.environ.get("PROGRAMS", "40"))
RUNS_OF_EACH = 4
MAX_DEPTH = 3


class Program:
    """The source of a random coroutine function, and where its statements are."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = ["async def main(log):"]
        self.logging_lines = set()
        # The lines of each choice's header and of its body, by its first line.
        self.headers = {}
        self.bodies = {}
        self.add_block(depth=1, is_in_loop=False)

    def add(self, depth, text):
        number = len(self.lines) + 1
        if "HERE" in text:
            self.logging_lines.add(number)
        self.lines += ("    " * depth + text.replace("HERE", str(number))).split("\n")

    def add_block(self, depth, is_in_loop):
        for _ in range(self.random.randint(1, 2)):
            if depth > MAX_DEPTH or self.random.random() < 0.25:
                self.add(depth, "log.step(HERE)")
            elif self.random.random() < 0.75:
                self.add_choice(depth, is_in_loop)
            else:
                self.add_guarded_block(depth, is_in_loop)
        if self.random.random() < 0.2:
            self.add(depth, self.random.choice(["break", "continue"]) if is_in_loop else "return")

    def add_choice(self, depth, is_in_loop):
        header = self.random.choice(
            [
                "if log.decide(HERE):",
                "if await log.decide_later(HERE):",
                "if (log and\n log.decide(HERE)):",
                "if [item for item in [1] if log.decide(HERE)]:",
                "while log.decide(HERE):",
                "for _ in log.items(HERE):",
                "async for _ in log.stream(HERE):",
            ]
        )
        first_line = len(self.lines) + 1
        self.add(depth, header)
        self.headers[first_line] = range(first_line, len(self.lines) + 1)
        body_start = len(self.lines) + 1
        self.add_block(depth + 1, is_in_loop or not header.startswith("if"))
        self.bodies[first_line] = range(body_start, len(self.lines) + 1)
        if self.random.random() < 0.3:
            self.add(depth, "else:")
            self.add_block(depth + 1, is_in_loop)

    def add_guarded_block(self, depth, is_in_loop):
        clause = self.random.choice(["except LookupError:", "finally:", None])
        self.add(depth, "try:" if clause else "with log:")
        self.add_block(depth + 1, is_in_loop)
        if clause:
            self.add(depth, clause)
            self.add(depth + 1, "log.step(HERE)")

    def choices_in(self, arcs):
        """Says of each choice that the arcs leave whether they went into its body."""
        return {
            (first_line, target in self.bodies[first_line])
            for first_line, header in self.headers.items()
            for source, target in arcs
            if source in header and target != 0 and abs(target) not in header
        }


class Pause:
    def __await__(self):
        yield


class Log:
    """Makes a program's choices, and keeps them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = set()
        self.choices = set()

    def __enter__(self):
        pass

    def __exit__(self, *_error):
        pass

    def step(self, line):
        self.lines.add(line)
        if self.random.random() < 0.1:
            raise LookupError

    def decide(self, line):
        enters_body = self.random.random() < 0.55
        self.lines.add(line)
        self.choices.add((line, enters_body))
        return enters_body

    async def decide_later(self, line):
        await Pause()
        return self.decide(line)

    def items(self, line):
        while self.decide(line):
            yield

    def stream(self, line):
        return Stream(self, line)

    def run(self, main):
        coroutine = main(self)
        with pytest.raises((StopIteration, LookupError)):
            while True:
                coroutine.send(None)


class Stream:
    def __init__(self, log, line):
        self.log = log
        self.line = line

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not await self.log.decide_later(self.line):
            raise StopAsyncIteration


def test_each_scope_gets_the_lines_and_choices_that_ran_in_it(traced, load):
    for seed in range(PROGRAMS):
        program = Program(seed)
        source = "\n".join(program.lines)
        main = load("generated.py", source)["main"]
        for run in range(RUNS_OF_EACH):
            log = Log(seed * RUNS_OF_EACH + run)
            scope = traced(lambda: log.run(main))  # noqa: B023
            lines = set(scope.own_lines()["generated.py"])
            traces = [trace for trace in scope.own_traces if trace.path == "generated.py"]
            choices = program.choices_in([arc for trace in traces for arc in trace.arcs])
            assert scope.blind_spot is None
            assert lines >= log.lines, source
            # Older Pythons report some of the compiler's own jumps as lines of the program.
            if sys.version_info >= (3, 11):  # noqa: UP036
                assert lines & program.logging_lines == log.lines, source
                assert choices == log.choices, source
