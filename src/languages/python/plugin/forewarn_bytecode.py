"""Works out from a function's bytecode which lines follow a branch, on Python 3.12 and later.

`sys.monitoring` reports a branch as two offsets into the bytecode. Coverage is counted in lines.
"""

from __future__ import annotations

import dis
from types import CodeType
from typing import Any

# An instruction is one byte for the operation and one for its argument.
INSTRUCTION_SIZE = 2


def operations_named(*prefixes: str) -> frozenset[int]:
    return frozenset(number for name, number in dis.opmap.items() if name.startswith(prefixes))


# After these the flow has either two ways to go, or no way that the bytecode shows.
FORKS_AND_RAISES = operations_named("POP_JUMP_", "FOR_ITER", "GET_ANEXT", "RAISE_", "RERAISE")
RETURNS = operations_named("RETURN_VALUE", "RETURN_CONST")
# SEND waits for an awaitable, and jumps forward once that is done.
FORWARD_JUMPS = operations_named("JUMP_FORWARD", "SEND")
BACKWARD_JUMPS = operations_named("JUMP_BACKWARD")
# The interpreter keeps notes in the filler instructions that follow some real ones.
FILLER = dis.opmap["CACHE"]
NEXT_OF_ASYNC_LOOP = dis.opmap["GET_ANEXT"]
END_OF_ASYNC_LOOP = dis.opmap["END_ASYNC_FOR"]


class Bytecode:
    """The instructions of one function, class body or module."""

    def __init__(self, code: Any) -> None:
        self.instructions: bytes = code.co_code
        self.first_line: int = code.co_firstlineno
        # The line of each instruction. Some that the compiler adds have none.
        self.lines: list[int | None] = []
        for start, end, line in code.co_lines():
            self.lines += [line] * ((end - start) // INSTRUCTION_SIZE)

    def line_at(self, offset: int) -> int | None:
        index = offset // INSTRUCTION_SIZE
        return self.lines[index] if index < len(self.lines) else None

    def arcs_after(self, source: int, destination: int) -> list[tuple[int, int]]:
        """Lists the arcs from a branch up to the next one, supposing that nothing raises."""
        arcs = []
        previous_line = self.line_at(source)
        visited = set()
        offset = destination
        while offset not in visited and offset < len(self.instructions):
            visited.add(offset)
            line = self.line_at(offset)
            if line and line != previous_line:
                if previous_line:
                    arcs.append((previous_line, line))
                previous_line = line
            operation = self.instructions[offset]
            if operation in RETURNS and previous_line:
                arcs.append((previous_line, -self.first_line))
            if operation in RETURNS or operation in FORKS_AND_RAISES:
                break
            offset = self.offset_after(offset)
        return arcs

    def offset_after(self, offset: int) -> int:
        """Returns where the flow goes after an instruction that has one way out."""
        following = offset + INSTRUCTION_SIZE
        while following < len(self.instructions) and self.instructions[following] == FILLER:
            following += INSTRUCTION_SIZE
        operation = self.instructions[offset]
        if operation in FORWARD_JUMPS:
            return following + self.argument_at(offset) * INSTRUCTION_SIZE
        if operation in BACKWARD_JUMPS:
            return following - self.argument_at(offset) * INSTRUCTION_SIZE
        return following

    def argument_at(self, offset: int) -> int:
        """An argument that is larger than a byte starts in the instructions before this one."""
        argument = self.instructions[offset + 1]
        previous = offset - INSTRUCTION_SIZE
        if previous >= 0 and self.instructions[previous] == dis.EXTENDED_ARG:
            argument += self.argument_at(previous) * 256
        return argument


class AsyncLoop:
    """An `async for`. Before Python 3.14, neither of its two ways is reported as a branch."""

    def __init__(self, start: int, end: int, exit_offset: int) -> None:
        # These instructions wait for the next item, and then the flow goes on to the body.
        self.waiting = range(start, end)
        # The flow goes on here if they raise StopAsyncIteration.
        self.exit_offset = exit_offset


def async_loops_of(code: CodeType) -> list[AsyncLoop]:
    instructions = code.co_code
    if NEXT_OF_ASYNC_LOOP not in instructions[::INSTRUCTION_SIZE]:
        return []
    bytecode: Any = dis.Bytecode(code)
    handlers = [
        entry
        for entry in bytecode.exception_entries
        if instructions[entry.target] == END_OF_ASYNC_LOOP
    ]
    loops = []
    for handler in handlers:
        if instructions[handler.start] == NEXT_OF_ASYNC_LOOP:
            # The handler of the instruction that yields differs, which splits the range in parts.
            end = min(
                part.end
                for part in handlers
                if part.target == handler.target and part.start > handler.start
            )
            loops.append(AsyncLoop(handler.start, end, handler.target + INSTRUCTION_SIZE))
    return loops
