"""What the store knows of one IRI, as triples, and as a page if it has no better one."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad

from nifcat.pages.links import Link
from nifcat.pages.rendering import render
from nifcat.publishing.serving.served_sets import ServedSets
from nifcat.publishing.serving.terms import show_iri
from nifcat.rdf import namespaces as ns

MOST_REFERENCES = 200


class Resource:
    """One IRI with its own triples, those of its annotations, and some that refer to it."""

    def __init__(self, served: ServedSets, node: NamedNode) -> None:
        self._served = served
        self._node = node
        self._own = self._find_about(node)
        units = (quad.object for quad in self._own if str(quad.predicate) == ns.UNIT)
        references = served.store.quads_for_pattern(None, None, node, DefaultGraph())
        self._references = list(islice(references, MOST_REFERENCES))
        groups = [self._own, *map(self._find_about, units), self._references]
        self.triples = sorted({quad.triple for group in groups for quad in group}, key=str)

    def render_page(self) -> str:
        heading = "Referred to by"
        if len(self._references) == MOST_REFERENCES:
            heading += f" (the first {MOST_REFERENCES})"
        tables = {
            "Properties": self._tabulate((quad.predicate, quad.object) for quad in self._own),
            heading: self._tabulate((quad.predicate, quad.subject) for quad in self._references),
        }
        title = show_iri(self._served, self._node.value).label
        return render("resource.html", iri=self._node.value, title=title, tables=tables)

    def _find_about(self, node: object) -> list[Quad]:
        if not isinstance(node, NamedNode):
            return []
        return list(self._served.store.quads_for_pattern(node, None, None, DefaultGraph()))

    def _show(self, term: object) -> Link:
        if isinstance(term, NamedNode):
            return show_iri(self._served, term.value)
        return Link(term.value if isinstance(term, Literal) else str(term))

    def _tabulate(self, statements: Iterable[tuple[NamedNode, object]]) -> dict[str, list[Link]]:
        """The values of each property, by its IRI. Derived ones only serve the queries."""
        values = defaultdict(list)
        for predicate, value in statements:
            if str(predicate) not in ns.DERIVED:
                values[predicate.value].append(self._show(value))
        return {iri: sorted(values[iri], key=str) for iri in sorted(values)}
