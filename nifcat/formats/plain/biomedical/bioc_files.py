"""BioC, as XML or as JSON."""

import re
from typing import Any

import bioc
from bioc import biocjson, biocxml

from nifcat.corpus.model import Document
from nifcat.corpus.other_bases import KNOWN_BASES
from nifcat.formats.builder import Builder
from nifcat.formats.plain.biomedical.mentions import Mention, add_mention, split_ids
from nifcat.formats.source import Source

WIDEST_GAP = 1000
"""How many characters may lie between two passages. They become spaces."""
_ID_KEYS = ("identifier", "cui", "concept_id", "normalized_id", "entity_id", "id")
_DECLARATION = re.compile(r"\A<\?xml[^>]*>")


def read(source: Source, builder: Builder) -> None:
    other_keys: set[str] = set()
    for found in _load_collection(source).documents:
        document = builder.start_document(str(found.id or len(builder.documents) + 1).strip(), None)
        document.text = _join_passages(found, source)
        for result in bioc.annotations(found):
            other_keys |= _read_annotation(result.annotation, document, builder)
    builder.corpus.unread |= other_keys
    if other_keys and not any(document.annotations for document in builder.documents):
        cause = f"no annotation has an infon called {', '.join(_ID_KEYS)} or like a knowledge base"
        raise source.error(None, f"{cause}. Rename the one of {', '.join(sorted(other_keys))}.")


def _load_collection(source: Source) -> Any:
    # The text is decoded already, so the encoding that its declaration names no longer holds.
    text = _DECLARATION.sub("", source.text.lstrip())
    try:
        return biocjson.loads(text) if text.startswith("{") else biocxml.loads(text)
    except (
        SyntaxError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        cause = f"not a valid BioC collection ({type(error).__name__}: {error})."
        raise source.error(getattr(error, "lineno", None), cause) from None


def _join_passages(document: Any, source: Source) -> str:
    """The text in which each passage has its stated offset."""
    pieces, length = [], 0
    parts = (part for p in document.passages for part in ([p] if p.text else p.sentences))
    for part in sorted(parts, key=lambda part: part.offset):
        gap = part.offset - length
        if not 0 <= gap <= WIDEST_GAP:
            cause = f"a passage of document {document.id} is at {part.offset}, after one that ends"
            raise source.error(None, f"{cause} at {length}. Correct its offset.")
        # A line end after a title stands where PubTator has a space, or where the next one starts.
        text = (part.text or "").rstrip()
        pieces += [" " * gap, text]
        length = part.offset + len(text)
    return "".join(pieces)


def _read_annotation(annotation: Any, document: Document, builder: Builder) -> set[str]:
    """Add the mention, and give the keys of its infons that were not read."""
    infons = {key.lower(): str(value or "") for key, value in annotation.infons.items()}
    entity_type = infons.pop("type", "")
    if not annotation.locations:
        builder.skip(None, f"annotation {annotation.id} of {document.id} has no location", document)
        return set()
    key = next((key for key in (*_ID_KEYS, *KNOWN_BASES) if key in infons), "")
    ids = split_ids(infons.pop(key, ""), entity_type)
    if key in KNOWN_BASES and key not in _ID_KEYS:
        ids = [one if ":" in one else f"{key}:{one}" for one in ids]
    # A mention in several pieces runs from its first to its last, and its words are not the span's.
    span = annotation.total_span
    words = annotation.text if len(annotation.locations) == 1 else None
    add_mention(document, Mention(span.offset, span.end, words, entity_type, ids), builder)
    return set(infons)
