"""Corrections that have one right answer. None changes a link or a judgement."""

from collections.abc import Iterator
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import Node, layout_of
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.memory import pause_collector
from nifcat.validation import engine
from nifcat.validation.compiler import compile_shape
from nifcat.validation.rules import bundled_shapes

OVERLAP = ns.expand("fel:OverlapClass")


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


def fix(corpus: Corpus) -> list[Change]:
    """Correct the corpus in place, and list each change.

    It trims white space off spans, respells categories that differ only in case or punctuation,
    and sets the overlap category of each annotation that has categories.
    """
    vocabulary = corpus.vocabulary
    changes = []

    def note(document: Document, a: Annotation, descriptions: Iterator[str]) -> None:
        for description in descriptions:
            changes.append(Change(document.iri, a.begin, a.end, document.anchor(a), description))

    with pause_collector():
        for document in corpus.documents:
            for annotation in document.annotations:
                note(document, annotation, _trim(document, annotation))
                note(document, annotation, _respell(annotation, vocabulary))
            document.merge_duplicates(vocabulary)
        for document, annotation, right in overlaps(corpus):
            if annotation.categories:
                note(document, annotation, _set_overlap(annotation, right, vocabulary))
    return changes


def _trim(document: Document, annotation: Annotation) -> Iterator[str]:
    words = document.anchor(annotation) or ""
    trimmed = words.strip()
    if trimmed and trimmed != words and (annotation.anchor is None or document.text is None):
        annotation.begin += len(words) - len(words.lstrip())
        annotation.end = annotation.begin + len(trimmed)
        annotation.anchor = annotation.anchor and trimmed
        yield "trimmed white space"


def _respell(annotation: Annotation, vocabulary: Vocabulary) -> Iterator[str]:
    for written in annotation.categories:
        meant = None if written in vocabulary.categories else vocabulary.find(written)
        if meant and meant != written:
            rest = (c for c in annotation.categories if c != written)
            annotation.categories = vocabulary.most_specific([meant, *rest])
            yield f"{get_local_name(written)} → {get_local_name(meant)}"


def _set_overlap(annotation: Annotation, right: str, vocabulary: Vocabulary) -> Iterator[str]:
    stated = vocabulary.within(annotation.categories, OVERLAP)
    if stated != [right]:
        rest = (c for c in annotation.categories if c not in stated)
        annotation.categories = vocabulary.most_specific([right, *rest])
        annotation.keep_suggestions(annotation.suggested)
        before = ", ".join(map(get_local_name, stated)) or "no overlap category"
        yield f"{before} → {get_local_name(right)}"


def overlaps(corpus: Corpus) -> Iterator[tuple[Document, Annotation, str]]:
    """Each annotation, with the overlap category that the spans give it.

    The shapes are the one statement of that rule. So every span claims to overlap nothing, and the
    rule says what it expected instead.
    """
    claimed = ns.expand("fel:NoOverlap")
    found = [dict.fromkeys(document.mentions(), claimed) for document in corpus.documents]
    graph = Graph()
    layout = layout_of((ns.CONTEXT, ns.BEGIN, ns.END, ns.LINK, ns.TYPE))
    integer = ns.expand_term("xsd:integer")
    for number, spans in enumerate(found):
        for begin, end in spans:
            name = f"<span:{number},{begin},{end}>"
            offsets = f'"{begin}"^^{integer}', f'"{end}"^^{integer}'
            objects = f"<document:{number}>", *offsets, "<any:entity>", f"<{claimed}>"
            graph.nodes[name] = Node(name, layout, objects, 0)
    query = compile_shape(bundled_shapes()["overlap-category"])
    assert query
    for batch in engine.run_queries(graph, {"overlap": query}, corpus.vocabulary):
        for row in batch["overlap"]:
            number, begin, end = map(int, row["this"].removeprefix("span:").split(","))
            found[number][begin, end] = ns.expand(f"fel:{row['expected']}")
    for document, spans in zip(corpus.documents, found, strict=True):
        yield from ((document, a, spans[a.begin, a.end]) for a in document.annotations)
