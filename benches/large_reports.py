"""Imports a made-up report of 100 MB in each text format, beside Python's XML parser on it."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import FOREWARN, measure, new_repository

REPORT_BYTES = 100_000_000
# Each source file has these lines, and each suite as many tests.
LINES = range(1, 1001)
PARSE_XML = "import sys, xml.etree.ElementTree as tree; tree.parse(sys.argv[1])"


@dataclass
class Format:
    file_name: str
    opening: str
    # Writes the part of the report for the source file, or the suite, with this number.
    part: Callable[[int], str]
    closing: str


def source_path(number: int) -> str:
    return f"app/F{number}.java"


def hits(line: int) -> int:
    return line % 3


def junit_suite(number: int) -> str:
    cases = "".join(
        f'<testcase classname="app.Suite{number}Test" name="handlesCase{case}" time="0.012"/>\n'
        for case in LINES
    )
    return f"<testsuite name='s{number}'>{cases}</testsuite>"


def jacoco_file(number: int) -> str:
    lines = "".join(f'<line nr="{line}" mi="0" ci="{hits(line)}" mb="0" cb="0"/>' for line in LINES)
    return f'<sourcefile name="F{number}.java">{lines}</sourcefile>'


def cobertura_file(number: int) -> str:
    lines = "".join(f'<line number="{line}" hits="{hits(line)}"/>\n' for line in LINES)
    return f'<class filename="{source_path(number)}"><lines>{lines}</lines></class>'


def lcov_file(number: int) -> str:
    lines = "".join(f"DA:{line},{hits(line)}\n" for line in LINES)
    return f"SF:{source_path(number)}\n{lines}end_of_record\n"


FORMATS = [
    Format("junit.xml", "<testsuites>", junit_suite, "</testsuites>"),
    Format(
        "jacoco.xml", '<report name="r"><package name="app">', jacoco_file, "</package></report>"
    ),
    Format("cobertura.xml", "<coverage><packages>", cobertura_file, "</packages></coverage>"),
    Format("lcov.info", "", lcov_file, ""),
]


def write_report(path: Path, report_format: Format) -> int:
    """Writes parts until the report is large enough, and returns how many that took."""
    part_count = 0
    with path.open("w") as file:
        file.write(report_format.opening)
        while file.tell() < REPORT_BYTES:
            file.write(report_format.part(part_count))
            part_count += 1
        file.write(report_format.closing)
    return part_count


def time_import(report_format: Format, scratch: Path) -> None:
    report = scratch / report_format.file_name
    part_count = write_report(report, report_format)
    sources = {source_path(number): "\n" * len(LINES) for number in range(part_count)}
    repository = new_repository(scratch / "repository", sources)
    ours = measure(FOREWARN, "import", report, cwd=repository)
    figures = f"{report.name}: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB"
    if report.suffix == ".xml":
        theirs = measure(sys.executable, "-c", PARSE_XML, report)
        figures += f"; ElementTree: {theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB"
    print(figures)


def main() -> None:
    for report_format in FORMATS:
        with tempfile.TemporaryDirectory() as scratch:
            time_import(report_format, Path(scratch))


if __name__ == "__main__":
    main()
