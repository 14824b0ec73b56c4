"""Letting one publication at a time change a store.

A store does not keep two swaps of one graph apart, and may end up with the triples of both. SPARQL
has no locks, so a run writes a claim and goes ahead only if it then sees no other. It keeps adding
beats to its claim. A claim whose beats have stopped was left by a run that was killed, and is
removed. No clocks are compared, since those of two machines may differ.
"""

import copy
import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import notify, track_step
from nifcat.sparql.endpoint import Endpoint

LEASE = 30.0
"""The seconds without a beat after which a claim counts as abandoned."""
_LOCK = "urn:nifcat:lock"
_HAS_BEAT = f"<{_LOCK}> {expand_term('rdf:value')}"
_BEATS = f"GRAPH ?g {{ {_HAS_BEAT} ?beat }}"


class Claim:
    """One run's claim, which is a graph of its own."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._graph = f"{_LOCK}:{secrets.token_hex(8)}"

    def acquire(self) -> None:
        """Wait until this is the store's only claim."""
        last_change: dict[tuple[str, int], float] = {}
        while True:
            if not (others := self._count_beats()):
                self._add_beat(self._endpoint, 0)
                if not (others := self._count_beats()):
                    return
                self.release()
            if not last_change:
                notify(f"Another run is publishing to {self._endpoint}. Waiting for it to end.")
            for graph, beats in others.items():
                now = time.monotonic()
                if now - last_change.setdefault((graph, beats), now) > LEASE:
                    self._endpoint.update(f"DROP SILENT GRAPH {format_iri(graph)}")
            # Two runs that withdrew together must not come back together.
            time.sleep(random.uniform(0.1, 0.6))

    def check(self) -> None:
        """A run that was suspended for long may have lost its claim to another."""
        first_beat = f"ASK {{ GRAPH <{self._graph}> {{ {_HAS_BEAT} 0 }} }}"
        if not self._endpoint.query(first_beat).truth:
            raise ServiceError(f"another run took over {self._endpoint}. Publish again.")

    def release(self) -> None:
        self._endpoint.update(f"DROP SILENT GRAPH <{self._graph}>")

    def beat_until(self, finished: threading.Event) -> None:
        endpoint, number = copy.copy(self._endpoint), 0  # A thread needs its own connection.
        while not finished.wait(LEASE / 6):
            number += 1
            with suppress(ServiceError):
                self._add_beat(endpoint, number)

    def _add_beat(self, endpoint: Endpoint, number: int) -> None:
        endpoint.update(f"INSERT DATA {{ GRAPH <{self._graph}> {{ {_HAS_BEAT} {number} }} }}")

    def _count_beats(self) -> dict[str, int]:
        """Those of each other claim."""
        # The claims change all the time, and an answer of one row is whole whenever it is asked.
        query = f'SELECT (GROUP_CONCAT(STR(?g); separator=" ") AS ?graphs) WHERE {{ {_BEATS} }}'
        graphs = " ".join(row.get("graphs", "") for row in self._endpoint.select(query)).split()
        beats = Counter(graph for graph in graphs if graph.startswith(f"{_LOCK}:"))
        beats.pop(self._graph, None)
        return beats


@contextmanager
def lock_store(endpoint: Endpoint) -> Iterator[Claim]:
    claim, finished = Claim(endpoint), threading.Event()
    beating = threading.Thread(target=claim.beat_until, args=[finished], daemon=True)
    try:
        with track_step("Waiting for the store"):
            claim.acquire()
        beating.start()
        yield claim
    finally:
        finished.set()
        if beating.is_alive():
            beating.join()
        with suppress(ServiceError):
            claim.release()
