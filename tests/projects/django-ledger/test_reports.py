import pytest


@pytest.mark.dependency(depends=["books opened"], scope="session")
def test_report():
    print("unedited")
