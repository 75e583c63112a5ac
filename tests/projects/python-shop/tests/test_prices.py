from shop.prices import checkout, discount, shipping


def test_small():
    assert discount(50) == 50


def test_light():
    assert shipping(1) == 3


def test_checkout():
    assert checkout(200, 9) == 199
