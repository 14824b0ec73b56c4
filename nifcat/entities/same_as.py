"""Joining links that files say are the same. The files are streamed, and kept only as hashes."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nifcat.corpus.links import NIL, normalize_link
from nifcat.entities.groups import Groups
from nifcat.entities.mappings import read_equalities
from nifcat.runtime.feedback import track_step
from nifcat.runtime.output import StrPath


class Equalities(NamedTuple):
    representatives: dict[str, str]
    """For each entity, the least of those that the files join it to, by any chain."""
    known: set[str]
    """The entities that the files speak of, if only to say that they have no equal."""


def find_equalities(files: Iterable[StrPath], entities: Collection[str], wiki: str) -> Equalities:
    ends = _hash_pairs(files, wiki)
    with track_step("Joining links"):
        groups, mentioned = Groups[int](), set()
        for one, other in _walk_pairs(ends, map(hash, entities)):
            groups.join(one, other)
            mentioned.add(one)
    least: dict[int, str] = {}
    return Equalities(
        {e: least.setdefault(groups.find_leader(hash(e)), e) for e in sorted(entities)},
        {entity for entity in entities if hash(entity) in mentioned},
    )


def _hash_pairs(files: Iterable[StrPath], wiki: str) -> NDArray[np.int64]:
    """The two ends of each pair, at the indexes 2n and 2n + 1."""
    # A dump names each link only once, so remembering normal forms would be wasted on it.
    normalize = normalize_link.__wrapped__
    ends = array("q")
    for file in files:
        for pair in read_equalities(file, wiki):
            real = [hash(entity) for entity in map(normalize, pair) if entity != NIL]
            # What is paired with NIL is paired with itself, so that it is known but joins nothing.
            ends.extend(real * 2 if len(real) == 1 else real)
    return np.frombuffer(ends, np.int64)


def _walk_pairs(ends: NDArray[np.int64], starts: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The pairs that can be reached from `starts`, breadth first."""
    order = np.argsort(ends)
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        nodes, frontier = frontier, []
        firsts = np.searchsorted(ends, nodes, "left", order).tolist()
        stops = np.searchsorted(ends, nodes, "right", order).tolist()
        for node, first, stop in zip(nodes, firsts, stops, strict=True):
            # Flipping the last bit of an index leads to the other end of the pair.
            partners = ends[order[first:stop] ^ 1].tolist() if first < stop else ()
            for partner in partners:
                yield node, partner
                if partner not in seen:
                    seen.add(partner)
                    frontier.append(partner)
