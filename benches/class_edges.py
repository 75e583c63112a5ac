"""Compares the class graph of Java source with the one that jdeps finds in its compiled classes.

Nested classes count as their top-level one. jdeps knows no dynamic edges, so those are left out.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from common import FOREWARN, measure, output, side_by_side

# Captures the two top-level classes of a line such as `   a.B$Inner -> a.C$Inner  classes`.
JDEPS_LINE = re.compile(r"^ +([\w.]+)\S* +-> ([\w.]+)", re.MULTILINE)
# What that pattern leaves of `package-info` and `module-info`, which are not classes.
NOT_CLASSES = (".package", ".module")

# A class, and one that it depends on.
Edge = tuple[str, str]


def forewarn_edges(order_command: list[str]) -> set[Edge]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.json")
        output(*order_command, "--static", "--export-graph", file)
        graph = json.loads(file.read_text())
    return {(edge["from"], edge["to"]) for edge in graph["edges"]}


def jdeps_edges(jdeps_command: list[str]) -> set[Edge]:
    """Returns the edges among the project's own classes."""
    edges = JDEPS_LINE.findall(output(*jdeps_command))
    own_classes = {user for user, _ in edges if not user.endswith(NOT_CLASSES)}
    return {(user, used) for user, used in edges if user != used and {user, used} <= own_classes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("classes", type=Path, help="a folder or a jar")
    parser.add_argument("--list", action="store_true", help="print the edges that differ")
    arguments = parser.parse_args()
    order = [FOREWARN, "order", "classes", str(arguments.source)]
    jdeps = ["jdeps", "-verbose:class", "-filter:none", str(arguments.classes)]

    ours = forewarn_edges(order)
    theirs = jdeps_edges(jdeps)
    if arguments.list:
        for edge in sorted(ours ^ theirs):
            print("only forewarn:" if edge in ours else "only jdeps:", *edge)
    shared = len(ours & theirs)
    print(f"{shared / len(theirs):.1%} of jdeps's {len(theirs)} edges are found")
    print(f"{shared / len(ours):.1%} of forewarn's {len(ours)} edges are real")
    side_by_side(
        "source to order", lambda: measure(*order), "jdeps", lambda: measure(*jdeps), runs=3
    )


if __name__ == "__main__":
    main()
