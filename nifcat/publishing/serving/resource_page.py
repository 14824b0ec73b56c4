"""What the store knows of one document, mention, set or term, as triples and as a page."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Store

from nifcat.pages.rendering import render
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name, read_value

MOST_REFERENCES = 200
EXCERPT_MARGIN = 200
"""The characters shown on each side of a mention."""

_TEXT = NamedNode(read_value(ns.TEXT))
_ANCHOR = NamedNode(read_value(ns.ANCHOR))
_BEGIN = NamedNode(read_value(ns.BEGIN))
_END = NamedNode(read_value(ns.END))
_CONTEXT = NamedNode(read_value(ns.CONTEXT))
_UNIT = NamedNode(read_value(ns.UNIT))
_LABEL = NamedNode(read_value(ns.LABEL))
_IN_SET = NamedNode(read_value(ns.IN_SET))


class ShownTerm(NamedTuple):
    """An RDF term on a page. One with an IRI is a link to that IRI's page."""

    label: str
    iri: str | None = None


class _PropertyTable(NamedTuple):
    heading: str
    rows: dict[str, list[ShownTerm]]
    """The values of each property, by its IRI."""


class _MarkedSpan(NamedTuple):
    begin: int
    end: int
    iri: str


class _Stretch(NamedTuple):
    """A stretch of text in which no mention begins or ends."""

    text: str
    span: str | None
    """The IRI of the innermost mention that covers it."""
    nested: bool


class Resource:
    """One IRI with its own triples, those of its annotations, and some that refer to it."""

    def __init__(self, store: Store, node: NamedNode) -> None:
        self._store = store
        self._node = node
        self._own = self._find_about(node)
        units = sorted((quad.object for quad in self._own if quad.predicate == _UNIT), key=str)
        self._annotations = [self._find_about(unit) for unit in units]
        references = store.quads_for_pattern(None, None, node, DefaultGraph())
        self._references = list(islice(references, MOST_REFERENCES))
        groups = [self._own, *self._annotations, self._references]
        self.triples = sorted({quad.triple for group in groups for quad in group}, key=str)

    def render_page(self) -> str:
        tables = [self._tabulate("Properties", ((q.predicate, q.object) for q in self._own))]
        for quads in self._annotations:
            tables.append(self._tabulate("Annotation", ((q.predicate, q.object) for q in quads)))
        heading = "Referred to by"
        if len(self._references) == MOST_REFERENCES:
            heading += f" (the first {MOST_REFERENCES})"
        tables.append(self._tabulate(heading, ((q.predicate, q.subject) for q in self._references)))
        return render(
            "resource.html",
            iri=self._node.value,
            title=self._find_value(self._node, _LABEL) or self._show(self._node).label,
            excerpt=self._make_excerpt(),
            tables=tables,
        )

    def _find_about(self, node: object, predicate: NamedNode | None = None) -> list[Quad]:
        if not isinstance(node, NamedNode):
            return []
        return list(self._store.quads_for_pattern(node, predicate, None, DefaultGraph()))

    def _find_subjects(self, predicate: NamedNode, node: NamedNode) -> list[object]:
        quads = self._store.quads_for_pattern(None, predicate, node, DefaultGraph())
        return [quad.subject for quad in quads]

    def _find_value(self, node: object, predicate: NamedNode) -> str | None:
        quads = self._find_about(node, predicate)
        return getattr(quads[0].object, "value", None) if quads else None

    def _show(self, term: object) -> ShownTerm:
        """A span appears as its words, and an annotation as its span's words and its set."""
        if not isinstance(term, NamedNode):
            return ShownTerm(term.value if isinstance(term, Literal) else str(term))
        if spans := self._find_subjects(_UNIT, term):
            anchor = self._find_value(spans[0], _ANCHOR)
            in_set = f" in {get_local_name(self._find_value(term, _IN_SET) or '')}"
        else:
            anchor, in_set = self._find_value(term, _ANCHOR), ""
        label = f"“{anchor[:80]}”{in_set}" if anchor else ns.abbreviate(term.value)
        return ShownTerm(label, term.value)

    def _tabulate(
        self, heading: str, statements: Iterable[tuple[NamedNode, object]]
    ) -> _PropertyTable:
        values = defaultdict(list)
        for predicate, value in statements:
            # The text is shown as the excerpt, and derived properties only serve the queries.
            if predicate != _TEXT and str(predicate) not in ns.DERIVED:
                values[predicate.value].append(self._show(value))
        return _PropertyTable(
            heading, {iri: sorted(values[iri], key=str) for iri in sorted(values)}
        )

    def _mark_span(self, span: object) -> _MarkedSpan:
        begin, end = self._find_value(span, _BEGIN), self._find_value(span, _END)
        return _MarkedSpan(int(begin or 0), int(end or 0), read_value(str(span)))

    def _make_excerpt(self) -> list[_Stretch]:
        """Give a document with all its mentions marked, or a span in the text around it."""
        text = self._find_value(self._node, _TEXT)
        if text is not None:
            spans = self._find_subjects(_CONTEXT, self._node)
            mentions = [self._mark_span(span) for span in spans if self._find_about(span, _UNIT)]
            return _cut_at_spans(text, mentions, 0, len(text))
        contexts = self._find_about(self._node, _CONTEXT)
        text = self._find_value(contexts[0].object, _TEXT) if contexts else None
        if text is None:
            return []
        span = self._mark_span(self._node)
        start, stop = max(0, span.begin - EXCERPT_MARGIN), span.end + EXCERPT_MARGIN
        return _cut_at_spans(text, [span], start, stop)


def _cut_at_spans(text: str, spans: list[_MarkedSpan], start: int, stop: int) -> list[_Stretch]:
    cuts = sorted({start, stop, *(span.begin for span in spans), *(span.end for span in spans)})
    waiting = sorted(spans, reverse=True)
    covering: list[_MarkedSpan] = []
    stretches = []
    for begin, end in pairwise(cuts):
        while waiting and waiting[-1].begin <= begin:
            covering.append(waiting.pop())
        covering = [span for span in covering if span.end >= end]
        innermost = min(covering, key=lambda span: span.end - span.begin, default=None)
        iri = innermost.iri if innermost else None
        stretches.append(_Stretch(text[begin:end], iri, nested=len(covering) > 1))
    return stretches
