import pytest

POSTINGS = []


@pytest.mark.order(1)
def test_post():
    POSTINGS.append(5)


@pytest.mark.order(2)
def test_balance():
    assert sum(POSTINGS) == 5, "unedited"


@pytest.mark.dependency(name="books opened")
def test_open():
    pass


@pytest.mark.dependency()
def test_unrelated():
    pass
