"""Imports a made-up report of 100 MB in each text format, beside Python's XML parser on it."""

import itertools
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import FOREWARN, measure, new_repository

SIZE = 100_000_000
LINES = range(1, 1001)
PARSE = "import sys, xml.etree.ElementTree as tree; tree.parse(sys.argv[1])"


def junit(n: int) -> str:
    case = '<testcase classname="app.Suite{}Test" name="handlesCase{}" time="0.012"/>\n'
    return f"<testsuite name='s{n}'>{''.join(case.format(n, i) for i in LINES)}</testsuite>"


def jacoco(n: int) -> str:
    lines = "".join(f'<line nr="{i}" mi="0" ci="{i % 3}" mb="0" cb="0"/>' for i in LINES)
    return f'<sourcefile name="F{n}.java">{lines}</sourcefile>'


def cobertura(n: int) -> str:
    lines = "".join(f'<line number="{i}" hits="{i % 3}"/>\n' for i in LINES)
    return f'<class filename="app/F{n}.java"><lines>{lines}</lines></class>'


def lcov(n: int) -> str:
    return f"SF:app/F{n}.java\n{''.join(f'DA:{i},{i % 3}' + chr(10) for i in LINES)}end_of_record\n"


FORMATS: dict[str, tuple[str, Callable[[int], str], str]] = {
    "junit.xml": ("<testsuites>", junit, "</testsuites>"),
    "jacoco.xml": ('<report name="r"><package name="app">', jacoco, "</package></report>"),
    "cobertura.xml": ("<coverage><packages>", cobertura, "</packages></coverage>"),
    "lcov.info": ("", lcov, ""),
}


def main() -> None:
    for name, (start, part, end) in FORMATS.items():
        with tempfile.TemporaryDirectory() as folder:
            report, sources = Path(folder, name), {}
            with report.open("w") as file:
                file.write(start)
                for n in itertools.takewhile(lambda _: file.tell() < SIZE, itertools.count()):
                    file.write(part(n))
                    sources[f"app/F{n}.java"] = "\n" * len(LINES)
                file.write(end)
            repository = new_repository(Path(folder, "repository"), sources)
            ours = measure(FOREWARN, "import", report, cwd=repository)
            peer = ""
            if name.endswith(".xml"):
                theirs = measure(sys.executable, "-c", PARSE, report)
                peer = f"; ElementTree: {theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB"
            print(f"{name}: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB{peer}")


if __name__ == "__main__":
    main()
