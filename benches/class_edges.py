"""Compares the class graph of Java source with the one that jdeps finds in its compiled classes.

Nested classes count as their top-level one. jdeps knows no dynamic edges, so those are left out.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from common import FOREWARN, measure, output, side_by_side


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("classes", type=Path, help="a folder or a jar")
    parser.add_argument("--list", action="store_true", help="print the edges that differ")
    given = parser.parse_args()
    order = [FOREWARN, "order", "classes", str(given.source)]
    jdeps = ["jdeps", "-verbose:class", "-filter:none", str(given.classes)]
    with tempfile.TemporaryDirectory() as folder:
        output(*order, "--static", "--export-graph", f"{folder}/graph.json")
        graph = json.loads(Path(folder, "graph.json").read_text())
    ours = {(edge["from"], edge["to"]) for edge in graph["edges"]}
    found = re.findall(r"^ +([\w.]+)\S* +-> ([\w.]+)", output(*jdeps), re.MULTILINE)
    compiled = {source for source, _ in found if not source.endswith((".package", ".module"))}
    theirs = {(a, b) for a, b in found if a != b and {a, b} <= compiled}
    for edge in sorted(ours ^ theirs) if given.list else []:
        print("only forewarn:" if edge in ours else "only jdeps:", *edge)
    both = len(ours & theirs)
    print(f"{both / len(theirs):.1%} of jdeps's {len(theirs)} edges are found")
    print(f"{both / len(ours):.1%} of forewarn's {len(ours)} edges are real")
    side_by_side("source to order", lambda: measure(*order), "jdeps", lambda: measure(*jdeps), 3)


if __name__ == "__main__":
    main()
