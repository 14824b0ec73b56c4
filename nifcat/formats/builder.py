"""Building a corpus from plain values, for every format that is not RDF."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from urllib.parse import quote, unquote

from nifcat.corpus.links import ADDRESS, NO_TITLE, parse_link
from nifcat.corpus.model import Annotation, Corpus, Document, Origin
from nifcat.formats.offsets import Claim, place_spans
from nifcat.formats.policy import Reading
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import format_literal, get_local_name, is_iri
from nifcat.runtime.errors import InputError, Place

TYPES = "urn:nifcat:type:"
_WHOLE = re.compile(r"(-?\d{1,12})(?:[.,]0{1,2})?|(\d{1,3}(?:[., '\xa0\u202f](?!000$)\d{3})+)")


def name_to_iri(name: str, base: str) -> str:
    return name if ADDRESS.match(name) and is_iri(name) else base + quote(name, safe="")


def iri_to_name(iri: str, base: str) -> str:
    """The shortest name that gives this IRI back."""
    name = unquote(iri.removeprefix(base))
    return name if name == name.strip() and name and name_to_iri(name, base) == iri else iri


def parse_integer(value: object) -> int | None:
    """An offset, also as spreadsheets show it: 12.0 or 1,234, but not the ambiguous 12.000."""
    if isinstance(value, str):
        found = _WHOLE.fullmatch(value.strip())
        return int(found[1] or re.sub(r"\D", "", found[2])) if found else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if abs(value) < 1e12 and value == int(value) else None


def parse_number(value: object) -> float | None:
    """A number, also with a decimal comma or a percent sign."""
    text = str(value)
    try:
        number = float(text)
    except ValueError:
        text = text.strip().replace(",", ".").replace("−", "-")
        try:
            number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            return None
    return number if math.isfinite(number) else None


class Builder:
    """Collects the documents of one file."""

    def __init__(self, corpus: Corpus, file: str, collection: str, reading: Reading) -> None:
        self.file = file
        self.reading = reading
        self.corpus = corpus
        self._collection = collection
        self._documents: dict[str, Document] = {}
        self._links: dict[str, str] = {}
        self.categories = cache(self._categories)
        self.types = cache(self._types)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(Place(self.file, line), cause)

    def skip(self, line: int | None, cause: str) -> None:
        self.reading.skip(partial(Place, self.file, line), cause)

    def document(self, name: str, line: int | None, text: str | None = None) -> Document:
        """The document with this id or IRI, which is new or has the same text."""
        document = self._documents.get(name)
        if document is None:
            iri = name_to_iri(name, ns.DOCUMENTS)
            document = self._documents[name] = Document(
                iri, corpus=self._collection, file=self.file
            )
        if text is not None:
            if document.text not in (None, text):
                raise self.error(
                    line, f"document {name} has two different texts. Give each its own id."
                )
            document.text = text
        return document

    def describe(self, document: Document, line: int | None, corpus: str, language: str) -> None:
        if language and not re.fullmatch(
            r"(?ai)[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", language
        ):
            raise self.error(line, f"{language!r} is not a language code such as en or pt-BR.")
        document.corpus = corpus or document.corpus
        document.language = language.lower() or document.language

    def link(self, written: str, line: int) -> str:
        if link := self._links.get(written):
            return link
        link = parse_link(written, self.reading.wiki)
        if NO_TITLE.search(written.strip()) and link != written.strip() and "wikipedia.org" in link:
            cause = f"{written!r:.60} is no title; write one link, as NIL or an address if need be"
            self.reading.doubt(partial(Place, self.file, line), cause)
        else:
            self._links[written] = link
        return link

    def label(self, link: str, name: str) -> None:
        self.corpus.descriptions.setdefault(f"<{link}>", ((ns.LABEL, format_literal(name)),))

    def score(self, annotation: Annotation, confidence: object, degree: object) -> None:
        """Set the two numbers. One that is not a number is kept as text, for `validate`."""
        for name, predicate, value in (
            ("confidence", ns.CONFIDENCE, confidence),
            ("degree", ns.DEGREE, degree),
        ):
            if value is None or value == "":
                continue
            setattr(annotation, name, number := parse_number(value))
            if number is None:
                cause = f"the {name} {value!r:.40} is not a number"
                if not self.reading.as_written:
                    self.reading.doubt(partial(Place, self.file, annotation.line), cause)
                origin = annotation.origin or Origin()
                stated = (*origin.unit_statements, (predicate, format_literal(str(value))))
                annotation.origin = replace(origin, unit_statements=stated)

    def suggestions(self, annotation: Annotation, stated: Iterable[tuple[str, object]]) -> None:
        find = self.reading.vocabulary.find
        annotation.keep_suggestions((find(name), parse_number(value)) for name, value in stated)

    def _categories(self, names: tuple[str, ...]) -> tuple[str, ...]:
        vocabulary = self.reading.vocabulary
        return vocabulary.most_specific(
            vocabulary.find(name)
            or ns.PREFIXES["fel"] + quote(get_local_name(name.strip()), safe="")
            for name in names
            if name.strip()
        )

    def _types(self, names: tuple[str, ...]) -> tuple[str, ...]:
        types = {
            parse_link(name) if re.fullmatch(r"Q\d+", name) else name_to_iri(name, TYPES)
            for name in map(str.strip, names)
            if name
        }
        return tuple(sorted(types))

    def finish(self) -> Iterable[Document]:
        """The documents, with each mention checked against its text."""
        for document in self._documents.values():
            if document.evaluation_span == (0, len(document.text or "")):
                document.evaluation_span = None
            if not self.reading.as_written:
                self._place(document)
        return self._documents.values()

    def _place(self, document: Document) -> None:
        text, annotations = document.text, document.annotations
        if text is None and all(
            a.anchor and len(a.anchor) == a.end - a.begin + 1 for a in annotations
        ):
            for annotation in annotations:
                annotation.end += 1
                self.reading.repairs["inclusive ends"] += 1
        if text is None and all(0 <= a.begin < a.end for a in annotations):
            return
        if text and "\r\n" in text:
            # Saving on Windows changes the line ends inside cells too.
            plain = text.replace("\r\n", "\n")
            if _agreeing(plain, annotations) > _agreeing(text, annotations):
                text = document.text = plain
        claims = [Claim(text, a.begin, a.end, a.anchor) for a in annotations]
        placed = place_spans(claims, self.reading, lambda i: Place(self.file, annotations[i].line))
        document.annotations = []
        for annotation, offsets in zip(annotations, placed, strict=True):
            if offsets:
                annotation.begin, annotation.end = begin, end = offsets
                if (
                    text
                    and annotation.anchor
                    and annotation.anchor.strip() == text[begin:end].strip()
                ):
                    annotation.anchor = None
                document.annotations.append(annotation)


def _agreeing(text: str, annotations: list[Annotation]) -> int:
    return sum(text[a.begin : a.end] == a.anchor for a in annotations)
