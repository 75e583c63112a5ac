"""Compares the methods that `diff` finds in a folder of source with the compiler's own list.

    methods.py python FOLDER --python PYTHON    PYTHON must be new enough to parse the source
    methods.py java FOLDER --jdk HOME           HOME's javac must be too

A method is found if `diff` names it on the line of its name when its file is added. Its end is
right if a comment that is then put on its last line counts as a change to it. That is asked only
where no later method or class ends or starts on that line.
"""

import argparse
import ast
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from common import ROOT, forewarn_json, new_repository, output

EXAMPLES_SHOWN = 10


class Method(NamedTuple):
    path: str
    name: str
    line: int
    last_line: int


def print_python_functions(folder: Path) -> None:
    for path in sorted(folder.rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            # Test suites hold files that are broken on purpose.
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                name = "" if isinstance(node, ast.ClassDef) else node.name
                print(path.relative_to(folder), name, node.lineno, node.end_lineno, sep="\t")


def listed_by_compiler(arguments: argparse.Namespace) -> list[Method]:
    """A class is listed too, with no name."""
    if arguments.language == "python":
        listing = output(arguments.python, "-W", "ignore", __file__, "list", arguments.folder)
    else:
        lister = ROOT / "benches/ListMethods.java"
        listing = output(Path(arguments.jdk, "bin/java"), lister, arguments.folder)
    rows = (row.split("\t") for row in listing.splitlines())
    return [Method(path, name, int(line), int(last)) for path, name, line, last in rows]


def changed_methods(repository: Path) -> set[tuple[str, str, int]]:
    found = set()
    for file in forewarn_json("diff", "HEAD", cwd=repository)["files"]:
        for method in file["methods"] + file["other_methods"]:
            name = method["name"].partition("(")[0].rpartition(".")[2]
            found.add((file["path"], name, method["line"]))
    return found


def with_clear_ends(listed: list[Method]) -> list[Method]:
    """A line belongs to the definition that starts last, of all those that hold it."""
    owners: dict[tuple[str, int], list[Method]] = {}
    for each in listed:
        for line in {each.line, each.last_line}:
            owners.setdefault((each.path, line), []).append(each)

    def owns_last_line(method: Method) -> bool:
        others = owners[method.path, method.last_line]
        return all(other is method or other.line < method.line for other in others)

    return [method for method in listed if method.name and owns_last_line(method)]


def comment_last_lines(repository: Path, methods: list[Method], comment: bytes) -> None:
    lines_by_path: dict[str, list[bytes]] = {}
    for method in methods:
        if method.path not in lines_by_path:
            lines_by_path[method.path] = (repository / method.path).read_bytes().split(b"\n")
        lines = lines_by_path[method.path]
        lines[method.last_line - 1] = lines[method.last_line - 1].rstrip(b"\r") + comment
    for path, lines in lines_by_path.items():
        (repository / path).write_bytes(b"\n".join(lines))


def report(label: str, methods: list[Method], found: set[tuple[str, str, int]]) -> None:
    missed = [each for each in methods if (each.path, each.name, each.line) not in found]
    share = 1 - len(missed) / len(methods)
    print(f"{label}: {len(methods) - len(missed)} of {len(methods)} ({share:.3%})")
    for path, count in Counter(method.path for method in missed).most_common(EXAMPLES_SHOWN):
        first = next(method for method in missed if method.path == path)
        print(f"  {count} missed in {path}, such as {first.name} at line {first.line}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("language", choices=["python", "java", "list"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--jdk")
    arguments = parser.parse_args()
    if arguments.language == "list":
        print_python_functions(arguments.folder)
        return

    listed = listed_by_compiler(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        repository = new_repository(Path(scratch), {"README.md": ""})
        for path in {method.path for method in listed}:
            (repository / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(arguments.folder / path, repository / path)
        output("git", "add", ".", cwd=repository)
        report("found", [method for method in listed if method.name], changed_methods(repository))

        author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        output("git", *author, "commit", "--quiet", "--message=Add", cwd=repository)
        clear = with_clear_ends(listed)
        comment = b"  # end" if arguments.language == "python" else b" /* end */"
        comment_last_lines(repository, clear, comment)
        report("right end", clear, changed_methods(repository))


if __name__ == "__main__":
    main()
