"""Using a second core for work that holds the interpreter lock."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import TypeVar

from nifcat.errors import NifcatError

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    """Only a fork starts quickly enough, and it is safe only where no stranger's thread runs."""
    alone = all(
        t is threading.current_thread() or t.name == "nifcat" for t in threading.enumerate()
    )
    return sys.platform == "linux" and CORES > 1 and alone and not multiprocessing.parent_process()


def shared_out(job: Callable[[T], R], items: Sequence[T], costs: Sequence[int]) -> list[R]:
    """`map`, with about half of the cost done in a child process where that is safe."""
    if len(items) < 2 or not _can_fork():
        return [job(item) for item in items]
    mine: list[int] = []
    theirs: list[int] = []
    for index in sorted(range(len(items)), key=lambda i: -costs[i]):
        min(mine, theirs, key=lambda share: sum(costs[i] for i in share)).append(index)

    def work(results: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        receiver.close()
        try:
            results.send({index: job(items[index]) for index in sorted(theirs)})
        except BrokenPipeError:
            pass
        except Exception as error:
            results.send(error)

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=work, args=[sender], daemon=True)
    child.start()
    sender.close()
    try:
        done = {index: job(items[index]) for index in sorted(mine)}
        answer = receiver.recv()
    except EOFError:
        raise NifcatError("a worker process died, most probably for lack of memory.") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if isinstance(answer, Exception):
        raise answer
    done |= answer
    return [done[index] for index in range(len(items))]
