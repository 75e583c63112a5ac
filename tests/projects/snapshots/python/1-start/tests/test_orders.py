from shop.orders import Customer, Order
from shop.receipts import heading


class TestCustomer:
    def test_spent(self):
        customer = Customer("Ada")
        Order(customer, 20, 1)
        assert customer.spent() == 23


def test_heading():
    assert heading("Ada") == "Receipt for Ada"
