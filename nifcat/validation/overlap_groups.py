"""Overlap groups: stand-in contexts in which a rule meets only the spans that it must compare."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.turtle import format_prefixes, shorten
from nifcat.runtime.errors import InputError
from nifcat.validation.batch_terms import name_if_blank
from nifcat.validation.stand_ins import NEAR, Swap

GROUP_SIZE = 16
"""The most spans that one group checks."""
MOST_OVERLAPPING = 1000

ReadOffsets = Callable[[Node], list[float]]
"""Gives those begins and ends of a node that are numbers. A faulty span has any number of them."""


class OverlapGroup(NamedTuple):
    own: Sequence[Node]
    """The spans that are checked in this group."""
    near: Sequence[Node]
    """The spans of other groups that may overlap or touch them."""


class _Extent(NamedTuple):
    """The lowest and the highest offset of a span. Both are -1 if it has no offsets."""

    low: float
    high: float
    position: int
    """Where the span is in the list of spans."""


def group_spans(
    spans: Sequence[Node], read_offsets: ReadOffsets, graph: Graph
) -> Iterator[OverlapGroup]:
    """Walk through the spans of one context in text order, a few overlapping ones at a time."""
    extents = sorted(
        _Extent(min(offsets, default=-1), max(offsets, default=-1), position)
        for position, offsets in enumerate(map(read_offsets, spans))
    )
    still_open: list[_Extent] = []  # The spans of earlier groups that reach as far as this one.
    start = 0
    while start < len(extents):
        first = extents[start]
        still_open = [extent for extent in still_open if _reaches(extent.high, first)]
        if len(still_open) > MOST_OVERLAPPING:
            raise InputError(
                graph.place(spans[first.position]),
                f"over {MOST_OVERLAPPING:,} mentions overlap here. Check their offsets.",
            )
        reached = extents[start : _find_end_of_reach(extents, start)]
        own = reached[:GROUP_SIZE]
        yield OverlapGroup(
            own=[spans[extent.position] for extent in own],
            near=[spans[extent.position] for extent in still_open + reached[GROUP_SIZE:]],
        )
        still_open += own
        start += len(own)


def swap_in_groups(groups: Sequence[OverlapGroup]) -> Swap:
    """Point each span at its group in place of its context. A group's name is just its number."""
    context, near = shorten(ns.CONTEXT), ns.expand_term(NEAR)
    lines = [format_prefixes()]
    for number, group in enumerate(groups):
        for span in group.own:
            lines.append(f"{name_if_blank(span.subject)} {context} {number} .")
        for span in group.near:
            lines.append(f"{name_if_blank(span.subject)} {near} {number} .")
    return Swap(deletion=f"DELETE WHERE {{ ?span {ns.CONTEXT} ?context }}", turtle="\n".join(lines))


def _reaches(offset: float, later: _Extent) -> bool:
    """Whether a span that ends at `offset` overlaps or touches one that begins no earlier."""
    return 0 <= later.low < offset + 1


def _find_end_of_reach(extents: list[_Extent], start: int) -> int:
    """The index of the first span that the group which begins at `start` does not reach."""
    end = start + 1
    if extents[start].low < 0:
        return end
    reach = extents[start].high
    while end < len(extents) and _reaches(reach, extents[end]):
        if end < start + GROUP_SIZE:
            reach = max(reach, extents[end].high)
        end += 1
    return end
