"""The IRIs and keys that a dump gives to spans and annotations."""

import re
from collections import Counter
from hashlib import blake2b
from urllib.parse import quote, unquote

from nifcat.corpus.model import Corpus, Document, Segment
from nifcat.rdf.terms import local_name

_WHOLE_TEXT = re.compile(r"#(?:char=0,\d*|offset_0_\d+)?$")


def document_key(iri: str) -> str:
    return blake2b(iri.encode(), digest_size=8).hexdigest()


class Names:
    """Span IRIs follow RFC 5147, so sets over the same documents share them."""

    def __init__(self, corpus: Corpus) -> None:
        self.set_name = unquote(local_name(corpus.iri)) or corpus.name
        self._slug = quote(self.set_name, safe="")
        self._documents = {f"<{document.iri}>" for document in corpus.documents}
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
        return f"{span[:-1]};{self._slug}-{number}>"

    def segment(self, stem: str, segment: Segment) -> str:
        """Its old name, unless that would now state wrong offsets."""
        name = segment.name
        if name is None or name[0] == "_" or name in self._documents or "nifcat-copy=" in name:
            return self.span(stem, segment.begin, segment.end)
        stated = re.search(r"(?:char=|offset_)(\d+)[,_](\d+)>$", name)
        if stated and stated.groups() != (str(segment.begin), str(segment.end)):
            return self.span(stem, segment.begin, segment.end)
        return name
