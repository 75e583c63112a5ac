"""A scope either has all its lines or a blind spot, and the next scope is traced again."""

import sys
import threading
from unittest import mock

import pytest

SOURCE = """\
def target():
    return 1
def recurse():
    recurse()
def other_tracer(_frame, _event, _argument):
    return None
"""

needs_monitoring = pytest.mark.skipif(sys.version_info < (3, 12), reason="needs sys.monitoring")


@pytest.fixture
def code(load):
    return load("sample.py", SOURCE)


def has_target(scope):
    return 2 in scope.own_lines().get("sample.py", [])


def remove_the_trace_function(code):
    sys.settrace(None)
    code["target"]()


def remove_it_for_a_while(code):
    original = sys.gettrace()
    remove_the_trace_function(code)
    sys.settrace(original)


def leave_another_behind(code):
    sys.settrace(mock.Mock(return_value=None))
    code["target"]()


def survive_a_recursion_error(code):
    with pytest.raises(RecursionError):
        code["recurse"]()
    code["target"]()


def measure_with_coverage_py(code):
    coverage = pytest.importorskip("coverage").Coverage(data_file=None, config_file=False)
    coverage.set_option("run:disable_warnings", ["no-data-collected"])
    coverage.start()
    code["target"]()
    coverage.stop()


def run_in_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


@pytest.fixture(autouse=True)
def remove_the_other_tracer():
    yield
    if isinstance(sys.gettrace(), mock.Mock):
        sys.settrace(None)


@pytest.mark.parametrize("is_in_thread", [False, True])
@pytest.mark.parametrize(
    "disturb",
    [
        remove_the_trace_function,
        remove_it_for_a_while,
        leave_another_behind,
        survive_a_recursion_error,
        measure_with_coverage_py,
    ],
)
def test_nothing_is_missed_in_silence(code, traced, disturb, is_in_thread):
    if disturb is measure_with_coverage_py:
        pytest.importorskip("coverage")
    if is_in_thread:
        disturbed = traced(lambda: run_in_thread(lambda: disturb(code)))
    else:
        disturbed = traced(lambda: disturb(code))
    assert has_target(disturbed) or disturbed.blind_spot

    for following in (traced(code["target"]), traced(lambda: run_in_thread(code["target"]))):
        assert following.own_lines()["sample.py"] == [2]
        assert following.blind_spot is None


def test_putting_back_the_same_trace_function_loses_nothing(code, traced):
    def do_as_doctest_does():
        sys.settrace(sys.gettrace())
        code["target"]()

    scope = traced(do_as_doctest_does)
    assert has_target(scope)
    assert scope.blind_spot is None


@pytest.mark.parametrize("installer", ["settrace", "setprofile"])
def test_a_trace_function_of_the_project_runs_unseen(code, traced, installer):
    def trace_a_call():
        getattr(sys, installer)(code["other_tracer"])
        code["target"]()
        getattr(sys, installer)(None)

    assert traced(trace_a_call).blind_spot
    assert traced(code["target"]).blind_spot is None


@needs_monitoring
def test_new_code_is_found_while_a_test_has_patched_the_file_functions(load, traced):
    def run_with_patches():
        with mock.patch("os.lstat", side_effect=AssertionError), mock.patch("os.readlink"):
            load("not_seen_before.py", "value = 1")

    assert traced(run_with_patches).own_lines()["not_seen_before.py"] == [1]


def own_tool_id():
    return next(tool for tool in range(6) if sys.monitoring.get_tool(tool) == "forewarn")


@needs_monitoring
@pytest.mark.parametrize(
    "disturb",
    [
        lambda tool: sys.monitoring.free_tool_id(tool),
        lambda tool: sys.monitoring.set_events(tool, 0),
        lambda tool: sys.monitoring.register_callback(tool, sys.monitoring.events.LINE, None),
    ],
)
def test_monitoring_that_was_switched_off_is_noticed(code, traced, disturb):
    code["target"]()
    assert traced(lambda: disturb(own_tool_id())).blind_spot
    for function, line in (("target", 2), ("other_tracer", 6)):
        arguments = [None] * code[function].__code__.co_argcount
        following = traced(lambda: code[function](*arguments))  # noqa: B023
        assert following.own_lines()["sample.py"] == [line]
        assert following.blind_spot is None


@needs_monitoring
def test_another_tool_may_take_the_id_or_restart_all_events(code, traced):
    taken_id = own_tool_id()

    assert traced(lambda: sys.monitoring.use_tool_id(taken_id, "another tool")).blind_spot
    assert sys.monitoring.get_tool(taken_id) == "another tool"
    assert has_target(traced(code["target"]))
    sys.monitoring.free_tool_id(taken_id)
    sys.monitoring.restart_events()
    scope = traced(code["target"])
    assert has_target(scope)
    assert scope.blind_spot is None
