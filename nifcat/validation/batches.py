"""Cutting a graph into small ones that the rules can check one at a time.

A rule looks at a span, its units, its contexts, and the spans that overlap it. So those are
all that a batch needs, and the work stays linear even inside one long book.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from nifcat.formats.nif.annotations import read_number
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value
from nifcat.rdf.turtle import shorten
from nifcat.runtime.errors import InputError
from nifcat.sparql import embedded

HOME, NEAR = "<urn:nifcat:home>", "<urn:nifcat:near>"
"""These join a linked span to the one group in which it is checked, and to each in which others
are checked against it. They take the place of the context, which it shares with all."""
GROUP = 16
MOST_OVERLAPPING = 1000
BLANK = "urn:nifcat:blank:"
"""Blank nodes get IRIs under this, since a store would rename them."""
LONG_TEXT = 10_000
"""A longer text stays outside the store, which would copy it whole for every substring."""


class Batch(NamedTuple):
    turtle: str
    long_texts: dict[str, str]
    """Each text that was left out, by the stand-in that took its place."""
    nodes: int


class _Piece(NamedTuple):
    nodes: list[Node]
    near: Sequence[Node] = ()


def batches(graph: Graph) -> Iterator[Batch]:
    units = Counter(unit for node in graph.nodes.values() for unit in node.distinct(ns.UNIT))
    writer = _Writer(graph, units)
    pieces = _pieces(graph, units)
    for batch in embedded.split_into_batches(
        pieces, lambda piece: len(piece.nodes), len(graph.nodes) // 2
    ):
        yield writer.batch(batch)


def _pieces(graph: Graph, units: Counter[str]) -> Iterator[_Piece]:
    linked, alone = defaultdict(list), []
    for node in graph.nodes.values():
        present = node.layout.present
        if ns.CONTEXT in present and (ns.LINK in present or ns.UNIT in present):
            for context in node.distinct(ns.CONTEXT):
                linked[context].append(node)
        elif node.subject not in units:
            alone.append(node)
    position = cache(read_number)
    for spans in linked.values():
        extents = []
        for index, span in enumerate(spans):
            known = [p for p in map(position, span[ns.BEGIN] + span[ns.END]) if p is not None]
            extents.append((min(known, default=-1), max(known, default=-1), index))
        yield from _groups(sorted(extents), spans, graph)
    yield from (_Piece([node]) for node in alone)


def _groups(
    extents: list[tuple[float, float, int]], spans: list[Node], graph: Graph
) -> Iterator[_Piece]:
    """A few overlapping spans at a time, with all the spans that reach into them."""
    earlier: list[tuple[float, float, int]] = []
    start = 0
    while start < len(extents):
        low, reach, _ = extents[start]
        earlier = [extent for extent in earlier if extent[1] + 1 > low >= 0]
        if len(earlier) > MOST_OVERLAPPING:
            where = graph.place(spans[extents[start][2]])
            raise InputError(
                where, f"over {MOST_OVERLAPPING:,} mentions overlap here. Check their offsets."
            )
        last = start + 1
        while last < len(extents) and low >= 0 and extents[last][0] < reach + 1:
            reach = max(reach, extents[last][1]) if last < start + GROUP else reach
            last += 1
        own = extents[start : min(last, start + GROUP)]
        yield _Piece(
            [spans[e[2]] for e in own], [spans[e[2]] for e in earlier + extents[start:last]]
        )
        earlier += own
        start += len(own)


class _Writer:
    def __init__(self, graph: Graph, units: Counter[str]) -> None:
        self._nodes = graph.nodes
        # A unit has the categories of its span, so one that spans share needs them all.
        self._sharers: dict[str, tuple[str, ...]] = {u: () for u, uses in units.items() if uses > 1}
        for node in graph.nodes.values() if self._sharers else ():
            for unit in self._sharers.keys() & node[ns.UNIT]:
                self._sharers[unit] += (node.subject,)
        self._has_blanks = any(subject[0] == "_" for subject in graph.nodes)
        self._template = cache(_template)
        self._long_text = lru_cache(4)(read_value)

    def batch(self, pieces: list[_Piece]) -> Batch:
        lines = []
        members: dict[str, Node] = {}
        for index, piece in enumerate(pieces):
            for node in piece.nodes:
                members[node.subject] = node
                if piece.near:
                    lines.append(f"{_named(node.subject)} {HOME} {index} .")
            for node in piece.near:
                members[node.subject] = node
                lines.append(f"{_named(node.subject)} {NEAR} {index} .")
        size = sum(len(piece.nodes) for piece in pieces)
        long_texts: dict[str, str] = {}
        queue = list(members.values())
        for node in queue:
            related = node[ns.UNIT] + node[ns.CONTEXT] + node[ns.BROADER]
            for name in related + self._sharers.get(node.subject, ()):
                if name not in members and name in self._nodes:
                    members[name] = self._nodes[name]
                    queue.append(members[name])
            terms = [node.subject, *node.objects]
            if ns.TEXT in node.layout.present and ns.BROADER not in node.layout.present:
                for at, predicate in enumerate(node.layout.predicates, 1):
                    if predicate == ns.TEXT and len(terms[at]) > LONG_TEXT:
                        stand_in = f"long text {id(terms[at])}"
                        long_texts[stand_in] = self._long_text(terms[at])
                        terms[at] = f'"{stand_in}"'
            template = self._template(node.layout.predicates)
            lines.append(template.format(*(map(_named, terms) if self._has_blanks else terms)))
        return Batch("\n".join(lines), long_texts, size)


def _template(predicates: tuple[str, ...]) -> str:
    """A node's Turtle, to be filled in with its subject and objects."""
    clauses = [f"{shorten(p)} {{{i}}}" for i, p in enumerate(predicates, 1) if p not in ns.DERIVED]
    return f"{{0}} {';'.join(clauses)} ." if clauses else ""


def _named(term: str) -> str:
    return f"<{BLANK}{term[2:]}>" if term[0] == "_" else term
