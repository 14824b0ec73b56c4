"""Keeping the cycle collector out of the way of jobs that build millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from nifcat.runtime.speedups import are_speedups_allowed


@contextmanager
def pause_collector() -> Iterator[None]:
    """Switch the garbage collector off within the block, if the caller allows speed-ups.

    A corpus holds no reference cycles, yet searching for them takes a third of the reading time.
    """
    if not (are_speedups_allowed() and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
