"""The comparisons are not bare asserts, whose messages depend on the version of pytest."""

import pytest
from shop.prices import checkout, discount, shipping


def expect(actual, expected):
    if actual != expected:
        raise AssertionError(f"expected {expected}, but got {actual}")


def test_small_total():
    expect(discount(50), 50)


def test_large_total():
    expect(discount(200), 190)


@pytest.mark.parametrize("weight", [1, 5])
def test_light(weight):
    expect(shipping(weight), 3)


def test_checkout():
    expect(checkout(200, 9), 199)


@pytest.mark.skip(reason="nothing is free yet")
def test_free_shipping():
    expect(shipping(0), 0)
