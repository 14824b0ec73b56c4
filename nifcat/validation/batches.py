"""Cutting a graph into small ones that the rules can check one at a time.

A rule looks at a span, its units, its contexts, and the spans that overlap it. So those are
all that a batch needs, and the work stays linear even inside one long book.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from pyoxigraph import Quad

from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.literals import read_number
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.turtle import format_prefixes, shorten
from nifcat.sparql import embedded
from nifcat.validation.batch_terms import name_if_blank, to_store_iri, to_store_value
from nifcat.validation.overlap_groups import OverlapGroup, group_spans, swap_in_groups
from nifcat.validation.stand_ins import StandIn, Swap
from nifcat.validation.windows import plan_window_swap


class Batch(NamedTuple):
    """The triples of a part of a graph."""

    turtle: str
    """All but the texts."""
    texts: list[Quad]
    """These bypass the parser, since a book may be longer than the longest string that it takes."""
    swaps: dict[StandIn, Swap | None]
    """How to put each kind of stand-in in place, or None where the real contexts will do."""
    size: int
    """How many nodes are checked in this batch, and not just looked at."""


def make_batches(graph: Graph) -> Iterator[Batch]:
    return _Batcher(graph).make_batches()


class _Batcher:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes = graph.nodes
        self._unit_uses = Counter(
            u for node in graph.nodes.values() for u in node.distinct(ns.UNIT)
        )
        self._spans_of_shared_unit = self._find_shared_units()
        self._has_blanks = any(subject[0] == "_" for subject in graph.nodes)
        self._make_template = cache(_make_template)
        self._read_number = cache(read_number)

    def make_batches(self) -> Iterator[Batch]:
        runs = embedded.split_into_batches(
            self._group_nodes(), size=_count_checked, total=len(self._nodes) // 2
        )
        return map(self._write_batch, runs)

    def _find_shared_units(self) -> dict[str, tuple[str, ...]]:
        """The spans of each unit that has several. A unit has the categories of all its spans."""
        shared: dict[str, tuple[str, ...]] = {u: () for u, n in self._unit_uses.items() if n > 1}
        if shared:
            for node in self._nodes.values():
                for unit in shared.keys() & node[ns.UNIT]:
                    shared[unit] += (node.subject,)
        return shared

    def _group_nodes(self) -> Iterator[OverlapGroup | Node]:
        """The linked spans in groups, and then each other node alone. Units go with their spans."""
        spans_by_context, others = defaultdict(list), []
        for node in self._nodes.values():
            present = node.layout.present
            if ns.CONTEXT in present and (ns.LINK in present or ns.UNIT in present):
                for context in node.distinct(ns.CONTEXT):
                    spans_by_context[context].append(node)
            elif node.subject not in self._unit_uses:
                others.append(node)
        for spans in spans_by_context.values():
            yield from group_spans(spans, self._read_offsets, self._graph)
        yield from others

    def _read_offsets(self, span: Node) -> list[float]:
        numbers = map(self._read_number, span[ns.BEGIN] + span[ns.END])
        return [number for number in numbers if number is not None]

    def _write_batch(self, members: list[OverlapGroup | Node]) -> Batch:
        groups = [member for member in members if isinstance(member, OverlapGroup)]
        spans = [span for group in groups for span in (*group.own, *group.near)]
        nodes = self._add_related(spans + [m for m in members if isinstance(m, Node)])
        lines, texts = [format_prefixes()], []
        for node in nodes:
            terms: Iterable[str] = (node.subject, *node.objects)
            if self._has_blanks:
                terms = map(name_if_blank, terms)
            lines.append(self._make_template(node.layout.predicates).format(*terms))
            if ns.TEXT in node.layout.present:
                subject, has_text = to_store_iri(node.subject), to_store_iri(ns.TEXT)
                texts += [Quad(subject, has_text, to_store_value(text)) for text in node[ns.TEXT]]
        return Batch(
            turtle="\n".join(lines),
            texts=texts,
            swaps={
                StandIn.WINDOW: plan_window_swap(nodes, self._read_number),
                StandIn.OVERLAP_GROUP: swap_in_groups(groups),
            },
            size=sum(map(_count_checked, members)),
        )

    def _add_related(self, nodes: Iterable[Node]) -> list[Node]:
        """The nodes, with their units, contexts and parents, and whatever those need in turn."""
        found = {node.subject: node for node in nodes}
        queue = list(found.values())
        for node in queue:  # The queue grows while it is read.
            related = node[ns.UNIT] + node[ns.CONTEXT] + node[ns.BROADER] + node[ns.PART_OF]
            for name in related + self._spans_of_shared_unit.get(node.subject, ()):
                if name not in found and name in self._nodes:
                    found[name] = self._nodes[name]
                    queue.append(found[name])
        return queue


def _count_checked(member: OverlapGroup | Node) -> int:
    return len(member.own) if isinstance(member, OverlapGroup) else 1


def _make_template(predicates: tuple[str, ...]) -> str:
    """A node's Turtle, less its text, with gaps for its subject and objects."""
    clauses = [
        f"{shorten(predicate)} {{{position}}}"
        for position, predicate in enumerate(predicates, 1)
        if predicate != ns.TEXT and predicate not in ns.DERIVED
    ]
    return f"{{0}} {';'.join(clauses)} ." if clauses else ""
