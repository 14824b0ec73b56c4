"""The caller's permission for the two speed-ups that affect the whole process."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowed = ContextVar("speedups", default=False)


@contextmanager
def allow_speedups() -> Iterator[None]:
    """Within the block, let nifcat pause the garbage collector and fork a second process.

    Both make large sets quicker to read and score. Both also affect the program around nifcat, so
    a library call does neither unless it is allowed to. The command line always allows them.
    The permission holds for the calling thread only.
    """
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def are_speedups_allowed() -> bool:
    return _allowed.get()
