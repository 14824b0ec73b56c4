"""Giving each finding its file, its line and the text around its span."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph, restore_written_name
from nifcat.formats.nif.literals import read_sole_integer
from nifcat.formats.nif.names import locate_nodes
from nifcat.formats.nif.nodes import Node
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value
from nifcat.runtime.errors import Place
from nifcat.validation.findings import Excerpt, Finding, UnplacedFinding
from nifcat.validation.rules import WHOLE_SET, Rule, load_shapes
from nifcat.validation.typos import add_guess

EXCERPT_MARGIN = 30
"""The characters that an excerpt has on each side of its span."""


class _Traced(NamedTuple):
    """A finding that was traced to a node and a triple. Lines are then found for all at once."""

    finding: UnplacedFinding
    node: Node | None
    where: int | Place
    """The ordinal of the triple, or a place that is already known."""


class Locator:
    """Finds places in the files of one set.

    `whole_set` is the place of a finding that has no better one. If the graph was written from a
    `corpus` and not parsed from RDF files, the places are those that the corpus remembers.
    """

    def __init__(self, graph: Graph, whole_set: Place, corpus: Corpus | None = None) -> None:
        self._graph = graph
        self._whole_set = whole_set
        self._corpus = corpus
        self._read_text = cache(read_value)

    def place_findings(
        self,
        unplaced: Collection[UnplacedFinding],
        rules: Mapping[str, Rule],
        vocabulary: Vocabulary,
    ) -> list[Finding]:
        """Place the findings, and add one for each of the reader's repairs that breaks a rule."""
        traced = [*self._trace_findings(unplaced, vocabulary), *self._trace_repairs(rules)]
        places = self._graph.locate(t.where for t in traced if isinstance(t.where, int))
        findings = []
        for finding, node, where in traced:
            place = places[where] if isinstance(where, int) else where
            findings.append(
                Finding(
                    rule=finding.rule,
                    severity=rules[finding.rule].severity,
                    file=place.file,
                    line=place.line,
                    node=read_value(restore_written_name(node.subject)) if node else None,
                    message=finding.message,
                    path=finding.path,
                    excerpt=self._cut_excerpt(node) if node else None,
                    value=self._find_value(finding, node) or finding.guess_value_term(),
                )
            )
        return findings

    def _trace_findings(
        self, unplaced: Collection[UnplacedFinding], vocabulary: Vocabulary
    ) -> Iterator[_Traced]:
        # Guessing is slow, and a typo is often repeated on thousands of nodes.
        add_guess_once = cache(add_guess)
        for finding in unplaced:
            message = add_guess_once(finding._replace(node=""), vocabulary)
            node = self._find_node(finding)
            where = self._find_triple(finding, node) if node else self._whole_set
            yield _Traced(finding._replace(message=message), node, where)

    def _trace_repairs(self, rules: Mapping[str, Rule]) -> Iterator[_Traced]:
        for repair in self._graph.repairs:
            if repair.kind in rules:
                message = load_shapes()[repair.kind].format_message({"found": repair.found})
                finding = UnplacedFinding(rule=repair.kind, node="", message=message)
                yield _Traced(finding, self._graph.nodes.get(repair.subject), repair.where)

    def _find_node(self, finding: UnplacedFinding) -> Node | None:
        """The focus node. For the whole set, it is the first node that uses the term at fault."""
        nodes = self._graph.nodes
        if finding.node != WHOLE_SET:
            return nodes.get(finding.node if finding.node.startswith("_:") else f"<{finding.node}>")
        if not finding.value:
            return None
        term = f"<{finding.value}>"
        users = (n for n in nodes.values() if term in n.layout.present or term in n[ns.TYPE])
        return next(users, None)

    def _find_triple(self, finding: UnplacedFinding, node: Node) -> int | Place:
        """The ordinal of the triple that is most to blame, or the node's place in its corpus."""
        if self._corpus is not None:
            return self._corpus_places.get(node.subject, self._whole_set)
        term = f"<{finding.value}>"
        if finding.node == WHOLE_SET:
            return node.find_ordinal(predicate=term, value=term)
        nodes = self._graph.nodes
        candidates = [node, *(nodes[unit] for unit in node[ns.UNIT] if unit in nodes)]
        holder = next((n for n in candidates if term in n.objects), node)
        return holder.find_ordinal(f"<{finding.path}>", value=self._find_value(finding, holder))

    def _find_value(self, finding: UnplacedFinding, node: Node | None) -> str | None:
        """The value at fault as the file wrote it, if it is one of the node's own."""
        if node is None or finding.value is None:
            return None
        terms = node[f"<{finding.path}>"] + node.objects
        return next((term for term in terms if read_value(term) == finding.value), None)

    @cached_property
    def _corpus_places(self) -> Mapping[str, Place]:
        return {} if self._corpus is None else locate_nodes(self._corpus)

    @cached_property
    def _span_of_unit(self) -> dict[str, Node]:
        return {unit: node for node in self._graph.nodes.values() for unit in node[ns.UNIT]}

    def _cut_excerpt(self, node: Node) -> Excerpt | None:
        span = node if node[ns.CONTEXT] else self._span_of_unit.get(node.subject, node)
        context = self._graph.nodes.get(next(iter(span[ns.CONTEXT]), ""))
        begin, end = read_sole_integer(span, ns.BEGIN), read_sole_integer(span, ns.END)
        if context is None or not context[ns.TEXT] or begin is None or end is None:
            return None
        text = self._read_text(context[ns.TEXT][0])
        if not 0 <= begin < min(end, len(text)):
            return None
        return Excerpt(
            before=text[max(0, begin - EXCERPT_MARGIN) : begin],
            span=text[begin:end],
            after=text[end : end + EXCERPT_MARGIN],
        )
