"""Which of the collected tests run, and in what order."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

NEIGHBOURS = 100


def function_of(test: str) -> str:
    path, separator, rest = test.partition("::")
    return path + separator + rest.partition("[")[0]


def is_named(test: str, names: set[str]) -> bool:
    """A name may be of the test, of its function without parameters, of its class or of its file."""
    parts = function_of(test).split("::")
    return test in names or any("::".join(parts[: n + 1]) in names for n in range(len(parts)))


def nearest(places: list[int], total: int) -> list[int]:
    """Tests written next to each other tend to run the same code, and so tell most about it."""
    gaps = range(1, NEIGHBOURS + 1)
    near = dict.fromkeys(place + step for gap in gaps for place in places for step in (-gap, gap))
    taken = set(places)
    return [place for place in near if 0 <= place < total and place not in taken][:NEIGHBOURS]


def is_ours(test: str, share: Mapping[str, Any] | None) -> bool:
    if share is None:
        return True
    function = function_of(test)
    shard = share["dealt"].get(function, zlib.crc32(function.encode()) % share["count"])
    return bool(shard == share["index"])


def choose(tests: Sequence[str], plan: Mapping[str, Any]) -> tuple[list[int], list[int]]:
    """The places of the tests to run, and of the neighbours to run after them while there is time."""
    places = list(range(len(tests)))
    if plan["only"] is not None:
        wanted = set(plan["only"])
        places = [place for place in places if is_named(tests[place], wanted)]
    near = nearest(places, len(tests)) if plan["neighbours"] else []

    left_out, share = set(plan["plan"]["leave_out"]), plan["plan"]["share"]
    ranks = {test: rank for rank, test in enumerate(plan["plan"]["order"])}

    def runs(test: str) -> bool:
        is_left_out = test in left_out or (test not in ranks and function_of(test) in left_out)
        return is_ours(test, share) and not is_left_out

    def rank(place: int) -> int:
        if plan["plan"]["keeps_order"]:
            return 0
        return ranks.get(tests[place], ranks.get(function_of(tests[place]), -1))

    return sorted((place for place in places if runs(tests[place])), key=rank), near
