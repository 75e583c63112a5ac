"""Runs one search. The only argument is the path of the request."""

from __future__ import annotations

import os
import sys
import time

from .cover import CoveringLane
from .lanes import in_each_lane
from .preparation import Preparation
from .request import Checkout, Request, load
from .search import Lane, SeedResult
from .sides import ServerFailed, ServerSettings, Side, start_server, wait_until_ready

# The seeds may take this share of the time.
SEED_SHARE = 0.35


def address_of(request: Request, side: str) -> str:
    return os.path.join(request.folder, side, "socket")


def settings_for(preparation: Preparation, checkout: Checkout, side: str) -> ServerSettings:
    request = preparation.request
    roots = [each.root for each in (request.old, request.new) if each is not None]
    return ServerSettings(
        root=checkout.root,
        address=address_of(request, side),
        suites=preparation.suites,
        probes=preparation.change.probes if side == "new" else [],
        production_files=request.production_files,
        getters=preparation.getters,
        unstable_texts=[*roots, request.folder],
        request=request,
    )


def open_lane(preparation: Preparation, number: int) -> Lane:
    request = preparation.request
    new = Side(address_of(request, "new"))
    if request.old is None:
        return CoveringLane(preparation, number, None, new)
    return Lane(preparation, number, Side(address_of(request, "old")), new)


def search(request: Request, deadline: float) -> None:
    preparation = Preparation(request)
    change = preparation.change
    request.emit("change", statements=len(preparation.changed_probes))
    if not change.probes and not change.has_unprobed_part:
        return
    checkouts = {"new": request.new, "old": request.old}
    servers = {
        side: start_server(request, checkout, settings_for(preparation, checkout, side))
        for side, checkout in checkouts.items()
        if checkout is not None
    }
    preparation.finish()
    for side, server in servers.items():
        try:
            wait_until_ready(server, address_of(request, side), deadline)
        except ServerFailed:
            request.emit("no_server", side=side)
            return

    now = time.monotonic()
    seeds_deadline = now + (deadline - now) * SEED_SHARE
    results: list[SeedResult] = []
    for own_results in in_each_lane(
        request, lambda number: open_lane(preparation, number).try_seeds(seeds_deadline)
    ):
        results += own_results
    reaching = sum(bool(result.run.reaching_statements) for result in results)
    request.emit("seeds", count=len(preparation.seeds), reaching=reaching)
    in_each_lane(request, lambda number: open_lane(preparation, number).search(results, deadline))


def main() -> None:
    request = load(sys.argv[1])
    # forewarn ends the servers, with all else in this process group.
    search(request, time.monotonic() + request.seconds)


main()
