"""Joining links that files say are the same. The files are streamed, and kept only as hashes."""

from array import array
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from nifcat.corpus.links import NIL, normalize_link
from nifcat.entities.mappings import read_equalities
from nifcat.runtime.feedback import track_step
from nifcat.runtime.output import StrPath


def choose_representatives(
    files: Iterable[StrPath], entities: Collection[str], wiki: str
) -> dict[str, str]:
    """For each of the entities, the least of them that the files join it to, by any chain."""
    ends = array("q")
    for file in files:
        for pair in read_equalities(file, wiki):
            one, other = map(normalize_link.__wrapped__, pair)
            if one != NIL and other != NIL:
                ends.extend((hash(one), hash(other)))
    with track_step("Joining links"):
        parents: dict[int, int] = {}

        def root(node: int) -> int:
            while (parent := parents.get(node, node)) != node:
                parents[node] = grandparent = parents.get(parent, parent)
                node = grandparent
            return node

        for one_end, other_end in _reached(np.frombuffer(ends, np.int64), map(hash, entities)):
            parents[root(one_end)] = root(other_end)
        least: dict[int, str] = {}
        return {name: least.setdefault(root(hash(name)), name) for name in sorted(entities)}


def _reached(ends: "np.ndarray", starts: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The pairs that a walk from `starts` crosses. A pair's ends lie at 2n and 2n + 1."""
    order = np.argsort(ends)
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        nodes, frontier = frontier, []
        lows, highs = (
            np.searchsorted(ends, nodes, side, order).tolist() for side in ("left", "right")
        )
        for node, low, high in zip(nodes, lows, highs, strict=True):
            for other in ends[order[low:high] ^ 1].tolist() if low < high else ():
                yield node, other
                if other not in seen:
                    seen.add(other)
                    frontier.append(other)
