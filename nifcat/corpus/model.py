"""Annotations, documents and corpora. Offsets count code points, and the end is exclusive."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from nifcat.corpus.links import list_knowledge_bases, normalize_link
from nifcat.corpus.naming import (
    find_document_id,
    make_set_iri,
    qualify_document_id,
    read_set_name,
    strip_version,
)
from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.corpus.words import Span
from nifcat.rdf.namespaces import CLASS, LABEL, SENTENCE, TYPE
from nifcat.rdf.terms import Statement, read_value
from nifcat.runtime.feedback import pluralize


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
    optional: bool = False
    """In a gold standard: a system may link it or leave it, at no gain or cost."""
    part_of: tuple["Annotation", ...] = ()
    """In a gold standard: the label for which this one and its siblings are another choice."""
    metonymic: bool = False
    """Whether the file gives it as the metonymic link beside a literal one, as HIPE's do."""
    rank: int | None = None
    """In a system's output: its place among the links of its span, where the lowest is best."""
    candidates: tuple[str, ...] = ()
    """In a system's output: the links that it chose from, in no order."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # Much quicker than the default, and sets cross between processes by the million.
        return Annotation, _get_field_values(self)

    @property
    def identity(self) -> tuple[int, int, str]:
        """The span and the link, which no two annotations of a document share."""
        return self.begin, self.end, self.link

    def suggest(self, category: str, confidence: float, vocabulary: Vocabulary) -> None:
        self.categories = vocabulary.most_specific((*self.categories, category))
        self.suggested = tuple(sorted([*self.suggested, (category, confidence)]))

    def keep_suggestions(self, stated: Iterable[tuple[str | None, float | None]]) -> None:
        """Take what a file marks as suggested. A category that was since replaced is confirmed."""
        confidences = {
            category: confidence or 0.0
            for category, confidence in stated
            if category and category in self.categories
        }
        self.suggested = tuple(sorted(confidences.items()))

    def absorb(self, duplicate: "Annotation", vocabulary: Vocabulary) -> None:
        """Take in what a second statement of the same span and link adds."""
        self.categories = vocabulary.most_specific(self.categories + duplicate.categories)
        self.suggested = tuple(sorted(dict(duplicate.suggested + self.suggested).items()))
        self.types = tuple(sorted({*self.types, *duplicate.types}))
        self.confidence = _find_highest(self.confidence, duplicate.confidence)
        self.degree = _find_highest(self.degree, duplicate.degree)
        self.rank = min(
            (rank for rank in (self.rank, duplicate.rank) if rank is not None), default=None
        )
        self.candidates = tuple(sorted({*self.candidates, *duplicate.candidates}))
        self.optional = self.optional and duplicate.optional
        self.metonymic = self.metonymic and duplicate.metonymic
        # What is stated once as a mention stays one, and nothing is a part of itself.
        parents = self.part_of + duplicate.part_of if self.part_of and duplicate.part_of else ()
        others = {parent.identity: parent for parent in parents if parent.identity != self.identity}
        self.part_of = tuple(others.values())
        if duplicate.origin:
            mine = self.origin or Origin()
            self.origin = Origin(
                mine.span or duplicate.origin.span,
                mine.span_statements + duplicate.origin.span_statements,
                mine.unit or duplicate.origin.unit,
                mine.unit_statements + duplicate.origin.unit_statements,
            )


_get_field_values = attrgetter(*(f.name for f in fields(Annotation)))


def _find_highest(*numbers: float | None) -> float | None:
    return max((number for number in numbers if number is not None), default=None)


class Quote(NamedTuple):
    """A mention that a system gives by its words, and not by its offsets."""

    words: str
    annotations: tuple[Annotation, ...] = ()
    """One for each of its links. Their offsets mean nothing until it is placed."""
    occurrence: int | None = None
    """Which occurrence of the words it is, counted from 1, if the file says so."""

    def place(self, span: Span) -> tuple[Annotation, ...]:
        for annotation in self.annotations:
            annotation.begin, annotation.end = span
        return self.annotations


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

    @property
    def has_entity_type(self) -> bool:
        """Whether it was recognised as a mention, though it was not linked."""
        return any(predicate == CLASS for predicate, _ in self.statements)


@dataclass(slots=True)
class Document:
    """A text and its annotations. The text may be unknown."""

    iri: str
    """Its address. For a plain id it is a stand-in, which RDF replaces with a minted IRI."""
    text: str | None = None
    annotations: list[Annotation] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    language: str | None = None
    corpus: str | None = None
    """The collection that it belongs to: by default, the file that it was first read from."""
    evaluation_span: Span | None = None
    """The part that was annotated, if not all of it."""
    statements: tuple[Statement, ...] = ()
    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    """Its line, in a file with one document a line."""
    protocol: str = DEFAULT_PROTOCOL
    """The name of the protocol by which systems are scored on it."""
    unplaced: int = 0
    """How many mentions have no place in the text. They count as missed, or as wrong."""
    minted_iri: str | None = field(default=None, compare=False)
    """The IRI that nifcat had minted for it, in the RDF that it was read from."""
    quotes: tuple[Quote, ...] = field(default=(), repr=False)
    """The mentions of a system that wait for the gold standard's text to be placed in."""
    unplaced_quotes: tuple[Quote, ...] = field(default=(), compare=False, repr=False)
    """Those of the unplaced mentions whose words and links are known."""
    is_retyped: bool = field(default=False, compare=False, repr=False)
    """Whether a model wrote the text out with its links, and so may have changed it a little."""

    @property
    def id(self) -> str:
        """What its corpus calls it. Another corpus may use the same id."""
        return find_document_id(self.corpus, self.iri)

    def anchor(self, span: Annotation | Segment) -> str | None:
        if span.anchor is not None or self.text is None:
            return span.anchor
        return self.text[span.begin : span.end]

    def covers(self, annotation: Annotation) -> bool:
        """Whether the annotation lies in the part of this document that is scored."""
        span = self.evaluation_span
        return span is None or (span[0] <= annotation.begin and annotation.end <= span[1])

    def add_unplaced(self, quote: Quote) -> None:
        self.unplaced += 1
        self.unplaced_quotes += (quote,)

    def merge_duplicates(self, vocabulary: Vocabulary) -> None:
        """An annotation is a (span, link) pair, however often a file states it."""
        distinct: dict[tuple[int, int, str], Annotation] = {}
        for annotation in self.annotations:
            first = distinct.setdefault(annotation.identity, annotation)
            if first is not annotation:
                first.absorb(annotation, vocabulary)
        if len(distinct) < len(self.annotations):
            self.annotations = list(distinct.values())

    def mentions(self) -> dict[Span, list[Annotation]]:
        """The annotations by span, in text order."""
        grouped: dict[Span, list[Annotation]] = {}
        for annotation in self.annotations:
            grouped.setdefault((annotation.begin, annotation.end), []).append(annotation)
        return dict(sorted(grouped.items()))


@dataclass(frozen=True)
class Equalities:
    """Which entities some files make equal. An entity is the normal form of a link."""

    representatives: Mapping[str, str] = field(default_factory=dict)
    """For an entity, the one that stands for it and for all its equals."""
    known: frozenset[str] = frozenset()
    """The entities that the files speak of, if only to say that they have no equal."""
    signature: str = ""
    """The digests of the files. It is empty if there are none."""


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
    arguments: tuple[str, ...] = field(default=(), compare=False)
    """Its path and the options that read it, as they would be typed after a command."""
    equalities: Equalities = field(default_factory=Equalities, compare=False)
    """What is known of equal entities, while the set is being compared or published."""
    unread: set[str] = field(default_factory=set, compare=False)
    """The fields of its files that nifcat has no place for."""
    repairs: Counter[str] = field(default_factory=Counter, compare=False)
    """How often the reader made each kind of repair."""
    omits_empty_documents: bool = False
    """Whether its format cannot list a document that has no mention, as neleval's cannot."""
    has_predictions: bool = field(default=False, compare=False)
    """Whether its file calls the annotations that were read predictions."""
    base: str | None = field(default=None, compare=False)
    """What the IRIs that are minted for it start with, if it is published under a base."""

    def __repr__(self) -> str:
        sizes = pluralize(len(self.documents), "document"), pluralize(self.size, "annotation")
        return f"<Corpus {self.name!r}: {', '.join(sizes)}>"

    @property
    def iri(self) -> str:
        return self.stated_iri or make_set_iri(self.name)

    @property
    def series(self) -> str:
        """The name in its IRI, which all its versions share."""
        return read_set_name(strip_version(self.iri)) or self.name

    @property
    def size(self) -> int:
        return sum(len(document.annotations) for document in self.documents)

    @property
    def is_empty(self) -> bool:
        """Whether it has no mention at all, placed or not."""
        return not any(d.annotations or d.unplaced or d.quotes for d in self.documents)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that it was made from, which no output may replace."""
        return (*self.files, *self.vocabulary.files)

    @property
    def suggestions(self) -> int:
        return sum(len(a.suggested) for document in self.documents for a in document.annotations)

    @property
    def unplaced(self) -> int:
        return sum(document.unplaced for document in self.documents)

    def annotations(self) -> Iterator[Annotation]:
        for document in self.documents:
            yield from document.annotations

    def renamed(self, base: str | None, version: str | None = None) -> "Corpus":
        """The same annotations, under the IRI that the set's name, `base` and `version` give."""
        iri, descriptions = make_set_iri(self.name, base, version), dict(self.descriptions)
        if about := descriptions.pop(f"<{self.iri}>", None):
            descriptions[f"<{iri}>"] = about
        return replace(self, stated_iri=iri, base=base, descriptions=descriptions)

    def copy(self) -> "Corpus":
        """A corpus whose documents and annotations can be changed without changing these."""
        documents = [
            replace(document, annotations=copy_annotations(document.annotations))
            for document in self.documents
        ]
        return replace(self, documents=documents)

    def separate_documents(self) -> None:
        """Give documents of different corpora that have the same id an IRI each."""
        ids = [document.id for document in self.documents]
        uses = Counter(ids)
        for document, document_id in zip(self.documents, ids, strict=True):
            if uses[document_id] > 1:
                document.iri = qualify_document_id(document.corpus, document_id)

    def labels(self) -> dict[str, str]:
        """The `rdfs:label` of each IRI that the set's data gives one."""
        return {
            subject[1:-1]: read_value(value)
            for subject, statements in self.descriptions.items()
            for predicate, value in reversed(statements)
            if predicate == LABEL
        }

    def collect_types(self) -> set[str]:
        """The entity types of its annotations, and of its spans that have no link."""
        statements = (s for d in self.documents for span in d.segments for s in span.statements)
        of_segments = {read_value(value) for predicate, value in statements if predicate == CLASS}
        return of_segments.union(*{annotation.types for annotation in self.annotations()})

    def find_entity(self, link: str) -> str:
        """The entity by which one of its links is compared."""
        own = normalize_link(self.followed(link))
        return self.equalities.representatives.get(own, own)

    def entities(self) -> dict[str, str]:
        """The entity of each of its links."""
        return {link: self.find_entity(link) for link in self._collect_links()}

    def own_entities(self) -> dict[str, str]:
        """The normal form of each of its links, whatever other files make it equal to."""
        return {link: normalize_link(self.followed(link)) for link in self._collect_links()}

    def _collect_links(self) -> set[str]:
        quotes = (quote for document in self.documents for quote in document.quotes)
        quoted = {annotation.link for quote in quotes for annotation in quote.annotations}
        return quoted | {a.link for document in self.documents for a in document.annotations}

    def knowledge_bases(self) -> set[str]:
        """Those of its links, and of the entities that these are compared by."""
        own, representatives = set(self.own_entities().values()), self.equalities.representatives
        return list_knowledge_bases(own | {representatives.get(entity, entity) for entity in own})

    def followed(self, link: str) -> str:
        """The link itself, or what the set's own `owl:sameAs` says that it stands for."""
        return self.same_as.get(link, link)


def copy_annotations(annotations: list[Annotation]) -> list[Annotation]:
    """Copies in the same order, where each part belongs to the copy of its parent."""
    copies = [Annotation(*_get_field_values(annotation)) for annotation in annotations]
    if any(copy.part_of for copy in copies):
        by_identity = {copy.identity: copy for copy in copies}
        for copy in copies:
            copy.part_of = tuple(by_identity.get(p.identity, p) for p in copy.part_of)
    return copies
