"""Corrections that have one right answer. None changes a link or a judgement."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node, get_layout
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.memory import pause_collector
from nifcat.validation.compiler import compile_shape
from nifcat.validation.engine import CompiledShape, run_queries
from nifcat.validation.rules import load_shapes

OVERLAP = ns.expand("fel:OverlapClass")
"""The IRI of the overlap dimension."""
_NO_OVERLAP = ns.expand("fel:NoOverlap")
_OVERLAP_RULE = "overlap-category"
_SPAN_LAYOUT = get_layout((ns.CONTEXT, ns.BEGIN, ns.END, ns.LINK, ns.TYPE))


class Change(NamedTuple):
    """One correction that `fix` made."""

    document: str
    begin: int
    end: int
    anchor: str | None
    description: str

    def __str__(self) -> str:
        anchor = f" {self.anchor!r}" if self.anchor else ""
        return f"{self.document} {self.begin}-{self.end}{anchor}: {self.description}"


class AnnotationOverlap(NamedTuple):
    document: Document
    annotation: Annotation
    category: str
    """The IRI of the overlap category that the spans of the document give the annotation."""


def fix(corpus: Corpus) -> list[Change]:
    """Correct the corpus in place, and list each change.

    It trims white space off spans, respells categories that differ only in case or punctuation,
    and sets the overlap category of each annotation that has categories.
    """
    vocabulary = corpus.vocabulary
    changes = []

    def record(document: Document, annotation: Annotation, descriptions: Iterable[str]) -> None:
        for description in descriptions:
            change = Change(
                document=document.iri,
                begin=annotation.begin,
                end=annotation.end,
                anchor=document.anchor(annotation),
                description=description,
            )
            changes.append(change)

    with pause_collector():
        for document in corpus.documents:
            for annotation in document.annotations:
                record(document, annotation, _trim(document, annotation))
                record(document, annotation, _respell(annotation, vocabulary))
            document.merge_duplicates(vocabulary)
        for document, annotation, category in overlaps(corpus):
            if annotation.categories:
                record(document, annotation, _set_overlap(annotation, category, vocabulary))
    return changes


# Each of the next three corrects an annotation, and yields a description of each change.


def _trim(document: Document, annotation: Annotation) -> Iterator[str]:
    words = document.anchor(annotation) or ""
    trimmed = words.strip()
    # An annotation keeps an anchor beside a text only if the two disagree, and then either may err.
    is_doubtful = annotation.anchor is not None and document.text is not None
    if trimmed and trimmed != words and not is_doubtful:
        annotation.begin += len(words) - len(words.lstrip())
        annotation.end = annotation.begin + len(trimmed)
        if annotation.anchor:
            annotation.anchor = trimmed
        yield "trimmed white space"


def _respell(annotation: Annotation, vocabulary: Vocabulary) -> Iterator[str]:
    for written in annotation.categories:
        meant = None if written in vocabulary.categories else vocabulary.find(written)
        if meant and meant != written:
            rest = (c for c in annotation.categories if c != written)
            annotation.categories = vocabulary.most_specific([meant, *rest])
            yield f"{get_local_name(written)} → {get_local_name(meant)}"


def _set_overlap(annotation: Annotation, category: str, vocabulary: Vocabulary) -> Iterator[str]:
    stated = vocabulary.within(annotation.categories, OVERLAP)
    if stated != [category]:
        rest = (c for c in annotation.categories if c not in stated)
        annotation.categories = vocabulary.most_specific([category, *rest])
        annotation.keep_suggestions(annotation.suggested)
        before = ", ".join(map(get_local_name, stated)) or "no overlap category"
        yield f"{before} → {get_local_name(category)}"


def overlaps(corpus: Corpus) -> Iterator[AnnotationOverlap]:
    """Each annotation, with the overlap category that the spans give it.

    The shape `overlap-category` is the only definition of overlap, so this runs that shape. It
    gets a graph in which every span claims NoOverlap, and reports what it expected instead.
    Parts are no mentions, so they are left out of that graph.
    """
    graph = Graph()
    for number, document in enumerate(corpus.documents):
        for begin, end in {(a.begin, a.end) for a in document.annotations if not a.part_of}:
            node = _make_span_node(number, begin, end)
            graph.nodes[node.subject] = node
    shape = load_shapes()[_OVERLAP_RULE]
    query = compile_shape(shape)
    assert query
    expected = {
        row["this"]: ns.expand(f"fel:{row['expected']}")
        for rows in run_queries(graph, [CompiledShape(shape, query)], corpus.vocabulary)
        for row in rows.by_rule[_OVERLAP_RULE]
    }
    for number, document in enumerate(corpus.documents):
        for annotation in document.annotations:
            span = _name_span(number, annotation.begin, annotation.end)
            yield AnnotationOverlap(document, annotation, expected.get(span, _NO_OVERLAP))


def _name_span(document_number: int, begin: int, end: int) -> str:
    return f"span:{document_number},{begin},{end}"


def _make_span_node(document_number: int, begin: int, end: int) -> Node:
    objects = (
        f"<document:{document_number}>",
        f'"{begin}"',  # The rule casts offsets to integers, and plain strings load more quickly.
        f'"{end}"',
        "<any:entity>",
        f"<{_NO_OVERLAP}>",
    )
    return Node(f"<{_name_span(document_number, begin, end)}>", _SPAN_LAYOUT, objects, start=0)
