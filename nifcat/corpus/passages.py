"""Cutting a document's text into sentences, or into pieces of a bounded size."""

import re
from collections.abc import Container, Iterator

from nifcat.corpus.model import Document

_SENTENCE_START = re.compile(r"[.!?]\s+|[。！？\n]\s*")
_WORD_START = re.compile(r"\s+")


def find_sentence_starts(document: Document) -> list[int]:
    """Where each sentence but the first starts: as the corpus says, or else by punctuation."""
    stated = sorted({segment.begin for segment in document.segments if segment.is_sentence})
    if stated:
        return stated[1:]
    text = document.text or ""
    return [found.end() for found in _SENTENCE_START.finditer(text) if found.end() < len(text)]


def cut_into_pieces(
    text: str, begin: int, end: int, limit: int, uncut: Container[int] = ()
) -> Iterator[tuple[int, int]]:
    """Stretches of at most `limit` characters, cut after a sentence or else after a word.

    They are cut at an offset in `uncut` only where there is no other place.
    """

    def find_last_cut(pattern: re.Pattern[str]) -> int | None:
        places = (found.end() for found in pattern.finditer(text, begin, begin + limit))
        return max((place for place in places if place not in uncut), default=None)

    while end - begin > limit:
        cut = find_last_cut(_SENTENCE_START) or find_last_cut(_WORD_START) or begin + limit
        yield begin, cut
        begin = cut
    yield begin, end
