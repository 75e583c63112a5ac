from shop.prices import checkout


class Customer:
    def __init__(self, name):
        self.name = name
        self.orders: list[Order] = []

    def spent(self):
        return sum(order.price() for order in self.orders)


class Order:
    def __init__(self, customer: Customer, total, weight):
        self.total = total
        self.weight = weight
        customer.orders.append(self)

    def price(self):
        return checkout(self.total, self.weight)
