"""An annotation as RDF. Every graph that nifcat makes has its clauses from here or `keys`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from nifcat.corpus.model import Annotation, Document, Segment
from nifcat.corpus.naming import has_plain_id
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_decimal, format_literal
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import OutputError

LONGEST_LITERAL = 2**24 - 1000
"""In bytes. The parser has a buffer of 16 MB, and a string must fit in it."""
NameType = Callable[[str], str]
"""Gives the IRI that is written for an entity type."""


def format_offsets(begin: int, end: int) -> str:
    kind = "xsd:nonNegativeInteger"
    return f'nif:beginIndex "{begin}"^^{kind} ;\n    nif:endIndex "{end}"^^{kind}'


def describe_span(context: str, begin: int, end: int) -> list[str]:
    return [f"nif:referenceContext {context}", format_offsets(begin, end)]


def describe_words(context: str, document: Document, span: Annotation | Segment) -> list[str]:
    """A span's place and its anchor. A segment has an anchor only if its file gave it one."""
    clauses = describe_span(context, span.begin, span.end)
    anchor = span.anchor if isinstance(span, Segment) else document.anchor(span)
    if anchor is not None:
        clauses.append(f"nif:anchorOf {format_literal(anchor, document.language)}")
    return clauses


def _format_text(document: Document) -> str:
    literal = format_literal(document.text or "", document.language)
    if len(literal) > LONGEST_LITERAL // 4 and len(literal.encode()) > LONGEST_LITERAL:
        raise OutputError(
            f"the text of document {document.id} is over 16 MB, and nifcat could not read it back "
            "from RDF. Cut it into several documents, or write JSONL or CSV."
        )
    return literal


def describe_context(document: Document, vocabulary: Vocabulary) -> list[str]:
    clauses = ["a nif:Context, nif:String, nif:RFC5147String"]
    if document.text is not None:
        clauses.append(f"nif:isString {_format_text(document)}")
        clauses.append(format_offsets(0, len(document.text)))
    if has_plain_id(document.iri):
        clauses.append(f"nifcat:documentId {format_literal(document.id)}")
    if document.corpus:
        clauses.append(f"nifcat:corpus {format_literal(document.corpus)}")
    protocol = vocabulary.require_protocol(document.protocol)
    clauses.append(f"nifcat:protocol {turtle.shorten(f'<{protocol.iri}>')}")
    if span := document.evaluation_span:
        clauses += [f"nifcat:evaluationBegin {span[0]}", f"nifcat:evaluationEnd {span[1]}"]
    if document.unplaced:
        clauses.append(f"nifcat:unplaced {document.unplaced:d}")
    return clauses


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


def describe_answer(links: Sequence[Annotation], name_type: NameType = str) -> list[str]:
    """The links, types and confidence of some annotations that tie, in the terms of ITS."""
    clauses = ["itsrdf:taIdentRef " + ", ".join([f"<{a.link}>" for a in links])]
    if types := [name for annotation in links for name in annotation.types]:
        clauses.append(f"itsrdf:taClassRef <{'>, <'.join(map(name_type, dict.fromkeys(types)))}>")
    if links[0].confidence is not None:
        clauses.append(f'itsrdf:taConfidence "{links[0].confidence!r}"^^xsd:double')
    return clauses


def describe_link(annotation: Annotation, name_type: NameType = str) -> list[str]:
    """What a unit states of itself, apart from its classes and from other units."""
    clauses = describe_answer([annotation], name_type)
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
        f"{unit[:-1]};suggestion-{digest(category)}>": [
            f"nifcat:category {turtle.shorten(f'<{category}>')}",
            f"nif:confidence {format_decimal(confidence)}",
            "prov:wasAttributedTo nifcat:Categorizer",
        ]
        for category, confidence in annotation.suggested
    }
