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

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    """Only a fork starts quickly enough, and it is safe only where no stranger's thread runs."""
    alone = all(
        t is threading.current_thread() or t.name == "nifcat" for t in threading.enumerate()
    )
    return sys.platform == "linux" and CORES > 1 and alone and not multiprocessing.parent_process()


def map_in_two_processes(
    job: Callable[[T], R], items: Sequence[T], costs: Sequence[int]
) -> list[R]:
    """`map`, with about half of the cost done in a child process where that is safe."""
    if len(items) < 2 or not _can_fork():
        return [job(item) for item in items]
    mine: list[int] = []
    theirs: list[int] = []
    for index in sorted(range(len(items)), key=lambda i: -costs[i]):
        min(mine, theirs, key=lambda share: sum(costs[i] for i in share)).append(index)

    with run_forked(lambda: {index: job(items[index]) for index in sorted(theirs)}) as result:
        done = {index: job(items[index]) for index in sorted(mine)} | result(None)
    return [done[index] for index in range(len(items))]


@contextmanager
def run_forked(job: Callable[[], R]) -> Iterator[Callable[[float | None], R]]:
    """Run `job` in a child process, which is ended with the block.

    The block gets a function that waits, for some seconds or for ever, for the job's result.
    """

    def work() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        receiver.close()
        with suppress(BrokenPipeError):
            try:
                sender.send((job(), None))
            except Exception as error:
                sender.send((None, error))

    def result(seconds: float | None) -> R:
        if not receiver.poll(seconds):
            raise TimeoutError
        try:
            value, error = receiver.recv()
        except EOFError:
            raise NifcatError("a worker process died, most probably for lack of memory.") from None
        if error:
            raise error
        return cast(R, value)

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=work, daemon=True)
    child.start()
    sender.close()
    try:
        yield result
    finally:
        child.kill()
        child.join()
        receiver.close()
