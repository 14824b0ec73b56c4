"""Joining entities that are the same. The pairs are streamed, and kept only as hashes."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nifcat.corpus.links import NIL
from nifcat.entities.groups import Groups
from nifcat.entities.mappings import Pair
from nifcat.runtime.feedback import track_step


class Joined(NamedTuple):
    representatives: dict[str, str]
    """For each entity, the least of those that the pairs join it to, by any chain."""
    known: set[str]
    """The entities that the pairs speak of, if only to say that they have no equal."""


def find_equalities(
    list_pairs: Callable[[], Iterable[Pair]], entities: Collection[str], portable: bool
) -> Joined:
    """A representative is one of the `entities`, or with `portable` any that is joined to one."""
    ends = _hash_pairs(list_pairs())
    with track_step("Joining links"):
        groups, reached = Groups[int](), set()
        for one, other in _walk_pairs(ends, map(hash, entities)):
            groups.join(one, other)
            reached.add(one)
    members = set(entities)
    if portable and not reached.issubset(map(hash, entities)):
        members.update(end for pair in list_pairs() for end in pair if hash(end) in reached)
    least: dict[int, str] = {}
    return Joined(
        {e: least.setdefault(groups.find_leader(hash(e)), e) for e in sorted(members)},
        {entity for entity in entities if hash(entity) in reached},
    )


def _hash_pairs(pairs: Iterable[Pair]) -> NDArray[np.int64]:
    """The two ends of each pair, at the indexes 2n and 2n + 1."""
    ends = array("q")
    for pair in pairs:
        real = [hash(entity) for entity in pair if entity != NIL]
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
