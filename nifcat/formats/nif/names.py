"""The IRIs that a dump gives to documents, spans, annotations and entity types."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote

from nifcat.corpus.carrying import Twin
from nifcat.corpus.minting import DocumentNames
from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.corpus.naming import DOCUMENT_FOLDER, TYPES, make_set_iri, make_type_base
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import Place

_WHOLE_TEXT = re.compile(r"#(?:char=0,\d*|offset_0_\d+)?$")
_OFFSETS = re.compile(r"(?:char=|offset_)(\d{1,18})[,_](\d{1,18})>$")


class NamedAnnotation(NamedTuple):
    span: str
    unit: str
    annotation: Annotation


def read_offsets_in_name(term: str) -> tuple[int, int] | None:
    found = _OFFSETS.search(term)
    return (int(found[1]), int(found[2])) if found else None


def name_link(link: str) -> str:
    """What tells an annotation from the others on its span. No edit of those can change it."""
    return digest(link, 6)


class Names:
    """Span IRIs follow RFC 5147, so sets over the same documents share them."""

    def __init__(self, corpus: Corpus, twins: Sequence[Twin] = ()) -> None:
        self._documents = DocumentNames(corpus, twins)
        self._base = corpus.base
        self._series = corpus.series
        self._slug = quote(corpus.series, safe="")
        self._iris = {d.iri: self._documents.make_iri(d) for d in corpus.documents}
        self._contexts = {f"<{iri}>" for iri in self._iris.values()}
        self._described = corpus.descriptions
        self._stem_uses = Counter(_WHOLE_TEXT.sub("", iri) for iri in self._iris.values())
        self._name_link = cache(name_link)

    def name_context(self, document: Document) -> str:
        return f"<{self._iris[document.iri]}>"

    def name_type(self, iri: str) -> str:
        if self._base and iri.startswith(TYPES):
            return make_type_base(self._base) + iri.removeprefix(TYPES)
        return iri

    def name_annotations(self, document: Document) -> Iterator[NamedAnnotation]:
        """The annotations in text order, and those of one span in the order of their links."""
        stem = self._make_stem(document)
        page = self._name_in_set(document) if self._base else None
        for (begin, end), annotations in document.mentions().items():
            span = self._name_span(stem, begin, end)
            annotations.sort(key=attrgetter("link"))
            unit = ""
            for number, annotation in enumerate(annotations):
                # Only validation leaves duplicates in, and it must see them as two nodes.
                is_duplicate = number and annotation.link == annotations[number - 1].link
                unit = f"{unit[:-1]}+>" if is_duplicate else self._name_unit(annotation, span, page)
                yield NamedAnnotation(span, unit, annotation)

    def name_segment(self, document: Document, segment: Segment) -> str:
        """Its old name, unless that was no lasting one or would now state wrong offsets."""
        name, span = segment.name, (segment.begin, segment.end)
        if name and self._is_lasting(name, document) and read_offsets_in_name(name) in (None, span):
            return name
        return self._name_span(self._make_stem(document), *span)

    def name_unplaced(self, document: Document, number: int) -> str:
        if self._base:
            return f"<{self._name_in_set(document)}#unplaced-{number}>"
        return f"{self._make_stem(document).removesuffix('char=')}unplaced;{self._slug}-{number}>"

    def _is_lasting(self, name: str, document: Document) -> bool:
        is_minted = name.startswith((f"<{DOCUMENTS}", f"<{document.minted_iri}#"))
        return not (is_minted or name[0] == "_" or name in self._contexts or "nifcat-copy=" in name)

    def _make_stem(self, document: Document) -> str:
        """What the names of a document's spans start with, up to their offsets."""
        iri = self._iris[document.iri]
        stem = _WHOLE_TEXT.sub("", iri)
        if self._stem_uses[stem] > 1:
            stem = iri
        return f"<{stem}{'&' if '#' in stem else '#'}char="

    def _name_span(self, stem: str, begin: int, end: int) -> str:
        term = f"{stem}{begin},{end}>"
        # A mention of a whole text must not become its own context.
        return f"{term[:-1]};span>" if term in self._contexts else term

    def _name_in_set(self, document: Document) -> str:
        """The address of the page that shows this set's annotations of the document."""
        series = make_set_iri(self._series, self._base)
        return f"{series}/{DOCUMENT_FOLDER}/{self._documents.get_name(document)}"

    def _name_unit(self, annotation: Annotation, span: str, page: str | None) -> str:
        link = self._name_link(annotation.link)
        if page:
            term = f"<{page}#char={annotation.begin},{annotation.end};{link}>"
        else:
            term = f"{span[:-1]};{self._slug}-{link}>"
        # What the data says of some other node must not become part of an annotation.
        return f"{term[:-1]};link>" if term in self._described else term


def locate_nodes(corpus: Corpus) -> dict[str, Place]:
    """Where each node of the corpus's dump came from, as far as the corpus remembers."""
    names, places = Names(corpus), {}
    for document in corpus.documents:
        file = document.file or corpus.name
        places[names.name_context(document)] = Place(file)
        for span, unit, annotation in names.name_annotations(document):
            places[unit] = Place(file, annotation.line)
            places.setdefault(span, places[unit])
    return places
