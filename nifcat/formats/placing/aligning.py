"""Finding mentions in a text, given their places in a copy that a language model changed a bit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from unicodedata import normalize

from nifcat.corpus.model import Document, Quote
from nifcat.corpus.words import Span
from nifcat.formats.placing.occurrences import UNSPACED, find_likely_occurrences

LEAST_LIKENESS = 0.7
"""How alike two spellings must be, from 0 to 1, for one to be a correction of the other."""
_TOKEN = re.compile(rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f])+|\S")
_PLAIN_MARKS = str.maketrans("’‘“”–—", "''\"\"--")


class _Tokens:
    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.begins = [token.start() for token in found]
        self.ends = [token.end() for token in found]
        self.forms = [_fold(token[0]) for token in found]


def _fold(words: str) -> str:
    return normalize("NFKC", words).casefold().translate(_PLAIN_MARKS)


class Alignment:
    """Which tokens of the `copy` are which of the `original`."""

    def __init__(self, copy: str, original: str) -> None:
        self._copy, self._original = copy, original
        self._from, self._to = _Tokens(copy), _Tokens(original)
        blocks = SequenceMatcher(None, self._from.forms, self._to.forms).get_matching_blocks()
        self._counterparts = {a + n: b + n for a, b, size in blocks for n in range(size)}
        self._matched = sorted(self._counterparts)

    def find_span(self, begin: int, end: int) -> Span | None:
        """The span of the original that this span of the copy stands for."""
        first = bisect_right(self._from.ends, begin)
        last = bisect_left(self._from.begins, end) - 1
        there, until = self._counterparts.get(first), self._counterparts.get(last)
        if there is not None and until is not None and until - there == last - first:
            # A mention may begin or end inside a token, as "Iran" does in "Iranian".
            span = (
                self._to.begins[there] + max(0, begin - self._from.begins[first]),
                self._to.ends[until] - max(0, self._from.ends[last] - end),
            )
            return span if span[0] < span[1] else None
        return self._search_between_neighbours(self._copy[begin:end], first, last)

    def _search_between_neighbours(self, words: str, first: int, last: int) -> Span | None:
        """Look between the nearest tokens on each side that the model left as they were."""
        before, after = bisect_left(self._matched, first), bisect_right(self._matched, last)
        start = self._counterparts[self._matched[before - 1]] + 1 if before else 0
        is_open = after == len(self._matched)
        stop = len(self._to.forms) if is_open else self._counterparts[self._matched[after]]
        if start >= stop:
            return None
        begin, end = self._to.begins[start], self._to.ends[stop - 1]
        gap = self._original[begin:end]
        if found := find_likely_occurrences(gap, words):
            # Of several, the one is meant that lies as far into the gap as the mention does.
            gap_start = self._matched[before - 1] + 1 if before else 0
            distance = self._from.begins[first] - self._from.begins[gap_start]
            nearest = min(found, key=lambda span: abs(span[0] - distance))
            return begin + nearest[0], begin + nearest[1]
        is_short = len(gap) <= 2 * len(words)
        if is_short and SequenceMatcher(None, _fold(words), _fold(gap)).ratio() >= LEAST_LIKENESS:
            return begin, end
        return None


def align_spans(copy: str, original: str, spans: Sequence[Span]) -> list[Span | None]:
    """The span of the original for each span of the copy, if it has one."""
    windows = [(0, len(copy))]
    if spans and len(copy) > 1.5 * len(original):
        # A model may repeat the text as it was given, and that copy would attract the alignment.
        first, last = min(begin for begin, _ in spans), max(end for _, end in spans)
        line_end = copy.find("\n", last) % (len(copy) + 1)
        windows += [(copy.rfind("\n", 0, first) + 1, line_end), (first, last)]
    attempts = []
    for start, stop in windows:
        alignment = Alignment(copy[start:stop], original)
        attempts.append([alignment.find_span(begin - start, end - start) for begin, end in spans])
        if all(attempts[-1]):
            break
    return min(attempts, key=lambda found: found.count(None))


def restore_text(document: Document, original: str) -> None:
    """Give a document that a model typed out again its original text, and move its mentions."""
    copy, annotations = document.text or "", document.annotations
    document.text, document.is_retyped = original, False
    if copy == original or not annotations:
        return
    spans, lost = [(annotation.begin, annotation.end) for annotation in annotations], set()
    document.annotations = []
    for annotation, written, span in zip(
        annotations, spans, align_spans(copy, original, spans), strict=True
    ):
        if span:
            document.annotations.append(replace(annotation, begin=span[0], end=span[1]))
        elif written not in lost:
            lost.add(written)
            document.add_unplaced(Quote(copy[annotation.begin : annotation.end], (annotation,)))
