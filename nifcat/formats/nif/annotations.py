"""The annotations on one span, from links on the span itself and from its units."""

from functools import cache, partial
from urllib.parse import unquote

from nifcat.corpus.links import NIL_LINK, parse_link
from nifcat.corpus.model import Annotation, Document, Origin
from nifcat.corpus.words import Span
from nifcat.formats.nif.facts import NIF_CONFIDENCE, NUMBERS, FactReader, Facts
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.literals import read_number, read_sole_integer, read_truth
from nifcat.formats.nif.nodes import Node
from nifcat.formats.policy import Reading
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.rdf.terms import Statement, read_value

_STANDING = frozenset([ns.OPTIONAL, ns.PART_OF, ns.METONYMIC, ns.RANK, ns.CANDIDATE])
"""The predicates that say how an annotation stands among the others of its set."""
_KNOWN_OF_UNIT = frozenset(
    [ns.TYPE, ns.CLASS, ns.LINK, ns.IN_SET, ns.SUGGESTION, *NUMBERS, *_STANDING, *ns.DERIVED]
)
# The authors' files also name each mention's document, which the new referenceContext does.
_DOCUMENT_POINTERS = (ns.expand_term("nif:context"), ns.expand_term("nif:Context"))
_KNOWN_OF_SPAN = _KNOWN_OF_UNIT.union(
    [ns.CONTEXT, ns.BEGIN, ns.END, ns.ANCHOR, ns.UNIT, ns.TEXT, ns.BROADER, *_DOCUMENT_POINTERS]
)
_SEE_ALSO = ns.expand_term("rdfs:seeAlso")
_CATEGORY = ns.expand_term("nifcat:category")

StatedLink = tuple[str, Node | None]
"""A link as its file wrote it, and the unit that it is on, unless it is on the span itself."""


class AnnotationReader:
    def __init__(self, graph: Graph, reading: Reading) -> None:
        self.consumed: set[str] = set()
        """The nodes that became annotations or their suggestions."""
        self.nil_names: dict[str, str] = {}
        """The link that stands for each blank node used as one."""
        self._graph = graph
        self._nodes = graph.nodes
        self._reading = reading
        self._facts = FactReader(reading.vocabulary)
        self._read_link = cache(self._parse_link)
        self._referenced = {
            value
            for node in graph.nodes.values()
            if not node.layout.present <= _KNOWN_OF_SPAN
            for _, value in node.others(_KNOWN_OF_SPAN)
        }
        """The terms that carried statements refer to, whose old names must be remembered."""
        self._wanted_parents = {
            parent
            for node in graph.nodes.values()
            if ns.PART_OF in node.layout.present
            for parent in node[ns.PART_OF]
        }
        self._parents: dict[str, Annotation] = {}
        self._parts: list[tuple[Annotation, Node]] = []

    def list_linked_units(self, span: Node) -> list[Node]:
        if ns.UNIT not in span.layout.present:
            return []
        units = map(self._nodes.get, span.distinct(ns.UNIT))
        return [unit for unit in units if unit and ns.LINK in unit.layout.present]

    def read(
        self, span: Node, units: list[Node], offsets: Span, document: Document
    ) -> list[Annotation]:
        """One annotation for each link. What the span says holds for all of them."""
        shared = self._facts.read(span, _KNOWN_OF_SPAN)
        if units and (shared.types or shared.confidence is not None):
            shared = _leave_out_repeated(shared, span, units)
        links, others = self._list_links(span, units)
        for pointer in _DOCUMENT_POINTERS:
            if pointer in span.layout.present:
                others += tuple((pointer, v) for v in span[pointer] if v[1:-1] != document.iri)
        name = span.subject if span.subject in self._referenced else None
        statements = shared.statements + others
        origin = Origin(name, statements) if name or statements else None
        annotations = []
        for link, unit in links:
            annotation = Annotation(
                *offsets,
                link=self._read_link(link),
                categories=shared.categories,
                confidence=shared.confidence,
                degree=shared.degree,
                types=shared.types,
                origin=origin,
            )
            self._read_standing(annotation, span)
            if unit:
                self._read_unit(annotation, unit)
            annotations.append(annotation)
        return annotations

    def connect_parts(self) -> None:
        """Give the parts that were read since the last call their parents. Call it per document."""
        for part, node in self._parts:
            for name in node.distinct(ns.PART_OF):
                if name in self._parents:
                    part.part_of += (self._parents[name],)
                else:
                    self._doubt(node, ns.PART_OF, f"{name}, which is no annotation of its document")
        self._parts.clear()
        self._parents.clear()

    def _list_links(
        self, span: Node, units: list[Node]
    ) -> tuple[list[StatedLink], tuple[Statement, ...]]:
        """The span's links, and the statements about units and links that are no annotations."""
        links: list[StatedLink] = [(link, None) for link in span.distinct(ns.LINK)]
        others: tuple[Statement, ...] = ()
        if ns.UNIT in span.layout.present:
            names = {unit.subject for unit in units}
            self.consumed |= names
            others = tuple((ns.UNIT, unit) for unit in span[ns.UNIT] if unit not in names)
            on_units = [(link, unit) for unit in units for link in unit.distinct(ns.LINK)]
            repeated = {link for link, _ in on_units}
            links = [*on_units, *(stated for stated in links if stated[0] not in repeated)]
        if len(links) > 1 and any(link[0] != "_" for link, _ in links):
            # A blank node means NIL only as the sole link.
            others += tuple((_SEE_ALSO, link) for link, _ in links if link[0] == "_")
            links = [(link, unit) for link, unit in links if link[0] != "_"]
        return links, others

    def _read_unit(self, annotation: Annotation, unit: Node) -> None:
        own = self._facts.read(unit, _KNOWN_OF_UNIT)
        if own.categories:
            annotation.categories = self._override_categories(annotation.categories, own.categories)
        if own.types:
            annotation.types = tuple(sorted({*annotation.types, *own.types}))
        if own.confidence is not None:
            annotation.confidence = own.confidence
        if own.degree is not None:
            annotation.degree = own.degree
        if ns.SUGGESTION in unit.layout.present:
            self._read_suggestions(annotation, unit)
        self._read_standing(annotation, unit)
        name = unit.subject if unit.subject in self._referenced else None
        if name or own.statements:
            of_span = annotation.origin or Origin()
            annotation.origin = Origin(of_span.span, of_span.span_statements, name, own.statements)

    def _override_categories(
        self, of_span: tuple[str, ...], of_unit: tuple[str, ...]
    ) -> tuple[str, ...]:
        """What the unit says of a dimension wins over what its span says."""
        if not of_span:
            return of_unit
        known = self._reading.vocabulary.categories
        answered = {known[category].dimension for category in of_unit if category in known}
        kept = [c for c in of_span if c not in known or known[c].dimension not in answered]
        return self._reading.vocabulary.most_specific([*of_unit, *kept])

    def _read_suggestions(self, annotation: Annotation, unit: Node) -> None:
        self.consumed.update(unit[ns.SUGGESTION])
        annotation.keep_suggestions(
            (category[1:-1], next(map(read_number, node[NIF_CONFIDENCE]), None))
            for node in filter(None, map(self._nodes.get, unit[ns.SUGGESTION]))
            for category in node[_CATEGORY]
        )

    def _read_standing(self, annotation: Annotation, node: Node) -> None:
        if node.subject in self._wanted_parents:
            self._parents.setdefault(node.subject, annotation)
        if node.layout.present.isdisjoint(_STANDING):
            return
        annotation.optional |= self._read_flag(node, ns.OPTIONAL)
        annotation.metonymic |= self._read_flag(node, ns.METONYMIC)
        if node[ns.RANK]:
            annotation.rank = read_sole_integer(node, ns.RANK)
            if annotation.rank is None:
                self._doubt(node, ns.RANK, "not one whole number")
        if node[ns.CANDIDATE]:
            annotation.candidates = tuple(sorted(map(self._read_link, node.distinct(ns.CANDIDATE))))
        if node[ns.PART_OF]:
            self._parts.append((annotation, node))

    def _read_flag(self, node: Node, predicate: str) -> bool:
        truth = read_truth(node, predicate)
        if truth is None:
            self._doubt(node, predicate, "neither true nor false")
        return bool(truth)

    def _doubt(self, node: Node, predicate: str, problem: str) -> None:
        cause = f"the {turtle.shorten(predicate)} of {node.subject} is {problem}"
        self._reading.doubt(partial(self._graph.place, node, predicate), cause)

    def _parse_link(self, term: str) -> str:
        if term[0] == "_":
            link = f"{NIL_LINK}blank-{len(self.nil_names) + 1}"
            self.nil_names[term] = f"<{link}>"
            return link
        value = read_value(term)
        if term[0] == '"':
            self._reading.repairs["literal-link"] += 1
            return parse_link(value or "NIL", self._reading.kb)
        is_relative = value.startswith(ns.DOCUMENTS) and term not in self._nodes
        if is_relative:
            # Files write <NIL> or <Q597>, which the parser took for the name of a document.
            written = unquote(value.removeprefix(ns.DOCUMENTS))
            return parse_link(written or "NIL", self._reading.kb)
        return value


def _leave_out_repeated(of_span: Facts, span: Node, units: list[Node]) -> Facts:
    """nifcat repeats the types and the confidence of an answer on its span, for other tools.

    They do not hold for the other links of that span.
    """
    own_units = [unit for unit in units if ns.IN_SET in unit.layout.present]
    repeated = {term[1:-1] for unit in own_units for term in unit[ns.CLASS]}
    is_repeated = any(unit[ns.CONFIDENCE] == span[ns.CONFIDENCE] != () for unit in own_units)
    return of_span._replace(
        types=tuple(name for name in of_span.types if name not in repeated),
        confidence=None if is_repeated else of_span.confidence,
    )
