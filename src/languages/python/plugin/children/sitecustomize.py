"""Python imports this as it starts, in each process that a test starts."""

import os
import sys


def start() -> None:
    own_folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != own_folder]
    # The test may have kept only a part of the import path.
    sys.path.append(os.path.dirname(own_folder))
    import forewarn_child_lines

    sys.path.pop()
    forewarn_child_lines.start()

    # This module hides any other of its name, which must still run.
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this_module)


start()
