from shop.prices import discount


def test_large():
    if discount(200) != 190:
        raise AssertionError(f"the price is {discount(200)}")


def test_small():
    assert discount(5) == 5
