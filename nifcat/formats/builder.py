"""Building a corpus from plain values, for every format that is not RDF."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from unicodedata import normalize
from urllib.parse import quote

from nifcat.corpus.links import parse_link
from nifcat.corpus.model import Annotation, Corpus, Document, Origin, Quote, Segment
from nifcat.corpus.naming import TYPES, name_to_iri
from nifcat.corpus.words import Span
from nifcat.formats.offsets import place_annotations
from nifcat.formats.placing.aligning import restore_text
from nifcat.formats.placing.markup import MARKUP, parse_markup
from nifcat.formats.placing.quotes import Quotes
from nifcat.formats.placing.replies import UnreadableReplyError, drop_reasoning, parse_list
from nifcat.formats.policy import Reading
from nifcat.formats.source import Source, get_stem
from nifcat.formats.typed_values import parse_integer, parse_number, parse_truth
from nifcat.formats.written_links import WrittenLinks
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import format_literal, get_local_name
from nifcat.runtime.errors import InputError, Place, SettingError

LANGUAGE_CODE = re.compile(r"(?ai)[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?")


class Builder:
    """Collects the documents of one file."""

    def __init__(self, corpus: Corpus, file: str, default_corpus: str, reading: Reading) -> None:
        self.corpus = corpus
        self.file = file
        self.reading = reading
        self.offsets_are_exact = False
        """A reader sets this if nifcat itself counted the offsets, so they are never recounted."""
        self.parse_categories = cache(self._parse_categories)
        self.parse_types = cache(self._parse_types)
        self._links = WrittenLinks(file, reading, self.doubt)
        self.parse_links = self._links.parse
        self.parse_answer = self._links.parse_answer
        self.parse_candidates = self._links.parse_candidates
        self.quotes = Quotes(file, reading)
        self._default_corpus = default_corpus
        self._documents: dict[tuple[str, str], Document] = {}
        self._protocols: dict[str | None, set[str]] = {}
        """The protocols that the documents of each corpus state."""
        self._unplaced_elsewhere = Document("")
        """Counts the skipped mentions whose document is not known."""

    @property
    def documents(self) -> list[Document]:
        return list(self._documents.values())

    def make_error(self, line: int | None, cause: str) -> InputError:
        return InputError(Place(self.file, line), cause)

    def doubt(self, line: int | None, cause: str) -> None:
        self.reading.doubt(partial(Place, self.file, line), cause)

    def skip(self, line: int | None, cause: str, document: Document | None) -> None:
        self.reading.skip(
            partial(Place, self.file, line), cause, document or self._unplaced_elsewhere
        )

    def open_document(
        self, document_id: str, line: int | None, text: str | None = None, corpus: str = ""
    ) -> Document:
        """The document with this id or IRI in this corpus, which is new or has the same text."""
        corpus = corpus or self._default_corpus
        document = self._documents.get((corpus, document_id))
        if document is None:
            iri = name_to_iri(document_id, ns.DOCUMENTS)
            document = Document(iri, corpus=corpus, file=self.file)
            self._documents[corpus, document_id] = document
        if text is not None:
            if document.text not in (None, text):
                cause = f"document {document_id} has two different texts. Give each its own id."
                raise self.make_error(line, cause)
            document.text = text
        return document

    def start_document(self, document_id: str, line: int | None, corpus: str = "") -> Document:
        """A document for a format that gives each one in a single stretch of lines."""
        if (corpus or self._default_corpus, document_id) in self._documents:
            cause = f"an earlier document is called {document_id} too. Rename one."
            raise self.make_error(line, cause)
        return self.open_document(document_id, line, corpus=corpus)

    def open_file_document(self, source: Source) -> Document:
        """The document of a file that holds just one, whose corpus is then its folder."""
        folder = source.path.absolute().parent
        return self.open_document(get_stem(source.path), None, corpus=get_stem(folder))

    def set_language(self, document: Document, line: int | None, language: str) -> None:
        if language and not LANGUAGE_CODE.fullmatch(language):
            raise self.make_error(line, f"{language!r} is not a language code such as en or pt-BR.")
        document.language = language.lower() or document.language

    def set_protocol(self, document: Document, line: int | None, name: str) -> None:
        try:
            document.protocol = self.reading.vocabulary.require_protocol(name.strip().lower()).name
        except SettingError as error:
            raise self.make_error(line, str(error)) from None
        self._protocols.setdefault(document.corpus, set()).add(document.protocol)

    def add_annotation(
        self, document: Document, annotation: Annotation, links: Sequence[str]
    ) -> list[Annotation]:
        """Add the annotation, or for a ranked list a copy of it for each of the `links`."""
        added = [annotation] if len(links) == 1 else _copy_for_each_link(annotation, links)
        document.annotations += added
        return added

    def add_quote(
        self, document: Document, annotation: Annotation, links: Sequence[str], occurrence: object
    ) -> list[Annotation]:
        """Like `add_annotation`, for one that has its words as its `anchor`, and no offsets."""
        words, annotation.anchor = annotation.anchor or "", None
        number = self.read_count(annotation.line, "the occurrence", occurrence)
        if number == 0:
            self.doubt(annotation.line, "occurrences are counted from 1, not from 0")
        added = [annotation] if len(links) == 1 else _copy_for_each_link(annotation, links)
        return (
            added if self.quotes.add(document, Quote(words, tuple(added), number or None)) else []
        )

    def add_unlinked(self, document: Document, span: Span, types: Iterable[str]) -> Segment:
        """Add a mention that was recognised and not linked."""
        segment = Segment(*span, statements=tuple((ns.CLASS, f"<{name}>") for name in types))
        document.segments.append(segment)
        return segment

    def add_reply(self, document: Document, reply: str, line: int | None) -> None:
        """Read a text with markup, or a list of mentions. The document may have its true text."""
        reply = drop_reasoning(reply)
        try:
            listed = None if MARKUP.search(reply) else parse_list(reply)
        except UnreadableReplyError as error:
            self.skip(line, str(error), document)
            return
        if listed is None:
            self._add_markup(document, reply, line)
        for words, written in listed or ():
            links = self.parse_answer(written, line or 0)
            self.add_quote(
                document, Annotation(0, 0, links[0], anchor=words, line=line), links, None
            )

    def _add_markup(self, document: Document, marked: str, line: int | None) -> None:
        original = document.text
        document.text, mentions = parse_markup(marked)
        document.is_retyped = self.offsets_are_exact = True
        for begin, end, written in mentions:
            links = self.parse_answer(written, line or 0)
            self.add_annotation(document, Annotation(begin, end, links[0], line=line), links)
        if original is not None:
            restore_text(document, original)
        if not self.reading.is_system:
            lost, document.unplaced_quotes = document.unplaced_quotes, ()
            document.unplaced -= len(lost)
            for words, *_ in lost:
                self.skip(line, f"{words!r:.60} is marked, but is not in the text", document)

    def set_entity_name(self, link: str, name: str) -> None:
        if f"<{link}>" not in self.corpus.descriptions:
            self.corpus.descriptions[f"<{link}>"] = ((ns.LABEL, format_literal(name)),)

    def read_number(self, annotation: Annotation, name: str, value: object) -> float | None:
        """A `confidence` or a `degree`. One that is no number is kept as text, for `validate`."""
        if value is None or value == "":
            return None
        number = parse_number(value)
        if number is None:
            if not self.reading.as_written:
                self.doubt(annotation.line, f"the {name} {value!r:.40} is not a number")
            predicate = ns.DEGREE if name == "degree" else ns.CONFIDENCE
            origin = annotation.origin or Origin()
            statements = (*origin.unit_statements, (predicate, format_literal(str(value))))
            annotation.origin = replace(origin, unit_statements=statements)
        return number

    def read_count(self, line: int | None, name: str, value: object) -> int | None:
        if value is None or value == "":
            return None
        count = parse_integer(value)
        if count is None or count < 0:
            self.doubt(line, f"{name} must be a whole number, not {value!r:.40}")
            return None
        return count

    def read_truth(self, line: int | None, name: str, value: object) -> bool:
        truth = parse_truth(value)
        if truth is None:
            self.doubt(line, f"{name} must be yes or no, not {value!r:.40}")
        return bool(truth)

    def set_suggestions(self, annotation: Annotation, stated: Iterable[tuple[str, object]]) -> None:
        find = self.reading.vocabulary.find
        annotation.keep_suggestions((find(name), parse_number(value)) for name, value in stated)

    def _parse_categories(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """An unknown name becomes a `fel:` term all the same, for `validate` to report."""
        vocabulary = self.reading.vocabulary
        return vocabulary.most_specific(
            vocabulary.find(name) or ns.PREFIXES["fel"] + quote(get_local_name(name), safe="")
            for name in filter(None, map(str.strip, names))
        )

    def _parse_types(self, names: tuple[str, ...]) -> tuple[str, ...]:
        stripped = (normalize("NFC", name).strip() for name in names)
        types = {
            parse_link(name) if re.fullmatch(r"Q\d+", name) else name_to_iri(name, TYPES)
            for name in filter(None, stripped)
        }
        return tuple(sorted(types))

    def finish(self) -> list[Document]:
        """The documents, with each mention checked against its text."""
        self._links.refuse_bare_ids()
        self.quotes.place()
        documents = self.documents
        for document in documents:
            # It is enough for one document to state the protocol of its corpus.
            if len(stated := self._protocols.get(document.corpus, ())) == 1:
                document.protocol = min(stated)
            if document.evaluation_span == (0, len(document.text or "")):
                document.evaluation_span = None
            if not self.reading.as_written:
                place_annotations(document, self.reading, self.offsets_are_exact)
        if documents:
            documents[0].unplaced += self._unplaced_elsewhere.unplaced
        return documents


def _copy_for_each_link(annotation: Annotation, links: Sequence[str]) -> list[Annotation]:
    first = 1 if annotation.rank is None else annotation.rank
    return [replace(annotation, link=link, rank=n) for n, link in enumerate(links, first)]
