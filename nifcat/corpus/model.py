"""Annotations, documents and corpora. Offsets count code points, and the end is exclusive."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from urllib.parse import quote

from nifcat.corpus.links import normalize_link
from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.rdf.namespaces import LABEL, SENTENCE, SETS, TYPE
from nifcat.rdf.terms import Statement, read_value
from nifcat.runtime.feedback import pluralize

BY_LINE = "urn:nifcat:line:"
"""The base of documents that their file gave no id, and that are known by their order alone."""


@dataclass(slots=True)
class Origin:
    """What a NIF file said of an annotation that nifcat has no use for, but writes back."""

    span: str | None = None
    """The name that the span had, if other statements refer to it."""
    span_statements: tuple[Statement, ...] = ()
    unit: str | None = None
    unit_statements: tuple[Statement, ...] = ()


@dataclass(slots=True)
class Annotation:
    """One link on one span."""

    begin: int
    end: int
    link: str
    categories: tuple[str, ...] = ()
    """Category IRIs."""
    confidence: float | None = None
    degree: float | None = None
    types: tuple[str, ...] = ()
    """Entity type IRIs."""
    anchor: str | None = None
    """The words of the mention, where the document's text does not give them."""
    suggested: tuple[tuple[str, float], ...] = ()
    """Those of its categories that nifcat gave and nobody confirmed, each with a confidence."""
    origin: Origin | None = None
    line: int | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Much quicker than the default, and sets cross between processes by the million.
        return Annotation, _fields(self)

    def suggest(self, category: str, confidence: float, vocabulary: Vocabulary) -> None:
        self.categories = vocabulary.most_specific((*self.categories, category))
        self.suggested = tuple(sorted([*self.suggested, (category, confidence)]))

    def keep_suggestions(self, stated: Iterable[tuple[str | None, float | None]]) -> None:
        """Take what a file marks as suggested. A category that was since replaced is confirmed."""
        self.suggested = tuple(
            sorted({c: p or 0.0 for c, p in stated if c and c in self.categories}.items())
        )

    def absorb(self, twin: "Annotation", vocabulary: Vocabulary) -> None:
        """Take in what a second statement of the same span and link adds."""
        self.categories = vocabulary.most_specific(self.categories + twin.categories)
        self.suggested = tuple(sorted(dict(twin.suggested + self.suggested).items()))
        self.types = tuple(sorted({*self.types, *twin.types}))
        self.confidence = _highest(self.confidence, twin.confidence)
        self.degree = _highest(self.degree, twin.degree)
        if twin.origin:
            mine = self.origin or Origin()
            self.origin = Origin(
                mine.span or twin.origin.span,
                mine.span_statements + twin.origin.span_statements,
                mine.unit or twin.origin.unit,
                mine.unit_statements + twin.origin.unit_statements,
            )


_fields = attrgetter(*(f.name for f in fields(Annotation)))


def _highest(*numbers: float | None) -> float | None:
    return max((number for number in numbers if number is not None), default=None)


@dataclass(slots=True)
class Segment:
    """A span with no link, such as a sentence, a word or a section."""

    begin: int
    end: int
    anchor: str | None = None
    name: str | None = None
    """Its term in the NIF file that it came from."""
    statements: tuple[Statement, ...] = ()

    @property
    def is_sentence(self) -> bool:
        return (TYPE, SENTENCE) in self.statements


@dataclass(slots=True)
class Document:
    """A text and its annotations. The text may be unknown."""

    iri: str
    text: str | None = None
    annotations: list[Annotation] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    language: str | None = None
    corpus: str | None = None
    """The collection that it belongs to: by default, the file that it was first read from."""
    evaluation_span: tuple[int, int] | None = None
    """The part that was annotated, if not all of it."""
    statements: tuple[Statement, ...] = ()
    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    """Its line, in a file with one document a line."""

    def anchor(self, span: Annotation | Segment) -> str | None:
        if span.anchor is not None or self.text is None:
            return span.anchor
        return self.text[span.begin : span.end]

    def covers(self, annotation: Annotation) -> bool:
        """Whether the annotation lies in the part of this document that is scored."""
        span = self.evaluation_span
        return span is None or (span[0] <= annotation.begin and annotation.end <= span[1])

    def merge_duplicates(self, vocabulary: Vocabulary) -> None:
        """An annotation is a (span, link) pair, however often a file states it."""
        distinct: dict[tuple[int, int, str], Annotation] = {}
        for a in self.annotations:
            first = distinct.setdefault((a.begin, a.end, a.link), a)
            if first is not a:
                first.absorb(a, vocabulary)
        if len(distinct) < len(self.annotations):
            self.annotations = list(distinct.values())

    def mentions(self) -> dict[tuple[int, int], list[Annotation]]:
        """The annotations by span, in text order."""
        grouped: dict[tuple[int, int], list[Annotation]] = {}
        for annotation in self.annotations:
            grouped.setdefault((annotation.begin, annotation.end), []).append(annotation)
        return dict(sorted(grouped.items()))


@dataclass
class Corpus:
    """An annotation set: a gold standard, or the output of one system."""

    name: str
    documents: list[Document] = field(default_factory=list)
    vocabulary: Vocabulary = field(
        default_factory=load_default_vocabulary, compare=False, repr=False
    )
    stated_iri: str | None = None
    """The IRI that the set's own file gave it."""
    descriptions: dict[str, tuple[Statement, ...]] = field(default_factory=dict, repr=False)
    """All other triples of its files, by subject."""
    same_as: dict[str, str] = field(default_factory=dict, repr=False)
    """The knowledge-base link that each of the set's local entities stands for."""
    files: tuple[Path, ...] = field(default=(), compare=False)
    unread: set[str] = field(default_factory=set, compare=False)
    """The fields of its files that nifcat has no place for."""
    repairs: Counter[str] = field(default_factory=Counter, compare=False)
    """How often the reader made each kind of repair."""

    def __repr__(self) -> str:
        sizes = pluralize(len(self.documents), "document"), pluralize(self.size, "annotation")
        return f"<Corpus {self.name!r}: {', '.join(sizes)}>"

    @property
    def iri(self) -> str:
        return self.stated_iri or make_set_iri(self.name)

    @property
    def size(self) -> int:
        return sum(len(document.annotations) for document in self.documents)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that it was made from, which no output may replace."""
        return (*self.files, *self.vocabulary.files)

    @property
    def suggestions(self) -> int:
        return sum(len(a.suggested) for document in self.documents for a in document.annotations)

    def annotations(self) -> Iterator[Annotation]:
        for document in self.documents:
            yield from document.annotations

    def renamed(self, base: str | None) -> "Corpus":
        """The same annotations, under the IRI that the set's name and `base` give."""
        iri, descriptions = make_set_iri(self.name, base), dict(self.descriptions)
        if about := descriptions.pop(f"<{self.iri}>", None):
            descriptions[f"<{iri}>"] = about
        return replace(self, stated_iri=iri, descriptions=descriptions)

    def labels(self) -> dict[str, str]:
        """The `rdfs:label` of each IRI that the set's data gives one."""
        return {
            subject[1:-1]: read_value(value)
            for subject, statements in self.descriptions.items()
            for predicate, value in reversed(statements)
            if predicate == LABEL
        }

    def entities(self) -> dict[str, str]:
        """The normal form of each of its links."""
        links = {a.link for document in self.documents for a in document.annotations}
        return {link: normalize_link(self.followed(link)) for link in links}

    def followed(self, link: str) -> str:
        """The link itself, or what the set's own `owl:sameAs` says that it stands for."""
        return self.same_as.get(link, link)


def make_set_iri(name: str, base: str | None = None) -> str:
    # A leading dot is quoted too, so that ".." is never resolved to the parent.
    return (base or SETS) + re.sub(r"^\.", "%2E", quote(name, safe=""))


def best_scored(annotations: list[Annotation]) -> list[Annotation]:
    """The annotations that no other on the same span beats on confidence."""
    best: dict[tuple[int, int], float] = {}
    for a in annotations:
        if a.confidence is not None and a.confidence >= best.get((a.begin, a.end), a.confidence):
            best[a.begin, a.end] = a.confidence
    if not best:
        return annotations
    return [a for a in annotations if a.confidence == best.get((a.begin, a.end))]
