"""Splitting documents into the passages that a linker is sent."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote_plus

from nifcat.corpus.model import Document
from nifcat.corpus.passages import cut_into_pieces, find_sentence_starts
from nifcat.linking.linker import Linker
from nifcat.linking.service import Passage


class PlacedPassage(NamedTuple):
    passage: Passage
    offset: int
    """Where the passage begins in its document."""


class SplitDocument(NamedTuple):
    document: Document
    passages: list[PlacedPassage]


def split_document(document: Document, linker: Linker) -> SplitDocument:
    """Split the text as the linker's settings ask, and never inside a given span."""
    text = document.text or ""
    language = (document.language or linker.language or "en").lower().partition("-")[0]
    spans = list(document.mentions()) if linker.given_spans else []
    passages = []
    for begin, end in _find_pieces(document, spans, linker):
        piece = text[begin:end]
        words = piece.strip()
        offset = begin + len(piece) - len(piece.lstrip())
        given = _select_spans(spans, offset, offset + len(words))
        if words and (given or not linker.given_spans):
            passages.append(PlacedPassage(Passage(words, language, given or None), offset))
    return SplitDocument(document, passages)


def _find_pieces(
    document: Document, spans: list[tuple[int, int]], linker: Linker
) -> Iterator[tuple[int, int]]:
    text = document.text or ""
    inside_spans = {at for begin, end in spans for at in range(begin + 1, end)}
    sentence_starts = find_sentence_starts(document) if linker.sentences else []
    cuts = [at for at in sentence_starts if at not in inside_spans]
    longest = linker.longest or (linker.service.longest if linker.service else len(text))
    longest_escaped = linker.service.longest_escaped if linker.service else None

    def cut(start: int, stop: int, limit: int) -> Iterator[tuple[int, int]]:
        for begin, end in cut_into_pieces(text, start, stop, limit, inside_spans):
            # A letter outside ASCII takes six characters or more once it is escaped.
            if longest_escaped and len(quote_plus(text[begin:end])) > longest_escaped:
                yield from cut(begin, end, (end - begin) * 2 // 3)
            else:
                yield begin, end

    for start, stop in pairwise([0, *cuts, len(text)]):
        yield from cut(start, stop, longest)


def _select_spans(
    spans: list[tuple[int, int]], start: int, stop: int
) -> tuple[tuple[int, int], ...]:
    """Pick the sorted spans that lie between `start` and `stop`, and count them from `start`."""
    beginning_here = spans[bisect_left(spans, (start,)) : bisect_left(spans, (stop,))]
    return tuple((begin - start, end - start) for begin, end in beginning_here if end <= stop)
