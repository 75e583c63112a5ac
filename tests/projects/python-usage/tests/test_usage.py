"""Each test depends on something that its own coverage does not show."""

import os
import sys
from pathlib import Path

import pytest
from shop import rates


@pytest.fixture(scope="module")
def till():
    return rates.opening()


def test_table_one():
    assert rates.greeting()
    assert rates.table()["tea"] == 7


def test_table_two():
    assert rates.table()["tea"] == 7


def test_cache_one():
    assert rates.greeting()
    assert rates.fee_for("tea") == 2


def test_cache_two():
    assert rates.fee_for("tea") == 2


def test_fixture(till):
    assert till == 100


def test_fixture_by_name(request):
    assert request.getfixturevalue("till") == 100


def test_helper_one():
    import sample_app

    assert sample_app.COLOUR == "red"


def test_helper_two():
    from sample_app import COLOUR

    assert COLOUR == "red"


def test_listing():
    assert os.listdir("samples") == ["first.txt"]


def test_absent_file():
    assert not Path("closed.flag").exists()


def test_variable():
    assert os.environ.get("SHOP_STATE") is None


def test_cart():
    assert rates.Cart().size() == 0


def test_cached_function_that_raises():
    for name in ("tea", "milk"):
        with pytest.raises(KeyError):
            rates.checked(name)


def region():
    if "SHOP_REGION" not in os.environ:
        os.environ["SHOP_REGION"] = rates.region()
    return os.environ["SHOP_REGION"]


def test_region_one():
    assert region() == "north"


def test_region_two():
    assert region() == "north"


def test_a_failed_import_has_no_frame_of_ours():
    try:
        __import__("no_such_module")
    except ImportError:
        assert sys.exc_info()[2].tb_next is None
