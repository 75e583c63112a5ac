"""Keeps our wrappers out of tracebacks. Some code tells errors apart by how deep those are."""

from __future__ import annotations

import sys


def drop_own_frame(error: BaseException) -> None:
    """Call this from the `except` block of a wrapper, and follow it with a bare `raise`."""
    traceback = error.__traceback__ and error.__traceback__.tb_next
    error.__traceback__ = traceback
    if sys.version_info < (3, 11):
        # Here `raise` takes the traceback from the interpreter's own state, which only C can set.
        import ctypes

        state = [ctypes.py_object(part) for part in (type(error), error, traceback)]
        for part in state:
            ctypes.pythonapi.Py_IncRef(part)
        ctypes.pythonapi.PyErr_SetExcInfo(*state)
