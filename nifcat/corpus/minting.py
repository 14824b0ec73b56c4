"""The IRIs that RDF gives to documents which their files know only by a plain id.

Many corpora have a document 1. So its IRI holds a digest of its text, and the id is stated apart.
"""

import re
from collections import Counter
from collections.abc import Sequence

from nifcat.corpus.carrying import Twin
from nifcat.corpus.links import NIL
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.naming import BY_LINE, DOCUMENT_FOLDER, TEXTS, has_plain_id
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.rdf.terms import get_local_name
from nifcat.runtime.digests import digest

_LONGEST_READABLE_PART = 40
_NO_TEXT = "-notext"
"""It marks a name that could not be made from a text."""


class DocumentNames:
    """The IRI of each document of a set. `twins` pair them with those of the gold standard."""

    def __init__(self, corpus: Corpus, twins: Sequence[Twin] = ()) -> None:
        self._base = corpus.base
        self._namesakes = _find_namesakes(corpus, twins)
        """For a document with no text, the gold document whose name it takes."""
        names = {d.iri: _choose_name(self._namesakes.get(d.iri, d)) for d in corpus.documents}
        # Two corpora of one set may have the same text under the same id.
        users = Counter(names.values())
        self._names = {
            iri: name if users[name] == 1 else f"{name}-{digest(iri)}"
            for iri, name in names.items()
        }

    def get_name(self, document: Document) -> str:
        """A name that is unique to the document, and safe as that of a file."""
        return self._names[document.iri]

    def make_iri(self, document: Document) -> str:
        """The document's own address if it has one, or else the one that nifcat mints."""
        if not has_plain_id(document.iri):
            return document.iri
        name = self._names[document.iri]
        if self._base:
            return f"{self._base}{DOCUMENT_FOLDER}/{name}"
        # A document that was published before stays under that base, where its IRI resolves.
        earlier = self._namesakes.get(document.iri, document).minted_iri
        return (earlier.removesuffix(get_local_name(earlier)) if earlier else TEXTS) + name


def _choose_name(document: Document) -> str:
    if document.text is not None or not has_plain_id(document.iri):
        return name_after_text(document)
    if document.minted_iri:
        return _make_safe(get_local_name(document.minted_iri))
    # With no text, only its corpus tells it from the other documents that have this id.
    return _join_name(document, f"{document.corpus}\n{document.id}") + _NO_TEXT


def _find_namesakes(corpus: Corpus, twins: Sequence[Twin]) -> dict[str, Document]:
    """Find the gold document for each document that has no text and answers just that one."""
    uses = Counter(twin.source.iri for twin in twins)
    return {
        twin.source.iri: twin.reference
        for twin in twins
        if twin.source.text is None and twin.carried is twin.source and uses[twin.source.iri] == 1
        if has_plain_id(twin.source.iri) and has_plain_id(twin.reference.iri)
        if _agree_on_mentions(corpus, twin)
    }


def _agree_on_mentions(corpus: Corpus, twin: Twin) -> bool:
    """Unrelated documents have the same ids too, and now and then a span in common.

    So the two must link one span to the same entity, or share most of the source's spans.
    """
    labels, answers = (
        {(a.begin, a.end, corpus.find_entity(a.link)) for a in document.annotations}
        for document in (twin.reference, twin.source)
    )
    if any(entity != NIL for _, _, entity in labels & answers):
        return True
    spans = twin.source.mentions().keys()
    shared = len(spans & twin.reference.mentions().keys())
    return shared > 1 and 2 * shared > len(spans)


def are_named_apart(one: Document, other: Document) -> bool:
    """Whether a minted IRI shows that a document with no text is about another text."""
    names = []
    for document in (one, other):
        if not _is_named_after_text(document):
            return False
        names.append(_choose_name(document))
    # One of them may have the suffix that tells two copies of a text apart.
    shorter, longer = sorted(names, key=len)
    return one.id == other.id and not longer.startswith(shorter)


def _is_named_after_text(document: Document) -> bool:
    """Whether its minted name comes from a text: its own, or the one that it was published on."""
    if document.minted_iri and _NO_TEXT not in get_local_name(document.minted_iri):
        return True
    return document.text is not None and has_plain_id(document.iri)


def name_after_text(document: Document) -> str:
    """A name that depends on nothing but the document's id and its text.

    >>> name_after_text(Document("urn:nifcat:doc:1", "Paris"))[:2]
    '1-'
    """
    return _join_name(document, document.text or "")


def shorten_id(document_id: str) -> str:
    """The last part of an id, such as `curie` for `https://example.org/texts/curie#char=0,9`."""
    return get_local_name(document_id.removeprefix(DOCUMENTS).partition("#")[0].rstrip("/"))


def _join_name(document: Document, content: str) -> str:
    # The number of a line is no lasting id.
    document_id = "" if document.id.startswith(BY_LINE) else document.id
    readable = _make_safe(shorten_id(document_id))[:_LONGEST_READABLE_PART]
    unique = digest(f"{document_id}\n{content}", 8)
    return f"{readable}-{unique}" if readable else unique


def _make_safe(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")
