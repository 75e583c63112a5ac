import functools

TABLE = None


def base():
    return 7


def table():
    global TABLE
    if TABLE is None:
        TABLE = {"tea": base()}
    return TABLE


def fee():
    return 2


@functools.cache
def fee_for(_name):
    return fee()


@functools.cache
def checked(_name):
    raise KeyError


def opening():
    return 100


def region():
    return "north"


def greeting():
    return "hello"


def colour():
    return "red"


class Cart:
    def size(self):
        return 0
