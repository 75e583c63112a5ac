def with_tax(total):
    return total * 1.2
