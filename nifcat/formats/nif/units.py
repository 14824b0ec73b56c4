"""An annotation as RDF. Every graph that nifcat makes has its clauses from here or `keys`."""

from collections.abc import Callable, Iterable
from functools import cache

from nifcat.corpus.model import Annotation
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_decimal


def format_offsets(begin: int, end: int) -> str:
    kind = "xsd:nonNegativeInteger"
    return f'nif:beginIndex "{begin}"^^{kind} ;\n    nif:endIndex "{end}"^^{kind}'


def describe_span(context: str, begin: int, end: int) -> list[str]:
    return [f"nif:referenceContext {context}", format_offsets(begin, end)]


def format_units(units: Iterable[str]) -> str:
    return "nif:annotationUnit " + ", ".join(units)


def format_parents(units: Iterable[str]) -> str:
    return "nifcat:partOf " + ", ".join(units)


def format_degree(degree: float) -> str:
    return f"nifcat:degree {format_decimal(degree)}"


def make_class_formatter(
    vocabulary: Vocabulary, *, with_superclasses: bool = True
) -> Callable[[tuple[str, ...]], str]:
    """A function from categories to a unit's classes, which remembers the few that occur.

    A dump has the superclasses written out, so that people's queries need no reasoner.
    """

    @cache
    def format_classes(categories: tuple[str, ...]) -> str:
        iris = vocabulary.with_ancestors(categories) if with_superclasses else categories
        classes = (turtle.shorten(f"<{iri}>") for iri in iris)
        return ", ".join(["a nifcat:Annotation", *classes])

    return format_classes


def describe_link(annotation: Annotation) -> list[str]:
    """What a unit states of itself, apart from its classes and from other units."""
    clauses = [f"itsrdf:taIdentRef <{annotation.link}>"]
    if annotation.types:
        clauses.append(f"itsrdf:taClassRef <{'>, <'.join(annotation.types)}>")
    if annotation.confidence is not None:
        clauses.append(f'itsrdf:taConfidence "{annotation.confidence!r}"^^xsd:double')
    if annotation.rank is not None:
        clauses.append(f"nifcat:rank {annotation.rank:d}")
    if annotation.candidates:
        clauses.append(f"nifcat:candidate <{'>, <'.join(dict.fromkeys(annotation.candidates))}>")
    if annotation.degree is not None:
        clauses.append(format_degree(annotation.degree))
    if annotation.optional:
        clauses.append("nifcat:optional true")
    if annotation.metonymic:
        clauses.append("nifcat:metonymic true")
    return clauses


def describe_suggestions(unit: str, annotation: Annotation) -> dict[str, list[str]]:
    """The clauses of each of the unit's suggestions, by the name of its node."""
    return {
        f"{unit[:-1]};suggestion-{number}>": [
            f"nifcat:category {turtle.shorten(f'<{category}>')}",
            f"nif:confidence {format_decimal(confidence)}",
            "prov:wasAttributedTo nifcat:Categorizer",
        ]
        for number, (category, confidence) in enumerate(annotation.suggested, 1)
    }
