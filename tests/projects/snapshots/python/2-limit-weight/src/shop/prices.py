RATE = 10


def discount(total):
    if total > 100:
        return total - RATE
    return total


def shipping(weight):
    if weight > 50:
        raise ValueError("too heavy")
    if weight > 5:
        return 9
    return 3


def checkout(total, weight):
    return discount(total) + shipping(weight)
