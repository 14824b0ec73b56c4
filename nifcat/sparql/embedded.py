"""The embedded store, used a batch of documents at a time so that memory stays bounded."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.rdf import turtle
from nifcat.runtime.parallel import CORES
from nifcat.sparql.answers import Answer
from nifcat.sparql.queries import Select

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH = 10_000
"""Annotations in one store. Larger stores are slower for each triple, and gain nothing."""
WORKERS = min(4, CORES)


def load(graphs: Mapping[str, str]) -> Select:
    """Load Turtle, which may use the usual NIF prefixes, into the graphs of a new store."""
    store = Store()
    for name, text in graphs.items():
        graph = NamedNode(name)
        store.load(turtle.format_prefixes() + text, RdfFormat.TURTLE, to_graph=graph, lenient=True)

    return lambda query: Answer.of(store.query(query)).rows


def split_into_batches(
    items: Iterable[Item], size: Callable[[Item], int], total: int
) -> Iterator[list[Item]]:
    """Runs of items, small enough to bound memory and to give each core one."""
    limit = min(BATCH, max(500, total // WORKERS + 1))
    batch, filled = [], 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= limit:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def map_in_threads(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on several cores, which works since the store releases the interpreter lock."""
    pool = ThreadPoolExecutor(WORKERS)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) > WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
