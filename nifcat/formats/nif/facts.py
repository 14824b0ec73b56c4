"""What a span or a unit says besides its links: its classes, its confidence and its degree."""

from functools import cache
from typing import NamedTuple

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.contexts import STRING_CLASSES
from nifcat.formats.nif.literals import read_number
from nifcat.formats.nif.nodes import Node, Terms
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import Statement

NIF_CONFIDENCE = ns.expand_term("nif:confidence")
_LINK_CONFIDENCES = (ns.CONFIDENCE, ns.expand_term("nif:taIdentConf"))
NUMBERS = frozenset([*_LINK_CONFIDENCES, NIF_CONFIDENCE, ns.DEGREE])
_UNIT_CLASSES = {ns.expand_term("nifcat:Annotation"), ns.expand_term("nif:AnnotationUnit")}


class Facts(NamedTuple):
    categories: tuple[str, ...]
    types: tuple[str, ...]
    confidence: float | None
    degree: float | None
    statements: tuple[Statement, ...]
    """Whatever else the node says, which is written back as it is."""


class FactReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # A file has only a few hundred combinations of classes.
        self._classify = cache(self._sort_classes)

    def read(self, node: Node, known: frozenset[str]) -> Facts:
        """The node's facts. Its statements with a predicate in `known` are not carried along."""
        facts = self._classify(node[ns.TYPE], node[ns.CLASS])
        present = node.layout.present
        if present <= known and present.isdisjoint(NUMBERS):
            return facts
        others = [*facts.statements, *node.others(known)]
        # Beside units, or with no link, nif:confidence is about spotting the span.
        is_about_link = ns.LINK in present and ns.UNIT not in present
        predicates = (*_LINK_CONFIDENCES, NIF_CONFIDENCE) if is_about_link else _LINK_CONFIDENCES
        confidence = _take_number(node, predicates, others)
        if not is_about_link:
            others += [(NIF_CONFIDENCE, value) for value in node[NIF_CONFIDENCE]]
        degree = _take_number(node, (ns.DEGREE,), others)
        return Facts(facts.categories, facts.types, confidence, degree, tuple(others))

    def _sort_classes(self, classes: Terms, references: Terms) -> Facts:
        """Tell the categories from the entity types, and both from other classes."""
        categories, types, statements = [], set(), []
        for predicate, values in ((ns.TYPE, classes), (ns.CLASS, references)):
            for value in values:
                is_iri = value[0] == "<"
                if is_iri and (category := self._vocabulary.as_category(value[1:-1])):
                    categories.append(category)
                elif is_iri and predicate == ns.CLASS:
                    types.add(value[1:-1])
                elif value not in STRING_CLASSES and value not in _UNIT_CLASSES:
                    statements.append((predicate, value))
        specific = self._vocabulary.most_specific(categories)
        return Facts(specific, tuple(sorted(types)), None, None, tuple(statements))


def _take_number(node: Node, predicates: Terms, others: list[Statement]) -> float | None:
    """The highest number under the first predicate that has one. The rest go to `others`."""
    taken = None
    for predicate in predicates:
        if predicate not in node.layout.present:
            continue
        values = node.distinct(predicate)
        if len(values) > 1:
            values = tuple(sorted(values, key=lambda value: -(read_number(value) or 0)))
        for value in values:
            if taken is not None or (taken := read_number(value)) is None:
                others.append((predicate, value))
    return taken
