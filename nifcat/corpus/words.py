"""Where words begin and end in a text."""

import re
from collections.abc import Sequence
from itertools import accumulate

Span = tuple[int, int]
"""A begin and an exclusive end, in code points."""

LONGEST_WORD = 100
"""A span grows by at most this much each way, so a text without spaces takes no quadratic time."""
_WORD_PART = re.compile(rf"""[\w'"]{{1,{LONGEST_WORD}}}""")
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")


def widen_span(text: str, begin: int, end: int) -> Span:
    """Grow a span over letters, digits, quotes and underscores, as ELEVANT does.

    >>> widen_span("Ada's engine.", 0, 3), widen_span('She said "Oslo is cold".', 10, 14)
    ((0, 5), (10, 14))
    """
    if begin and _WORD_PART.match(text, begin - 1, begin):
        backwards = text[max(0, begin - LONGEST_WORD) : begin][::-1]
        begin -= _measure_word_part(backwards, 0, len(backwards))
    # ELEVANT never grows a span onto the last character of the text.
    end += _measure_word_part(text, end, len(text) - 1)
    opens_quotation = text.startswith('"', begin) and '"' not in text[begin + 1 : end]
    return (begin + 1 if opens_quotation else begin), end


def _measure_word_part(text: str, start: int, stop: int) -> int:
    found = _WORD_PART.match(text, start, stop)
    return found.end() - start if found else 0


def recount_from_utf16(text: str, spans: Sequence[Span]) -> list[Span] | None:
    """The spans in code points, if the words of the text prove that they count UTF-16 units.

    This is for spans that have no anchor to be checked by. The proof is that every span that
    would move then covers whole words, and that most of them do not as they are written.
    """
    if text.isascii() or not _BEYOND_16_BITS.search(text):
        return None
    widths = (2 if character > "\uffff" else 1 for character in text)
    offset_of_unit = {unit: offset for offset, unit in enumerate(accumulate(widths, initial=0))}
    if not all(offset in offset_of_unit for span in spans for offset in span):
        return None
    recounted = [(offset_of_unit[begin], offset_of_unit[end]) for begin, end in spans]
    moves = [(old, new) for old, new in zip(spans, recounted, strict=True) if old != new]
    fitting_as_written = sum(_covers_whole_words(text, *old) for old, _ in moves)
    all_fit_recounted = all(_covers_whole_words(text, *new) for _, new in moves)
    return recounted if all_fit_recounted and 2 * fitting_as_written < len(moves) else None


def _covers_whole_words(text: str, begin: int, end: int) -> bool:
    words = text[begin:end]
    if end > len(text) or not words or words != words.strip():
        return False
    starts_inside_word = begin > 0 and text[begin - 1 : begin + 1].isalnum()
    ends_inside_word = end < len(text) and text[end - 1 : end + 1].isalnum()
    return not (starts_inside_word or ends_inside_word)
