"""Reads the few settings of coverage.py that forewarn honours, as coverage.py would find them.

coverage.py itself may not be installed, and importing it takes longer than many a test.
"""

from __future__ import annotations

import importlib
import os
import re
import sys
from typing import Any, NamedTuple

# The first of these files that has settings is the only one that counts.
SHARED_FILES = ("setup.cfg", "tox.ini", "pyproject.toml")
# The setting `exclude_lines` replaces these, and `exclude_also` adds to them.
DEFAULT_EXCLUSIONS = [
    r"#\s*(pragma|PRAGMA)[:\s]?\s*(no|NO)\s*(cover|COVER)",
    r"^\s*(((async )?def .*?)?[\])]+(\s*->.*?)?:\s*)?\.\.\.\s*(#|$)",
    r"^\s*if (typing\.)?TYPE_CHECKING:",
]
# This matches `$$`, `$NAME`, `${NAME}`, `${NAME?}` and `${NAME-default}`.
VARIABLE = r"\$(?:(?P<dollar>\$)|(?P<bare>\w+)|\{(?P<braced>\w+)(?:\?|-(?P<default>[^}]*))?\})"


class CoverageSettings(NamedTuple):
    # Regular expressions for the lines that do not count.
    exclude: list[str]
    # Globs for the files that do not count.
    omit: list[str]
    # The libraries with which the project runs code side by side.
    concurrency: list[str]


def read() -> CoverageSettings:
    """Raises an exception if the file that holds the settings cannot be read."""
    sections = find_sections()
    run = sections.get("run", {})
    report = sections.get("report", {})
    exclude = (
        patterns_in(report["exclude_lines"]) if "exclude_lines" in report else DEFAULT_EXCLUSIONS
    )
    omit = items_in(run.get("omit", [])) + items_in(report.get("omit", []))
    return CoverageSettings(
        exclude=exclude + patterns_in(report.get("exclude_also", [])),
        omit=[os.path.expanduser(glob) for glob in omit],
        concurrency=items_in(run.get("concurrency", [])),
    )


def find_sections() -> dict[str, Any]:
    chosen_file = os.environ.get("COVERAGE_RCFILE")
    if chosen_file:
        return sections_of(chosen_file, is_own_file=True)
    for own_file in (".coveragerc", ".coveragerc.toml"):
        if os.path.isfile(own_file):
            return sections_of(own_file, is_own_file=True)
    for shared_file in SHARED_FILES:
        if os.path.isfile(shared_file):
            sections = sections_of(shared_file, is_own_file=False)
            if any(sections.values()):
                return sections
    return {}


def sections_of(filename: str, is_own_file: bool) -> dict[str, Any]:
    """Only in a file of coverage.py's own may the name of a section leave out `coverage`."""
    with open(filename, encoding="utf-8") as file:
        text = file.read()
    if not is_own_file and "coverage" not in text:
        return {}
    if filename.endswith(".toml"):
        # Where Python has no reader for TOML, pytest brings one.
        toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
        sections = toml.loads(text)
        named_sections = sections.get("tool", {}).get("coverage", {})
    else:
        sections = ini_sections(text, filename)
        named_sections = {
            name.partition(":")[2]: options
            for name, options in sections.items()
            if name.startswith("coverage:")
        }
    return {**sections, **named_sections} if is_own_file else dict(named_sections)


def ini_sections(text: str, filename: str) -> dict[str, Any]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text, filename)
    return {name: dict(parser[name]) for name in parser.sections()}


def patterns_in(value: str | list[str]) -> list[str]:
    """A list in an INI file has one pattern on each line."""
    if isinstance(value, str):
        patterns = with_variables(value).splitlines()
    else:
        patterns = [with_variables(pattern) for pattern in value]
    return [pattern.strip() for pattern in patterns if pattern.strip()]


def items_in(value: str | list[str]) -> list[str]:
    """Other lists in an INI file may also be divided by commas."""
    return patterns_in(value.replace(",", "\n") if isinstance(value, str) else value)


def with_variables(text: str) -> str:
    """Puts in the values of the environment variables that the text names."""

    def value_of(match: re.Match[str]) -> str:
        if match["dollar"]:
            return "$"
        return os.environ.get(match["bare"] or match["braced"], match["default"] or "")

    return re.sub(VARIABLE, value_of, text) if "$" in text else text
