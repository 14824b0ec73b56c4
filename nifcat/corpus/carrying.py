"""Carrying spans over from one text to another that has the same letters.

Two sets may have the same text with other white space, in another Unicode form, or with words
masked by `*`. What is left when these differences are taken out is called the letters here.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from nifcat.corpus.model import Annotation, Document, copy_annotations
from nifcat.corpus.words import Span

_UNMASKED = re.compile(r"[^*]+")
_HASH_TOKEN = re.compile(r"(?<!\S)#\S*")


class Twin(NamedTuple):
    """What one document of a set says about one document of the set that it is held against."""

    reference: Document
    source: Document
    carried: Document
    """The source with its spans in the reference's offsets. Mostly that is the source itself."""
    originals: list[Annotation]
    """For each annotation of `carried`, the source's own."""

    @classmethod
    def with_equal_offsets(cls, reference: Document, source: Document) -> "Twin":
        return cls(reference, source, source, source.annotations)


class Letters:
    """The letters of a document's text, and the way between their positions and its offsets.

    Programs that read token files take a token that starts with `#` for a comment and drop it, so
    `from_tokens` leaves such tokens out too.
    """

    def __init__(self, document: Document, from_tokens: bool) -> None:
        self.document = document
        self._text = document.text or ""
        if from_tokens:
            self._text = _HASH_TOKEN.sub(lambda token: " " * len(token[0]), self._text)
        self.string = _reduce_to_letters(self._text)

    @cached_property
    def _letters_before(self) -> list[int]:
        return list(accumulate(map(_count_letters, self._text), initial=0))

    def find_positions(self, begin: int, end: int) -> Span:
        last = len(self._text)
        return self._letters_before[min(begin, last)], self._letters_before[min(end, last)]

    def find_offsets(self, first: int, stop: int) -> Span:
        """The shortest span of the text that holds these letters."""
        return (
            bisect_right(self._letters_before, first) - 1,
            bisect_left(self._letters_before, stop),
        )


def _reduce_to_letters(text: str) -> str:
    return "".join(normalize("NFKD", text).split())


@cache
def _count_letters(character: str) -> int:
    return len(_reduce_to_letters(character))


def is_masked_copy(masked: str, text: str) -> bool:
    """Whether `masked` is `text` with `*` in place of some characters."""
    return len(masked) == len(text) and all(
        text.startswith(visible[0], visible.start()) for visible in _UNMASKED.finditer(masked)
    )


def match_but_for_masks(first: str, second: str) -> bool:
    return first == second or is_masked_copy(first, second) or is_masked_copy(second, first)


class Overlap(NamedTuple):
    """A reference document that shares letters with a source document."""

    reference: Letters
    start: int
    """The position of its first letter among the source's letters. It may be negative."""


def carry_spans(source: Letters, overlaps: Sequence[Overlap]) -> list[Twin]:
    """One twin for each of the overlaps, which come in the order of the source's text."""
    starts = [overlap.start for overlap in overlaps]

    def locate(begin: int, end: int) -> tuple[int, Span | None]:
        first, stop = source.find_positions(begin, end)
        index = max(0, bisect_right(starts, first) - 1)
        reference, start = overlaps[index]
        if not start <= first < stop <= start + len(reference.string):
            return index, None
        offsets = reference.find_offsets(first - start, stop - start)
        words = (source.document.text or "")[begin:end]
        return index, _keep_outer_spaces(words, reference.document.text or "", *offsets)

    return move_spans(source.document, [o.reference.document for o in overlaps], locate)


def _keep_outer_spaces(words: str, text: str, begin: int, end: int) -> Span:
    """A span that took in a space beside its words does so in the other text too."""
    if words[0].isspace() and text[begin - 1 : begin].isspace():
        begin -= 1
    if words[-1].isspace() and text[end : end + 1].isspace():
        end += 1
    return begin, end


def move_spans(
    source: Document,
    references: Sequence[Document],
    locate: Callable[[int, int], tuple[int, Span | None]],
) -> list[Twin]:
    """Share out the source's spans. `locate` gives each one's reference, by index, and new place.

    An annotation with no place, such as one that runs from one document into the next, is unplaced.
    """
    twins = []
    for reference in references:
        carried = Document(reference.iri, reference.text, protocol=source.protocol)
        twins.append(Twin(reference, source, carried, []))
    twins[0].carried.unplaced = source.unplaced
    originals = list(filter(source.covers, source.annotations))
    for original, copy in zip(originals, copy_annotations(originals), strict=True):
        index, span = locate(original.begin, original.end)
        if span is None:
            twins[index].carried.unplaced += 1
            continue
        copy.begin, copy.end = span
        twins[index].carried.annotations.append(copy)
        twins[index].originals.append(original)
    for segment in source.segments:
        index, span = locate(segment.begin, segment.end)
        if span is not None:
            twins[index].carried.segments.append(replace(segment, begin=span[0], end=span[1]))
    return twins
