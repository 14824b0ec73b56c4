"""Work in a second process: to use another core, or to be able to stop it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from nifcat.runtime.errors import NifcatError
from nifcat.runtime.feedback import PROGRESS_THREAD
from nifcat.runtime.speedups import are_speedups_allowed

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_two_processes(
    job: Callable[[T], R], items: Sequence[T], costs: Sequence[int]
) -> list[R]:
    """Apply `job` to each item, with about half of the cost in a child process.

    All the work stays in this process unless the caller allows speed-ups and a fork is safe.
    """
    if len(items) < 2 or not (are_speedups_allowed() and _is_safe_to_fork()):
        return [job(item) for item in items]

    def run_share(indexes: list[int]) -> dict[int, R]:
        return {index: job(items[index]) for index in sorted(indexes)}

    parents_share, childs_share = _split_evenly(costs)
    with run_forked(lambda: run_share(childs_share)) as wait_for_child:
        results = run_share(parents_share) | wait_for_child(None)
    return [results[index] for index in range(len(items))]


def _is_safe_to_fork() -> bool:
    """A child could wait for ever on a lock that another thread held at the time of the fork."""
    if sys.platform != "linux" or not hasattr(os, "fork") or CORES < 2:
        return False
    others = [
        thread for thread in threading.enumerate() if thread is not threading.current_thread()
    ]
    is_alone = all(thread.name == PROGRESS_THREAD for thread in others)
    return is_alone and multiprocessing.parent_process() is None


def _split_evenly(costs: Sequence[int]) -> tuple[list[int], list[int]]:
    """Deal the indexes into two shares: the costliest first, each to the lighter share."""
    shares: tuple[list[int], list[int]] = ([], [])
    totals = [0, 0]
    for index in sorted(range(len(costs)), key=costs.__getitem__, reverse=True):
        lighter = totals.index(min(totals))
        shares[lighter].append(index)
        totals[lighter] += costs[index]
    return shares


@contextmanager
def run_forked(job: Callable[[], R]) -> Iterator[Callable[[float | None], R]]:
    """Run `job` in a child process, which is killed when the block ends.

    The block gets a function that waits for the job's result, for some seconds or for ever. That
    function raises what the job raised, or `TimeoutError`.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work() -> None:
        # Ctrl-C reaches the parent too, and the parent then ends this process.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        receiver.close()
        with suppress(BrokenPipeError):
            try:
                sender.send((job(), None))
            except Exception as error:
                sender.send((None, error))

    def wait_for_result(seconds: float | None) -> R:
        if not receiver.poll(seconds):
            raise TimeoutError
        try:
            value, error = receiver.recv()
        except EOFError:
            raise NifcatError("a worker process died, most probably for lack of memory.") from None
        if error:
            raise error
        return cast(R, value)

    child = context.Process(target=work, daemon=True)
    child.start()
    sender.close()
    try:
        yield wait_for_result
    finally:
        child.kill()
        child.join()
        receiver.close()
