"""The processes that start queries for the server's threads.

Each query runs in a fork, so that it can be stopped. A process with threads cannot fork safely, so
these are forked before the first thread starts, and each then forks for one query at a time.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import LifoQueue

from pyoxigraph import Store
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from nifcat.publishing.serving.limits import Limits
from nifcat.publishing.serving.sandbox import QueryRequest, run_query

QUERIES_AT_ONCE = 16
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}

RunQuery = Callable[[QueryRequest], bytes]
"""Returns the serialised answer, or raises the HTTP error that says why there is none."""


@contextmanager
def start_query_pool(store: Store, limits: Limits) -> Iterator[RunQuery]:
    """Give a function that any thread may call until the block ends."""
    context = multiprocessing.get_context("fork")
    idle: LifoQueue[Connection] = LifoQueue()
    processes = []

    def run(query: QueryRequest) -> bytes:
        connection = idle.get()
        try:
            connection.send(query)
            answer: bytes | HTTPException = connection.recv()
        except (EOFError, OSError):
            raise ServiceUnavailable("A process of the server has died. Restart it.") from None
        finally:
            idle.put(connection)
        if isinstance(answer, HTTPException):
            raise answer
        return answer

    try:
        with _hold_back_stop_signals():
            for _ in range(QUERIES_AT_ONCE):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(theirs, store, limits, os.getpid()))
                process.start()
                theirs.close()
                processes.append(process)
                idle.put(ours)
        yield run
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


@contextmanager
def _hold_back_stop_signals() -> Iterator[None]:
    """A child that is interrupted before `_work` begins would go on in its parent's code."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(connection: Connection, store: Store, limits: Limits, server: int) -> None:
    """Answer queries for as long as the `server` process lives."""
    # Ctrl-C reaches the server too. It then asks this process to end, which stops its query.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(EOFError, OSError, KeyboardInterrupt):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        while os.getppid() == server:
            if connection.poll(0.5):
                try:
                    connection.send(run_query(store, connection.recv(), limits))
                except HTTPException as error:
                    connection.send(error)
