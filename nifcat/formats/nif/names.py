"""The IRIs that a dump gives to spans and annotations."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote, unquote

from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.rdf.terms import get_local_name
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


class Names:
    """Span IRIs follow RFC 5147, so sets over the same documents share them."""

    def __init__(self, corpus: Corpus) -> None:
        self.set_name = unquote(get_local_name(corpus.iri)) or corpus.name
        self._slug = quote(self.set_name, safe="")
        self._contexts = {f"<{document.iri}>" for document in corpus.documents}
        self._described = corpus.descriptions
        self._stem_uses = Counter(_WHOLE_TEXT.sub("", d.iri) for d in corpus.documents)

    def make_stem(self, document: Document) -> str:
        """What the names of a document's spans start with, up to their offsets."""
        stem = _WHOLE_TEXT.sub("", document.iri)
        if self._stem_uses[stem] > 1:
            stem = document.iri
        return f"<{stem}{'&' if '#' in stem else '#'}char="

    def name_annotations(self, document: Document) -> Iterator[NamedAnnotation]:
        """The annotations in text order, and those of one span in the order of their links."""
        stem = self.make_stem(document)
        for (begin, end), annotations in document.mentions().items():
            span = self._name_span(stem, begin, end)
            annotations.sort(key=attrgetter("link"))
            for number, annotation in enumerate(annotations, 1):
                yield NamedAnnotation(span, self._name_unit(span, number), annotation)

    def name_segment(self, stem: str, segment: Segment) -> str:
        """Its old name, unless that was no lasting one or would now state wrong offsets."""
        name, span = segment.name, (segment.begin, segment.end)
        if name is None or name[0] == "_" or name in self._contexts or "nifcat-copy=" in name:
            return self._name_span(stem, *span)
        return name if read_offsets_in_name(name) in (None, span) else self._name_span(stem, *span)

    def name_unplaced(self, stem: str, number: int) -> str:
        return f"{stem.removesuffix('char=')}unplaced;{self._slug}-{number}>"

    def _name_span(self, stem: str, begin: int, end: int) -> str:
        term = f"{stem}{begin},{end}>"
        # A mention of a whole text must not become its own context.
        return f"{term[:-1]};span>" if term in self._contexts else term

    def _name_unit(self, span: str, number: int) -> str:
        term = f"{span[:-1]};{self._slug}-{number}>"
        # What the data says of some other node must not become part of an annotation.
        return f"{term[:-1]};link>" if term in self._described else term


def locate_nodes(corpus: Corpus) -> dict[str, Place]:
    """Where each node of the corpus's dump came from, as far as the corpus remembers."""
    names, places = Names(corpus), {}
    for document in corpus.documents:
        file = document.file or corpus.name
        places[f"<{document.iri}>"] = Place(file)
        for span, unit, annotation in names.name_annotations(document):
            places[unit] = Place(file, annotation.line)
            places.setdefault(span, places[unit])
    return places
