"""What the store knows of one document, mention, set or term."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Store, Triple

from nifcat.pages.rendering import render
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name

MOST_REFERENCES = 200
AROUND = 200

_TEXT, _ANCHOR, _BEGIN, _END, _CONTEXT, _UNIT, _LABEL, _IN_SET = (
    NamedNode(term[1:-1])
    for term in (ns.TEXT, ns.ANCHOR, ns.BEGIN, ns.END, ns.CONTEXT, ns.UNIT, ns.LABEL, ns.IN_SET)
)


class Term(NamedTuple):
    label: str
    iri: str | None = None


class Piece(NamedTuple):
    """A stretch of text, with the innermost mention that covers it."""

    text: str
    span: str | None
    nested: bool


class Resource:
    def __init__(self, store: Store, node: NamedNode) -> None:
        self._store = store
        self._node = node
        self._own = self._find(node, None, None)
        self._units = [
            q for unit in self._own if unit.predicate == _UNIT for q in self._about(unit.object)
        ]
        self._references = list(
            islice(store.quads_for_pattern(None, None, node, DefaultGraph()), MOST_REFERENCES)
        )

    def triples(self) -> list[Triple]:
        return sorted({q.triple for q in (*self._own, *self._units, *self._references)}, key=str)

    def page(self) -> str:
        sections = [("Properties", self._grouped((q.predicate, q.object) for q in self._own))]
        for unit in sorted({quad.subject for quad in self._units}, key=str):
            statements = [(q.predicate, q.object) for q in self._units if q.subject == unit]
            sections.append(("Annotation", self._grouped(statements)))
        heading = "Referred to by"
        if len(self._references) == MOST_REFERENCES:
            heading += f" (the first {MOST_REFERENCES})"
        sections.append(
            (heading, self._grouped((q.predicate, q.subject) for q in self._references))
        )
        title = self._value(self._node, _LABEL) or self._term(self._node).label
        return render(
            "resource.html",
            iri=self._node.value,
            title=title,
            passage=self._passage(),
            sections=sections,
        )

    def _find(
        self, subject: NamedNode | None, predicate: NamedNode | None, value: NamedNode | None
    ) -> list[Quad]:
        return list(self._store.quads_for_pattern(subject, predicate, value, DefaultGraph()))

    def _about(self, node: object, predicate: NamedNode | None = None) -> list[Quad]:
        return self._find(node, predicate, None) if isinstance(node, NamedNode) else []

    def _value(self, node: object, predicate: NamedNode) -> str | None:
        return next((getattr(q.object, "value", None) for q in self._about(node, predicate)), None)

    def _term(self, term: object) -> Term:
        if not isinstance(term, NamedNode):
            return Term(term.value if isinstance(term, Literal) else str(term))
        spans = [term, *(quad.subject for quad in self._find(None, _UNIT, term)[:1])]
        anchor = self._value(spans[-1], _ANCHOR)
        owner = f" in {get_local_name(self._value(term, _IN_SET) or '')}" if len(spans) > 1 else ""
        return Term(f"“{anchor[:80]}”{owner}" if anchor else ns.abbreviate(term.value), term.value)

    def _grouped(
        self, statements: Iterable[tuple[NamedNode, object]]
    ) -> list[tuple[str, list[Term]]]:
        groups = defaultdict(list)
        for predicate, value in statements:
            if predicate != _TEXT and str(predicate) not in ns.DERIVED:
                groups[predicate.value].append(self._term(value))
        return [(p, sorted(terms, key=str)) for p, terms in sorted(groups.items())]

    def _extent(self, span: object) -> tuple[int, int]:
        begin, end = (int(self._value(span, predicate) or 0) for predicate in (_BEGIN, _END))
        return begin, end

    def _passage(self) -> list[Piece]:
        """A document with all its mentions marked, or a span in the text around it."""
        if (text := self._value(self._node, _TEXT)) is not None:
            nodes = [quad.subject for quad in self._find(None, _CONTEXT, self._node)]
            spans = [(*self._extent(n), str(n)[1:-1]) for n in nodes if self._about(n, _UNIT)]
            return _pieces(text, spans, 0, len(text))
        context = next((quad.object for quad in self._about(self._node, _CONTEXT)), None)
        if (text := self._value(context, _TEXT)) is None:
            return []
        begin, end = self._extent(self._node)
        return _pieces(text, [(begin, end, self._node.value)], max(0, begin - AROUND), end + AROUND)


def _pieces(text: str, spans: list[tuple[int, int, str]], start: int, stop: int) -> list[Piece]:
    waiting = sorted(spans, reverse=True)
    covering: list[tuple[int, int, str]] = []
    pieces = []
    for begin, end in pairwise(sorted({start, stop, *(at for span in spans for at in span[:2])})):
        while waiting and waiting[-1][0] <= begin:
            covering.append(waiting.pop())
        covering = [span for span in covering if span[1] >= end]
        innermost = min(covering, key=lambda span: span[1] - span[0], default=None)
        pieces.append(
            Piece(text[begin:end], innermost[2] if innermost else None, len(covering) > 1)
        )
    return pieces
