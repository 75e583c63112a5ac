import pytest
from ledger.models import Account


@pytest.mark.django_db
def test_migrated_row():
    assert Account.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_flushing():
    assert Account.objects.create(number=1), "unedited"
