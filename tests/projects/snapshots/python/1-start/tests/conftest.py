"""Gives each test a fixed duration, since durations are printed and affect the order of tests."""

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    outcome = yield
    outcome.get_result().duration = len(item.name) / 64 if call.when == "call" else 0
