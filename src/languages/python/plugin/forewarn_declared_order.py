"""Lets the project and its plugins correct the planned order.

They declare an order by sorting the tests in `pytest_collection_modifyitems`. What they made of
pytest's order does not show which parts of it they care about, so they are given the planned order
as well. That happens in a forked copy of the process, since a hook may do more than sort, and
expects to be called once.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

import pytest

HOOK = "pytest_collection_modifyitems"
# With these options, the user has asked pytest for an order.
ORDER_OPTIONS = ("failedfirst", "lf", "newfirst", "stepwise")
# The copy has none of the other threads, so it could wait for ever for a lock that one held.
TIME_LIMIT_SECONDS = 30
# The audit events, apart from opening a file, with which a hook would act outside its process.
OUTWARD_EVENTS = (
    "os.exec",
    "os.mkdir",
    "os.posix_spawn",
    "os.remove",
    "os.rename",
    "os.rmdir",
    "os.system",
    "socket.connect",
    "socket.send",
    "sqlite3.connect",
    "subprocess.",
)


def within_declared_order(session: pytest.Session, order: list[int]) -> list[int]:
    """Corrects an order of indexes into the session's tests. In doubt, it gives pytest's own."""
    own_order = sorted(order)
    if any(session.config.getoption(option, False) for option in ORDER_OPTIONS):
        return own_order
    plugins = session.config.pluginmanager
    implementations = getattr(plugins.hook, HOOK).get_hookimpls()
    # pytest's own hooks only drop tests and group them by fixture, which the plan has allowed for.
    built_in = [
        implementation.plugin
        for implementation in implementations
        if implementation.function.__module__.startswith("_pytest.")
    ]
    if len(built_in) == len(implementations):
        return order
    hook = plugins.subset_hook_caller(HOOK, built_in)
    try:
        return sort_in_a_copy(session, hook, order)
    except (OSError, ValueError):
        return own_order


def sort_in_a_copy(session: pytest.Session, hook: Any, order: list[int]) -> list[int]:
    """Raises ValueError if the copy gives no answer."""
    reading_end, writing_end = os.pipe()
    with warnings.catch_warnings():
        # Python warns of a fork in a process that has threads.
        warnings.simplefilter("ignore")
        child = os.fork()
        if child == 0:
            answer_and_exit(session, hook, order, writing_end)
    os.close(writing_end)
    with open(reading_end, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    corrected: list[int] = json.loads(answer)
    return corrected


def answer_and_exit(session: pytest.Session, hook: Any, order: list[int], pipe: int) -> NoReturn:
    """Writes the hooks' order to the pipe, if they sort by what each test is.

    Hooks that go by position instead, as when they reverse the tests or take every other one, show
    that by changing their own result. Only pytest's order is right for those.
    """
    try:
        with open(pipe, "w", encoding="utf-8") as answer:
            isolate_process(pipe)
            indexes = {id(item): index for index, item in enumerate(session.items)}
            items = session.items
            items[:] = [items[index] for index in order]
            results = []
            for _ in range(2):
                hook(session=session, config=session.config, items=items)
                results.append([indexes[id(item)] for item in items])
            if results[0] == results[1] and sorted(results[0]) == sorted(order):
                json.dump(results[0], answer)
    finally:
        os._exit(0)


def isolate_process(kept_descriptor: int) -> None:
    """Keeps this process from repeating whatever the hooks print, write or send."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(TIME_LIMIT_SECONDS)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor != kept_descriptor:
            os.dup2(nowhere, descriptor)
    sys.addaudithook(exit_before_acting_outward)


def exit_before_acting_outward(event: str, arguments: tuple[Any, ...]) -> None:
    opens_for_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if opens_for_writing or event.startswith(OUTWARD_EVENTS):
        os._exit(0)
