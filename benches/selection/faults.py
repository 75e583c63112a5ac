"""Lists the faults that can be seeded into a project, by kind."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

OPPOSITE_OPERATORS: dict[type[ast.AST], ast.operator] = {ast.Add: ast.Sub(), ast.Sub: ast.Add()}


class Kind(StrEnum):
    CODE = "code"
    CONSTANT = "constant"
    DATA = "data"
    IMPORT = "import"
    COMMIT = "commit"
    # A commit's change to production code is taken back, and its new tests stay. For a fix, this
    # brings back a real bug.
    UNDONE_COMMIT = "undone commit"
    # A patch that the benchmark was given as a file.
    PATCH = "patch"


FAULT_KINDS = [Kind.CODE, Kind.CONSTANT, Kind.DATA, Kind.IMPORT]

# Each rule is a pattern for one line of Java, and what replaces its match.
JAVA_CODE_RULES = [
    (rb"\bif \((.*)\) \{", rb"if (!(\1)) {"),
    (rb" \+ 1\b", rb" - 1"),
    (rb" == ", rb" != "),
    (rb"\breturn (new .*|\".*);", rb"return null;"),
]
JAVA_CONSTANT_RULES = [
    (rb"^(\s*(?:private|protected|public) [^(]*= [^\"]*\")", rb"\1X"),
    (rb"^(\s*(?:private|protected|public) [^(]*= )(\d+);", rb"\1\2 + 1;"),
    (rb"^(\s*(?:private|protected|public) [^(]*= )(true|false);", rb"\1!\2;"),
    (rb"^(\s*@(?!SuppressWarnings)\w+\([^\"]*\"[^\"]*)\"", rb'\1X"'),
]
JAVA_IMPORT_RULES = [(rb"^import .*;", rb"")]


@dataclass
class Fault:
    """A span of a file's bytes, and the wrong text that replaces it."""

    kind: Kind
    path: Path
    start: int
    end: int
    replacement: bytes

    def seed(self) -> None:
        source = self.path.read_bytes()
        self.path.write_bytes(source[: self.start] + self.replacement + source[self.end :])


def line_offsets(source: bytes) -> list[int]:
    """Gives the offset at which each line starts, and then that of the end."""
    offsets = [0]
    for line in source.splitlines(keepends=True):
        offsets.append(offsets[-1] + len(line))
    return offsets


def data_faults(path: Path) -> Iterator[Fault]:
    """Drops each third of a text file's lines."""
    content = path.read_bytes()
    if b"\0" in content:
        return
    offsets = line_offsets(content)
    line_count = len(offsets) - 1
    for third in range(3):
        start = offsets[line_count * third // 3]
        end = offsets[line_count * (third + 1) // 3]
        if start < end:
            yield Fault(Kind.DATA, path, start, end, b"")


def java_faults(path: Path, covered: set[int]) -> Iterator[Fault]:
    source = path.read_bytes()
    offsets = line_offsets(source)
    for index, line in enumerate(source.splitlines()):
        # Declarations have no coverage of their own. It is enough that their file has some.
        rules = {Kind.CONSTANT: JAVA_CONSTANT_RULES, Kind.IMPORT: JAVA_IMPORT_RULES}
        if index + 1 in covered:
            rules[Kind.CODE] = JAVA_CODE_RULES
        for kind, rules_of_kind in rules.items():
            for pattern, replacement in rules_of_kind:
                faulty = re.sub(pattern, replacement, line, count=1)
                if faulty != line:
                    yield Fault(kind, path, offsets[index], offsets[index] + len(line), faulty)


def python_faults(path: Path, covered: set[int]) -> Iterator[Fault]:
    source = path.read_bytes()
    offsets = line_offsets(source)
    for kind, node, replacement in python_edits(ast.parse(source), covered, in_function=False):
        assert node.end_lineno is not None
        assert node.end_col_offset is not None
        start = offsets[node.lineno - 1] + node.col_offset
        end = offsets[node.end_lineno - 1] + node.end_col_offset
        yield Fault(kind, path, start, end, replacement.encode())


PythonEdit = tuple[Kind, ast.expr | ast.stmt, str]


def python_edits(node: ast.AST, covered: set[int], in_function: bool) -> Iterator[PythonEdit]:
    if isinstance(node, ast.stmt) and node.lineno not in covered:
        return
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.JoinedStr):
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from python_import_edits(node)
    elif in_function:
        yield from python_code_edits(node)
    elif isinstance(node, ast.Constant):
        yield from python_constant_edits(node)

    # A function's defaults and decorators are evaluated outside it.
    body = node.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else []
    annotations = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from python_edits(child, covered, in_function or child in body)


def python_code_edits(node: ast.AST) -> Iterator[PythonEdit]:
    if isinstance(node, ast.If | ast.IfExp):
        yield Kind.CODE, node.test, f"(not ({ast.unparse(node.test)}))"
    elif isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None":
        yield Kind.CODE, node.value, "None"
    elif isinstance(node, ast.BinOp) and type(node.op) in OPPOSITE_OPERATORS:
        opposite = ast.BinOp(node.left, OPPOSITE_OPERATORS[type(node.op)], node.right)
        yield Kind.CODE, node, f"({ast.unparse(opposite)})"


def python_constant_edits(node: ast.Constant) -> Iterator[PythonEdit]:
    if isinstance(node.value, bool):
        yield Kind.CONSTANT, node, repr(not node.value)
    elif isinstance(node.value, int):
        yield Kind.CONSTANT, node, repr(node.value + 1)
    elif isinstance(node.value, str):
        yield Kind.CONSTANT, node, repr("X" + node.value)


def python_import_edits(node: ast.Import | ast.ImportFrom) -> Iterator[PythonEdit]:
    """Binds each name to its neighbour's value, or drops an import that has only one name."""
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        return
    if isinstance(node, ast.Import) or len(node.names) == 1:
        yield Kind.IMPORT, node, "pass"
        return
    for index, alias in enumerate(node.names):
        names = list(node.names)
        names[index] = ast.alias(node.names[index - 1].name, alias.asname or alias.name)
        yield Kind.IMPORT, node, ast.unparse(ast.ImportFrom(node.module, names, node.level))
