"""Decides which of the collected tests run, and in what order.

A test's id is `path::Class::function[parameters]`, with the path from the repository's root.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypedDict

MAX_NEIGHBOURS = 30
# A test that the plan does not know is new, and runs before all others.
NEW_TEST_RANK = -1


class Shard(TypedDict):
    """One of the parts into which the suite is split."""

    index: int
    count: int
    # The index of the shard that runs each test function that forewarn knows.
    dealt: dict[str, int]


class Options(TypedDict):
    """What the user asked of the runner. pytest is told of these on its command line."""

    stops_at_first_failure: bool
    debugs_failures: bool


class Plan(TypedDict):
    """The order of the tests, and those that do not run."""

    order: list[str]
    # The tests run in pytest's own order, whatever `order` says.
    keeps_order: bool
    leave_out: list[str]
    share: Shard | None
    options: Options


class Request(TypedDict):
    """What forewarn asks of this run, in the JSON file that FOREWARN_PLAN names."""

    # The root of the checkout whose tests run.
    root: str
    # The root of the user's checkout, which differs from `root` in a scratch checkout.
    origin: str
    # The file to which events are added.
    events: str
    # The file that gets the stack of each thread when forewarn sends SIGUSR2 after a hang.
    stacks: str
    # The file that gets pytest's own account of the run, once that is over.
    summary: str
    # The file that gets all output, unless the run is on the user's terminal.
    log: str
    # The file that gets a list of the libraries which the tests load, if a server wants one.
    survey: str | None
    # The files of tests that are known to load, and of which nothing runs.
    unloaded_files: list[str]
    coverage: bool
    # The tests, classes, files or folders to run. With None, everything runs.
    only: list[str] | None
    # Tests that lie near those in `only` run too, while there is time.
    neighbours: bool
    plan: Plan
    # The names of the project's top-level packages.
    packages: list[str]


class Ties(NamedTuple):
    """What binds the collected tests to each other. Each test goes by its index among them."""

    # Each pair is a test that another is declared to depend on, and that other test.
    dependencies: list[tuple[int, int]]
    # The tests of each list share a fixture.
    fixture_users: list[list[int]]


def requested_tests(tests: Sequence[str], ties: Ties, only: list[str] | None) -> list[int]:
    """Lists the tests that were asked for, and those that they depend on."""
    if only is None:
        return list(range(len(tests)))
    names = set(only)
    named = {index for index, test in enumerate(tests) if is_named(test, names)}
    return sorted(with_prerequisites(named, ties))


def chosen_tests(tests: Sequence[str], ties: Ties, plan: Plan) -> set[int]:
    """Finds the tests that the plan runs, with all that are declared to go with them."""
    planned = set(plan["order"])
    left_out = set(plan["leave_out"])
    # Tests that depend on each other go to the shard of the first of them.
    leaders = group_leaders(len(tests), ties.dependencies)
    chosen = set()
    for index, test in enumerate(tests):
        # Leaving a function out spares those of its parameters that are planned by name.
        is_left_out = test in left_out or (test not in planned and function_of(test) in left_out)
        if not is_left_out and is_in_shard(tests[leaders[index]], plan["share"]):
            chosen.add(index)
    # What a test leaves behind is an input of those that depend on it, so they run with it.
    return with_prerequisites(reachable(chosen, ties.dependencies), ties)


def planned_order(tests: Sequence[str], ties: Ties, plan: Plan) -> list[int]:
    """Sorts all the tests, including those that will not run.

    Tied tests run together and in pytest's own order, where the plan puts the first of them.
    """
    ranks = {test: len(plan["order"]) for test in plan["leave_out"]}
    ranks.update((test, rank) for rank, test in enumerate(plan["order"]))
    leaders = group_leaders(len(tests), [*ties.dependencies, *ties.fixture_users])
    group_ranks: dict[int, int] = {}
    for test, leader in zip(tests, leaders):
        rank = ranks.get(test, ranks.get(function_of(test), NEW_TEST_RANK))
        group_ranks[leader] = min(rank, group_ranks.get(leader, rank))
    return sorted(
        range(len(tests)), key=lambda index: (group_ranks[leaders[index]], leaders[index])
    )


def group_leaders(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """Gives, for each test, the first test to which any chain of links leads from it."""
    leaders = list(range(count))

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for link in links:
        joined = {leader_of(index) for index in link}
        first = min(joined)
        for leader in joined:
            leaders[leader] = first
    return [leader_of(index) for index in range(count)]


def with_prerequisites(indexes: set[int], ties: Ties) -> set[int]:
    backwards = [(dependent, prerequisite) for prerequisite, dependent in ties.dependencies]
    return reachable(indexes, backwards)


def reachable(start: set[int], edges: list[tuple[int, int]]) -> set[int]:
    """Follows the edges, each from its first index to its second, as far as they lead."""
    targets: dict[int, list[int]] = {}
    for source, target in edges:
        targets.setdefault(source, []).append(target)
    reached = set(start)
    pending = list(start)
    while pending:
        for target in targets.get(pending.pop(), []):
            if target not in reached:
                reached.add(target)
                pending.append(target)
    return reached


def function_of(test: str) -> str:
    """Removes the parameters from an id. The path may hold brackets too, and keeps them."""
    path, separator, name = test.partition("::")
    return path + separator + name.partition("[")[0]


def is_named(test: str, names: set[str]) -> bool:
    """Says whether `names` has the test, its function, one of its classes, its file or a folder."""
    parts = function_of(test).split("::")
    folders = [parts[0][: index + 1] for index, letter in enumerate(parts[0]) if letter == "/"]
    if test in names or not names.isdisjoint(folders):
        return True
    return any("::".join(parts[:length]) in names for length in range(1, len(parts) + 1))


def is_in_shard(test: str, shard: Shard | None) -> bool:
    if shard is None:
        return True
    function = function_of(test)
    # A function that was not dealt goes by a checksum, on which all the shards agree.
    by_checksum = zlib.crc32(function.encode()) % shard["count"]
    return shard["dealt"].get(function, by_checksum) == shard["index"]


def nearest(indexes: list[int], total: int) -> list[int]:
    """Lists the other tests that lie closest to these, the closest first.

    Tests written next to each other tend to run the same code, and so tell most about it.
    """
    seen = set(indexes)
    neighbours = []
    for distance in range(1, MAX_NEIGHBOURS + 1):
        for index in indexes:
            for candidate in (index - distance, index + distance):
                if 0 <= candidate < total and candidate not in seen:
                    seen.add(candidate)
                    neighbours.append(candidate)
    return neighbours[:MAX_NEIGHBOURS]
