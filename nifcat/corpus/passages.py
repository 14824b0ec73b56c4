"""Cutting a document's text into sentences, or into pieces of a bounded size."""

import re
from collections.abc import Container, Iterator

from nifcat.corpus.model import Document

_SENTENCE_START = re.compile(r"[.!?]\s+|[。！？\n]\s*")
_WORD_START = re.compile(r"\s+")


def find_sentence_starts(document: Document) -> list[int]:
    """Where each sentence but the first starts: as the corpus says, or else by punctuation."""
    stated = sorted({segment.begin for segment in document.segments if segment.is_sentence})
    text = document.text or ""
    return (
        stated[1:]
        if stated
        else [m.end() for m in _SENTENCE_START.finditer(text) if m.end() < len(text)]
    )


def cut_into_pieces(
    text: str, begin: int, end: int, limit: int, uncut: Container[int] = ()
) -> Iterator[tuple[int, int]]:
    """Stretches of at most `limit` characters, cut after a sentence or else after a word.

    They are cut at an offset in `uncut` only where there is no other place.
    """
    while end - begin > limit:
        stop = begin + limit
        places = (
            max(
                (m.end() for m in pattern.finditer(text, begin, stop) if m.end() not in uncut),
                default=0,
            )
            for pattern in (_SENTENCE_START, _WORD_START)
        )
        cut = next(filter(None, places), stop)
        yield begin, cut
        begin = cut
    yield begin, end
