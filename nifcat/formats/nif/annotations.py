"""The annotations on one span, from links on the span itself and from its units."""

import math
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from nifcat.corpus.links import NIL_LINK, parse_link
from nifcat.corpus.model import Annotation, Origin
from nifcat.formats.nif.contexts import STRING_CLASSES
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node, Terms
from nifcat.formats.policy import Reading
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import Statement, read_value

_CONFIDENCES = (ns.CONFIDENCE, ns.expand_term("nif:taIdentConf"), ns.expand_term("nif:confidence"))
_NUMBERS = frozenset([*_CONFIDENCES, ns.DEGREE])
_OWN_CLASSES = STRING_CLASSES | {
    ns.expand_term("nifcat:Annotation"),
    ns.expand_term("nif:AnnotationUnit"),
}
_OF_UNIT = frozenset([ns.TYPE, ns.CLASS, ns.LINK, ns.IN_SET, ns.SUGGESTION]) | _NUMBERS | ns.DERIVED
OF_SPAN = _OF_UNIT | {ns.CONTEXT, ns.BEGIN, ns.END, ns.ANCHOR, ns.UNIT, ns.TEXT, ns.BROADER}
# The authors' files also name each mention's document, which the new referenceContext does.
_DOCUMENT_POINTERS = (ns.expand_term("nif:context"), ns.expand_term("nif:Context"))
_OF_SPAN_IN_SENTENCE = OF_SPAN | set(_DOCUMENT_POINTERS)


class Facts(NamedTuple):
    """What a span or a unit says besides its links."""

    categories: tuple[str, ...]
    types: tuple[str, ...]
    confidence: float | None
    degree: float | None
    statements: tuple[Statement, ...]


def read_number(term: str) -> float | None:
    try:
        value = float(read_value(term))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class AnnotationReader:
    def __init__(self, graph: Graph, reading: Reading) -> None:
        self.units: set[str] = set()
        """The nodes that became annotations or their suggestions."""
        self.nil_names: dict[str, str] = {}
        """The link that stands for each blank node used as one."""
        self._nodes = graph.nodes
        self._reading = reading
        self._classify = cache(self._classify_anew)
        self._link = cache(self._link_anew)
        self._referenced = {
            value
            for node in graph.nodes.values()
            if not node.layout.present <= _OF_SPAN_IN_SENTENCE
            for _, value in node.others(_OF_SPAN_IN_SENTENCE)
        }

    def linked_units(self, span: Node) -> list[Node]:
        units = map(self._nodes.get, span.distinct(ns.UNIT))
        return [unit for unit in units if unit and ns.LINK in unit.layout.present]

    def read(
        self, span: Node, units: list[Node], begin: int, end: int, document: str
    ) -> list[Annotation]:
        links = span.distinct(ns.LINK)
        shared = self._facts(span, _OF_SPAN_IN_SENTENCE, bool(links))
        statements = shared.statements
        for pointer in _DOCUMENT_POINTERS:
            if pointer in span.layout.present:
                statements += tuple((pointer, v) for v in span[pointer] if v[1:-1] != document)
        carriers: list[tuple[str, Node | None]] = []
        if ns.UNIT in span.layout.present:
            names = {unit.subject for unit in units}
            self.units |= names
            statements += tuple((ns.UNIT, unit) for unit in span[ns.UNIT] if unit not in names)
            carriers = [(link, unit) for unit in units for link in unit.distinct(ns.LINK)]
            on_units = {link for link, _ in carriers}
            links = tuple(link for link in links if link not in on_units)
        carriers += [(link, None) for link in links]
        if len(carriers) > 1 and any(link[0] != "_" for link, _ in carriers):
            # A blank node means NIL only as the sole link.
            statements += tuple(
                (ns.expand_term("rdfs:seeAlso"), c[0]) for c in carriers if c[0][0] == "_"
            )
            carriers = [carrier for carrier in carriers if carrier[0][0] != "_"]

        name = span.subject if span.subject in self._referenced else None
        origin = Origin(name, statements) if name or statements else None
        annotations = []
        for link, unit in carriers:
            annotation = Annotation(
                begin, end, self._link(link), shared[0], shared[2], shared[3], shared[1]
            )
            annotation.origin = origin
            if unit:
                self._add_unit(annotation, unit)
            annotations.append(annotation)
        return annotations

    def _add_unit(self, annotation: Annotation, unit: Node) -> None:
        own = self._facts(unit, _OF_UNIT, True)
        if annotation.categories and own.categories:
            # What the unit says of a dimension wins over what its span says.
            known = self._reading.vocabulary.categories
            stated = {known[c].dimension for c in own.categories if c in known}
            rest = [
                c
                for c in annotation.categories
                if c not in known or known[c].dimension not in stated
            ]
            annotation.categories = self._reading.vocabulary.most_specific([*own.categories, *rest])
        elif own.categories:
            annotation.categories = own.categories
        if own.types:
            annotation.types = tuple(sorted({*annotation.types, *own.types}))
        if own.confidence is not None:
            annotation.confidence = own.confidence
        if own.degree is not None:
            annotation.degree = own.degree
        if ns.SUGGESTION in unit.layout.present:
            self.units.update(unit[ns.SUGGESTION])
            annotation.keep_suggestions(
                (category[1:-1], next(map(read_number, node[_CONFIDENCES[-1]]), None))
                for node in filter(None, map(self._nodes.get, unit[ns.SUGGESTION]))
                for category in node[ns.expand_term("nifcat:category")]
            )
        name = unit.subject if unit.subject in self._referenced else None
        if name or own.statements:
            span = annotation.origin or Origin()
            annotation.origin = Origin(span.span, span.span_statements, name, own.statements)

    def _facts(self, node: Node, known: frozenset[str], has_links: bool) -> Facts:
        facts = self._classify(node[ns.TYPE], node[ns.CLASS])
        present = node.layout.present
        if present <= known and present.isdisjoint(_NUMBERS):
            return facts
        statements = facts.statements + node.others(known)
        confidence = degree = None
        for predicate in (*_CONFIDENCES, ns.DEGREE):
            values = node.distinct(predicate) if predicate in present else ()
            # Of several, the highest counts, as it does between two nodes for one annotation.
            for value in (
                sorted(values, key=lambda v: -(read_number(v) or 0)) if len(values) > 1 else values
            ):
                found = read_number(value)
                if predicate == ns.DEGREE and degree is None and found is not None:
                    degree = found
                # Beside units, nif:confidence on a span is about spotting it, not about a link.
                elif predicate == ns.DEGREE or confidence is not None or found is None or (
                    predicate == _CONFIDENCES[-1] and (not has_links or ns.UNIT in present)
                ):  # fmt: skip
                    statements += ((predicate, value),)
                else:
                    confidence = found
        return Facts(facts.categories, facts.types, confidence, degree, statements)

    def _classify_anew(self, classes: Terms, references: Terms) -> Facts:
        vocabulary = self._reading.vocabulary
        categories, types, statements = [], set(), []
        for predicate, values in ((ns.TYPE, classes), (ns.CLASS, references)):
            for value in values:
                if value[0] == "<" and (category := vocabulary.as_category(value[1:-1])):
                    categories.append(category)
                elif predicate == ns.CLASS and value[0] == "<":
                    types.add(value[1:-1])
                elif value not in _OWN_CLASSES:
                    statements.append((predicate, value))
        specific = vocabulary.most_specific(categories)
        return Facts(specific, tuple(sorted(types)), None, None, tuple(statements))

    def _link_anew(self, term: str) -> str:
        if term[0] == "_":
            link = f"{NIL_LINK}blank-{len(self.nil_names) + 1}"
            self.nil_names[term] = f"<{link}>"
            return link
        value = read_value(term)
        if term[0] == '"':
            self._reading.repairs["literal-link"] += 1
            return parse_link(value or "NIL", self._reading.wiki)
        if value.startswith(ns.DOCUMENTS) and term not in self._nodes:
            # A relative IRI such as <NIL> or <Q597>.
            return parse_link(
                unquote(value.removeprefix(ns.DOCUMENTS)) or "NIL", self._reading.wiki
            )
        return value
