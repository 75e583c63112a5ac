"""Each scope is credited with what ran in it, however that code came to run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from forewarn_tracing import TRACER

SOURCE = """\
def first():
    return 1
def second():
    return 2
def short(): return 3
anonymous = lambda: 1 / 0
def paused():
    try:
        while True:
            yield
    except LookupError:
        yield
def last_words():
    return (yield)
"""


@pytest.fixture
def code(load):
    return load("sample.py", SOURCE)


def lines_in(scope):
    assert scope.blind_spot is None
    return scope.own_lines().get("sample.py", [])


def test_a_line_belongs_to_the_innermost_scope(code):
    outer = TRACER.begin_scope()
    code["first"]()
    inner = TRACER.begin_scope()
    code["first"]()
    code["second"]()
    TRACER.end_scope(inner)
    code["short"]()
    TRACER.end_scope(outer)
    assert lines_in(inner) == [2, 4]
    assert lines_in(outer) == [2, 5]
    assert outer.all_traces() >= inner.own_traces


def test_a_body_on_the_line_of_its_header_is_seen_every_time(code, traced):
    def call_both():
        code["short"]()
        with pytest.raises(ZeroDivisionError):
            code["anonymous"]()

    for _ in range(3):
        assert lines_in(traced(call_both)) == [5, 6]


def test_an_empty_module_has_a_line(load, traced):
    assert lines_in(traced(lambda: load("sample.py", ""))) == [1]


def test_a_template_is_not_traced(load, traced):
    scope = traced(lambda: load("page.html", "title = 1"))
    assert "page.html" not in scope.own_lines()


def test_equal_code_in_two_files_is_kept_apart(code, load, traced):
    twin = load("twin.py", SOURCE)
    traced(code["first"])
    scope = traced(twin["first"])
    assert lines_in(scope) == []
    assert scope.own_lines()["twin.py"] == [2]


def test_a_generator_counts_for_each_scope_that_resumes_it(code, traced):
    generator = code["paused"]()
    for _ in range(3):
        assert 10 in lines_in(traced(lambda: next(generator)))
    assert {11, 12} <= set(lines_in(traced(lambda: generator.throw(LookupError()))))

    ending = code["last_words"]()
    next(ending)
    assert 14 in lines_in(traced(lambda: next(ending, None)))


def test_a_thread_counts_for_each_scope_that_it_works_for(code, traced):
    with ThreadPoolExecutor(max_workers=1) as pool:
        for _ in range(3):
            assert lines_in(traced(lambda: pool.submit(code["second"]).result())) == [4]


def test_a_task_counts_for_each_scope_in_which_it_runs(load, traced):
    source = "async def serve(queue):\n    while await queue.get():\n        queue.task_done()\n"
    serve = load("sample.py", source)["serve"]

    async def start():
        queue = asyncio.Queue()
        return queue, asyncio.ensure_future(serve(queue))

    loop = asyncio.new_event_loop()
    queue, task = loop.run_until_complete(start())
    for _ in range(3):
        queue.put_nowait(True)
        assert lines_in(traced(lambda: loop.run_until_complete(queue.join()))) == [2, 3]
    queue.put_nowait(False)
    loop.run_until_complete(task)
    loop.close()
