"""These tests look at forewarn's tracer from inside a run, so they pass only under forewarn."""

import os

import pytest
from forewarn_tracing import TRACER


@pytest.fixture
def traced():
    """Gives a function that runs some work as if it were a test, and returns its scope."""

    def run_in_scope(work):
        scope = TRACER.begin_scope()
        try:
            work()
        finally:
            TRACER.end_scope(scope, is_part_of_outer=False)
        return scope

    return run_in_scope


@pytest.fixture
def load(request):
    """Gives a function that runs source code as a file of the project, and returns its names."""

    def run_source(path, source, **names):
        filename = os.path.join(request.config.rootpath, path)
        exec(compile(source, filename, "exec"), names)  # noqa: S102
        return names

    return run_source
