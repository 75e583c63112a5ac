"""Decides which of the collected tests run, and in what order.

A test's id is `path::Class::function[parameters]`, with the path from the repository's root.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

MAX_NEIGHBOURS = 100
# A test that the plan does not know is new, and runs before all others.
NEW_TEST_RANK = -1


class Shard(TypedDict):
    """One of the parts into which the suite is split."""

    index: int
    count: int
    # The index of the shard that runs each test function that forewarn knows.
    dealt: dict[str, int]


class Plan(TypedDict):
    """The order of the tests, and those that do not run."""

    order: list[str]
    # The tests run in pytest's own order, whatever `order` says.
    keeps_order: bool
    leave_out: list[str]
    share: Shard | None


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
    coverage: bool
    # The tests, classes or files to run. With None, everything runs.
    only: list[str] | None
    # Tests that lie near those in `only` run too, while there is time.
    neighbours: bool
    plan: Plan
    # The names of the project's top-level packages.
    packages: list[str]


class Selection(NamedTuple):
    """The tests to run, in order, as indexes into the collected tests."""

    required: list[int]
    neighbours: list[int]


def select(tests: Sequence[str], request: Request) -> Selection:
    """Chooses among the ids of the collected tests."""
    wanted = list(range(len(tests)))
    if request["only"] is not None:
        names = set(request["only"])
        wanted = [index for index in wanted if is_named(tests[index], names)]
    neighbours = nearest(wanted, len(tests)) if request["neighbours"] else []
    return Selection(apply_plan(request["plan"], tests, wanted), neighbours)


def apply_plan(plan: Plan, tests: Sequence[str], indexes: list[int]) -> list[int]:
    """Drops the tests that are left out or belong to another shard, and sorts the rest."""
    ranks = {test: rank for rank, test in enumerate(plan["order"])}
    left_out = set(plan["leave_out"])

    def is_left_out(test: str) -> bool:
        # Leaving a function out spares those of its parameters that are planned by name.
        return test in left_out or (test not in ranks and function_of(test) in left_out)

    def rank_of(test: str) -> int:
        if test in ranks:
            return ranks[test]
        return ranks.get(function_of(test), NEW_TEST_RANK)

    kept = [
        index
        for index in indexes
        if is_in_shard(tests[index], plan["share"]) and not is_left_out(tests[index])
    ]
    if not plan["keeps_order"]:
        kept.sort(key=lambda index: rank_of(tests[index]))
    return kept


def function_of(test: str) -> str:
    """Removes the parameters from an id. The path may hold brackets too, and keeps them."""
    path, separator, name = test.partition("::")
    return path + separator + name.partition("[")[0]


def is_named(test: str, names: set[str]) -> bool:
    """Says whether `names` has the test, its function, one of its classes or its file."""
    if test in names:
        return True
    parts = function_of(test).split("::")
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
