"""Finds what binds tests to each other: the fixtures that they share, and their marks."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import pytest
from forewarn_plan import Ties

# pytest's own marks take text that names no test, however much it looks like one.
BUILT_IN_MARKS = {"filterwarnings", "parametrize", "skip", "skipif", "usefixtures", "xfail"}
# These marks give tests their places in a sequence, without naming one another.
SEQUENCE_MARKS = {"order", "run", "incremental"}
NODES_BY_SCOPE: dict[str, Any] = {
    "class": pytest.Class,
    "module": pytest.Module,
    "package": pytest.Package,
}


def find_ties(items: Sequence[pytest.Item]) -> Ties:
    """Takes the tests in pytest's own order."""
    users: dict[Hashable, list[int]] = {}
    for index, item in enumerate(items):
        for sharing in shared_fixtures(item):
            users.setdefault(sharing, []).append(index)
    marks = [
        [mark for mark in item.iter_markers() if mark.name not in BUILT_IN_MARKS] for item in items
    ]
    return Ties([*sequences(items, marks), *references(items, marks)], list(users.values()))


def shared_fixtures(item: pytest.Item) -> set[Hashable]:
    """Gives values that this test has in common with each test with which it shares a fixture."""
    information = getattr(item, "_fixtureinfo", None)
    if information is None:
        return set()
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    scopes = set()
    shared: set[Hashable] = set()
    for name, definitions in information.name2fixturedefs.items():
        for definition in definitions:
            scopes.add(definition.scope)
            # Such a fixture is set up again whenever the next test wants another parameter.
            if definition.scope == "session" and name in parameters:
                shared.add(name)
    # With its request, a test can ask for any fixture while it runs.
    if "request" in information.argnames:
        scopes.update(("class", "module"))
    for scope in scopes.intersection(NODES_BY_SCOPE):
        shared.add(item.getparent(NODES_BY_SCOPE[scope]))
    shared.discard(None)
    return shared


def sequences(items: Sequence[pytest.Item], marks: list[list[Any]]) -> Iterator[tuple[int, int]]:
    """Makes each test that has a place in a sequence depend on the one before it in its file."""
    latest: dict[tuple[str, str], int] = {}
    for index, item in enumerate(items):
        file = item.nodeid.partition("::")[0]
        for name in sorted(SEQUENCE_MARKS.intersection(mark.name for mark in marks[index])):
            if (file, name) in latest:
                yield latest[file, name], index
            latest[file, name] = index


def references(items: Sequence[pytest.Item], marks: list[list[Any]]) -> Iterator[tuple[int, int]]:
    """Pairs each test with those that its marks name, whichever plugin reads those marks.

    Of each pair, the one that pytest runs later depends on the other.
    """
    texts = [[text for mark in own for text in texts_of(mark)] for own in marks]
    wanted = {text for own in texts for text in own}
    if not wanted:
        return
    bearers: dict[str, list[int]] = {}
    for index, item in enumerate(items):
        for name in wanted.intersection(names_of(item, marks[index])):
            bearers.setdefault(name, []).append(index)

    for index, item in enumerate(items):
        for text in texts[index]:
            named = [other for other in bearers.get(text, []) if other != index]
            # Many files may have a test of one name, and then the nearest is meant.
            file = item.nodeid.partition("::")[0] + "::"
            in_same_file = [other for other in named if items[other].nodeid.startswith(file)]
            for other in in_same_file or named:
                yield min(index, other), max(index, other)


def texts_of(mark: Any) -> Iterator[str]:
    """Lists the strings among a mark's arguments, apart from the name that it gives its test."""
    keyword_values = [value for keyword, value in mark.kwargs.items() if keyword != "name"]
    for value in [*mark.args, *keyword_values]:
        values = value if isinstance(value, (list, tuple, set, frozenset)) else [value]
        yield from (text for text in values if isinstance(text, str))


def names_of(item: pytest.Item, marks: list[Any]) -> set[str]:
    """Lists the ways to name a test: any ending of its id, or of its function's or class's id."""
    names = {mark.kwargs["name"] for mark in marks if isinstance(mark.kwargs.get("name"), str)}
    path, _, rest = item.nodeid.partition("::")
    function = rest.partition("[")[0]
    folders = path.split("/")
    for name in (rest, function, function.rpartition("::")[0] or function):
        parts = name.split("::")
        names.update("::".join(parts[start:]) for start in range(len(parts)))
        names.update("/".join(folders[start:]) + "::" + name for start in range(len(folders)))
    return names
