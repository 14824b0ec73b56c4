"""The IRIs and keys that a dump gives to spans and annotations."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote, unquote

from nifcat.corpus.model import Annotation, Corpus, Document, Segment
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.errors import Place

_WHOLE_TEXT = re.compile(r"#(?:char=0,\d*|offset_0_\d+)?$")


def sort_units(annotations: list[Annotation]) -> list[Annotation]:
    return sorted(annotations, key=lambda a: a.link) if len(annotations) > 1 else annotations


class Names:
    """Span IRIs follow RFC 5147, so sets over the same documents share them."""

    def __init__(self, corpus: Corpus) -> None:
        self.set_name = unquote(get_local_name(corpus.iri)) or corpus.name
        self._slug = quote(self.set_name, safe="")
        self._documents = {f"<{document.iri}>" for document in corpus.documents}
        self._described = corpus.descriptions
        self._stems = Counter(_WHOLE_TEXT.sub("", document.iri) for document in corpus.documents)

    def stem(self, document: Document) -> str:
        stem = _WHOLE_TEXT.sub("", document.iri)
        if self._stems[stem] > 1:
            stem = document.iri
        return f"<{stem}{'&' if '#' in stem else '#'}char="

    def span(self, stem: str, begin: int, end: int) -> str:
        term = f"{stem}{begin},{end}>"
        # A mention of a whole text must not become its own context.
        return f"{term[:-1]};span>" if term in self._documents else term

    def unit(self, span: str, number: int) -> str:
        term = f"{span[:-1]};{self._slug}-{number}>"
        # What the data says of some other node must not become part of an annotation.
        return f"{term[:-1]};link>" if term in self._described else term

    def annotations(self, document: Document) -> Iterator[tuple[str, str, Annotation]]:
        """Each annotation, with the names of its span and its unit."""
        stem = self.stem(document)
        for (begin, end), annotations in document.mentions().items():
            span = self.span(stem, begin, end)
            for number, annotation in enumerate(sort_units(annotations), 1):
                yield span, self.unit(span, number), annotation

    def segment(self, stem: str, segment: Segment) -> str:
        """Its old name, unless that would now state wrong offsets."""
        name = segment.name
        if name is None or name[0] == "_" or name in self._documents or "nifcat-copy=" in name:
            return self.span(stem, segment.begin, segment.end)
        stated = re.search(r"(?:char=|offset_)(\d+)[,_](\d+)>$", name)
        if stated and stated.groups() != (str(segment.begin), str(segment.end)):
            return self.span(stem, segment.begin, segment.end)
        return name


def locate_nodes(corpus: Corpus) -> dict[str, Place]:
    """Where each node of the corpus's dump came from, as far as the corpus remembers."""
    names, places = Names(corpus), {}
    for document in corpus.documents:
        file = document.file or corpus.name
        places[f"<{document.iri}>"] = Place(file)
        for span, unit, annotation in names.annotations(document):
            places[unit] = Place(file, annotation.line)
            places.setdefault(span, places[unit])
    return places
