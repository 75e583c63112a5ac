"""Runs a piece of work on every core, each time in a forked process that has all we prepared."""

from __future__ import annotations

import gc
import multiprocessing
import os
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeVar

from .request import Request

Result = TypeVar("Result")


class Fault(NamedTuple):
    """Why a lane did not finish its work."""

    # The last line names the cause.
    details: str


def in_each_lane(request: Request, work: Callable[[int], Result]) -> list[Result]:
    """`work` gets the number of its lane. One lane's fault must not cost what the others find, so
    it only gives a note, and the search fails only if every lane does.
    """
    # Collecting garbage would otherwise go through all the syntax trees again and again.
    gc.freeze()
    pipes = [start_lane(number, work) for number in range(request.lane_count)]
    results: list[Result] = []
    faults = []
    for pipe in pipes:
        try:
            answer = pipe.recv()
        except EOFError:
            answer = Fault("its process was killed")
        if isinstance(answer, Fault):
            print(answer.details, file=sys.stderr, flush=True)
            faults.append(answer)
        else:
            results.append(answer)
    if not results:
        sys.exit(1)
    if faults:
        cause = faults[0].details.splitlines()[-1]
        count = f"{len(faults)} of {request.lane_count} parallel searches"
        request.emit("note", text=f"{count} stopped early, so less was tried: {cause}")
    return results


def start_lane(number: int, work: Callable[[int], object]) -> Connection:
    """Gives the pipe through which the lane's result or its fault will come."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    if os.fork() == 0:
        try:
            sender.send(work(number))
        except Exception:  # noqa: BLE001
            sender.send(Fault(traceback.format_exc()))
        finally:
            os._exit(0)
    sender.close()
    return receiver
