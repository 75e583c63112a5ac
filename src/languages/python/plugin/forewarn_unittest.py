"""Runs unittest or Django's runner, and has it follow the plan and report each test to forewarn.

The arguments are those that Python would get: a script, or `-m` and a module, and then its own.
"""

from __future__ import annotations

import json
import os
import runpy
import sys
import unittest
from typing import Any

import forewarn_start
from forewarn_events import REQUEST, is_forked_child
from forewarn_unittest_suite import PlannedSuite

run_plain_suite = unittest.TestSuite.run


def run_suite(suite: unittest.TestSuite, result: Any, debug: bool = False) -> Any:
    """Every runner ends up here. A test that runs a suite of its own is left to do so."""
    if PlannedSuite.is_running:
        return run_plain_suite(suite, result, debug)
    PlannedSuite.is_running = True
    try:
        PlannedSuite(suite, result).run_with(run_plain_suite)
    finally:
        PlannedSuite.is_running = False
    forewarn_start.warn_of_installed_copies()
    if not is_forked_child():
        # Apart from our events, the runner's only account of its failures is its exit status.
        with open(REQUEST["summary"], "w", encoding="utf-8") as summary_file:
            json.dump({"failures": [], "has_unchecked_threshold": False}, summary_file)
    return result


def main() -> None:
    suite_type: Any = unittest.TestSuite
    suite_type.run = run_suite
    # Django's workers would run the tests out of our sight.
    os.environ["DJANGO_TEST_PROCESSES"] = "1"
    if sys.argv[1] == "-m":
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        del sys.argv[0]
        sys.argv[0] = os.path.abspath(sys.argv[0])
        sys.path.insert(0, os.path.dirname(sys.argv[0]))
        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
