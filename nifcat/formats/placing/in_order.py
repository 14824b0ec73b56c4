"""Placing the mentions that a system lists by their words, in the order in which it lists them."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from nifcat.corpus.model import Document, Quote
from nifcat.corpus.words import Span
from nifcat.formats.placing.occurrences import find_likely_occurrences, find_occurrences

LONGEST_DETOUR = 30
"""How many mentions in a row may be out of order before the order is taken to have moved on."""


class _Chain(NamedTuple):
    """Some mentions that lie one after another in the text, given by the last of them."""

    number: int
    span: Span
    earlier: "_Chain | None"


def place_quotes(document: Document) -> None:
    """Make annotations of the document's quotes. Those that have no place count as unplaced."""
    text, quotes = document.text or "", document.quotes
    document.quotes = ()
    for quote, span in zip(quotes, find_places(text, quotes), strict=True):
        if span is None:
            document.add_unplaced(quote)
        else:
            document.annotations += quote.place(span)


def find_places(text: str, quotes: Sequence[Quote]) -> list[Span | None]:
    """As many as possible are placed in order, and the others where their words are still free.

    >>> quotes = [Quote("Oslo"), Quote("Bergen"), Quote("Oslo"), Quote("Rome")]
    >>> find_places("Oslo, Bergen and Oslo", quotes)
    [(0, 4), (6, 12), (17, 21), None]
    """
    find_likely = cache(partial(find_likely_occurrences, text))
    choices = [
        find_occurrences(text, quote.words)[quote.occurrence - 1 : quote.occurrence]
        if quote.occurrence
        else find_likely(quote.words)
        for quote in quotes
    ]
    placed = _place_longest_chain(choices)
    taken, covered = set(placed.values()), bytearray(len(text))
    for begin, end in taken:
        covered[begin:end] = b"\1" * (end - begin)
    for index, spans in enumerate(choices):
        if index not in placed and (span := _choose_free_span(spans, taken, covered)):
            placed[index] = span
            taken.add(span)
    return [placed.get(index) for index in range(len(quotes))]


def _place_longest_chain(choices: Sequence[list[Span]]) -> dict[int, Span]:
    """Taking each mention's next occurrence would let one stray mention derail all later ones."""
    # For each length, the chain of so many mentions that ends earliest in the text.
    chains: list[_Chain | None] = [None]
    for index, spans in enumerate(choices):
        for length in reversed(range(max(0, len(chains) - LONGEST_DETOUR), len(chains))):
            chain = chains[length]
            following = bisect_left(spans, (chain.span[1] if chain else 0, 0))
            if following == len(spans):
                continue
            longer = _Chain(index, spans[following], chain)
            if length + 1 == len(chains):
                chains.append(longer)
            elif (rival := chains[length + 1]) and longer.span[1] < rival.span[1]:
                chains[length + 1] = longer
    placed, chain = {}, chains[-1]
    while chain:
        placed[chain.number], chain = chain.span, chain.earlier
    return placed


def _choose_free_span(spans: list[Span], taken: set[Span], covered: bytearray) -> Span | None:
    if len(spans) == 1:
        return spans[0]  # Even if it is taken, as it is by another link for the same mention.
    nested = None
    for span in spans:
        if span not in taken:
            if not any(covered[span[0] : span[1]]):
                return span
            nested = nested or span
    return nested
