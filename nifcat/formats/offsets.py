"""Placing spans whose offsets disagree with their anchors, or with the words of their text."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span, recount_from_utf16
from nifcat.formats.policy import Reading
from nifcat.runtime.errors import Place

NEARBY = 20
"""How many characters a lone mention may move."""
_UTF16 = "UTF-16 units"
_INCLUSIVE_ENDS = "inclusive ends"


class Claim(NamedTuple):
    """What a file says of one span."""

    text: str | None
    """The text that the offsets point into."""
    begin: int
    end: int
    anchor: str | None
    linked: bool = True
    origin: int = 0
    """Where that text says it starts in a larger one."""


Explanation = Callable[[Claim], Span | None]
"""A way in which offsets may have been miscounted. It gives the span that a claim then means."""


def _explain_by_width(measure_width: Callable[[str], int]) -> Explanation:
    """Offsets from a tool that counted some characters as several units, or as none."""

    @cache
    def index_offsets(text: str) -> dict[int, int]:
        units_before = accumulate(map(measure_width, text), initial=0)
        return {units: offset for offset, units in enumerate(units_before)}

    def explain(claim: Claim) -> Span | None:
        offset_of = index_offsets(claim.text or "")
        begin, end = offset_of.get(claim.begin), offset_of.get(claim.end)
        return None if begin is None or end is None else (begin, end)

    return explain


def explain_as_utf16() -> Explanation:
    return _explain_by_width(lambda character: 2 if character > "\uffff" else 1)


def _list_explanations() -> dict[str, Explanation]:
    return {
        _UTF16: explain_as_utf16(),
        "UTF-8 bytes": _explain_by_width(lambda character: len(character.encode())),
        "escaped quotes": _explain_by_width(lambda character: 2 if character == '"' else 1),
        "two-character line ends": _explain_by_width(lambda c: 2 if c == "\n" else 1),
        "one-character line ends": _explain_by_width(lambda c: 0 if c == "\r" else 1),
        "the start of the document": lambda c: (c.begin - c.origin, c.end - c.origin),
        _INCLUSIVE_ENDS: lambda claim: (claim.begin, claim.end + 1),
    }


def _fits(claim: Claim, span: Span | None) -> bool:
    if span is None or not 0 <= span[0] < span[1]:
        return False
    text, (begin, end) = claim.text, span
    return text is None or (end <= len(text) and claim.anchor in (None, text[begin:end]))


def place_spans(
    claims: Sequence[Claim],
    document: Document,
    reading: Reading,
    locate: Callable[[int], Place],
    *,
    trust_offsets: bool = False,
) -> list[Span | None]:
    """The span for each claim of one document, or None for a mention that is skipped.

    `locate` gives the file and line of a claim from its index. With `trust_offsets`, only an anchor
    can move a span.
    """
    written = [(claim.begin, claim.end) for claim in claims]
    if not trust_offsets and (recounted := _recount_without_anchors(claims, written)):
        reading.repairs[_UTF16] += len(set(recounted) - set(written))
        return list(recounted)
    placed: list[Span | None] = list(written)
    misfits = [index for index, claim in enumerate(claims) if not _fits(claim, written[index])]
    has_evidence = any(claims[index].anchor and claims[index].text for index in misfits)
    if has_evidence and (name := _find_explanation(claims)):
        explain = _list_explanations()[name]
        for index, claim in enumerate(claims):
            if (span := explain(claim)) != written[index] and _fits(claim, span):
                placed[index] = span
                reading.repairs[name] += 1
        return placed
    for index in misfits:
        placed[index] = _place_alone(claims[index], document, reading, partial(locate, index))
    return placed


def _recount_without_anchors(claims: Sequence[Claim], written: list[Span]) -> list[Span] | None:
    text = claims[0].text if claims else None
    if text and all(claim.anchor is None and claim.text is text for claim in claims):
        return recount_from_utf16(text, written)
    return None


def _find_explanation(claims: Sequence[Claim]) -> str | None:
    """The name of a miscount that fits every mention. One that fits only some is a coincidence."""
    witnesses = [claim for claim in claims if claim.linked] or claims
    if all(_fits(claim, (claim.begin, claim.end)) for claim in witnesses):
        return None
    for name, explain in _list_explanations().items():
        if all(_fits(claim, explain(claim)) for claim in witnesses):
            return name
    return None


def _place_alone(
    claim: Claim, document: Document, reading: Reading, locate: Callable[[], Place]
) -> Span | None:
    text, begin, end, anchor = claim.text, claim.begin, claim.end, claim.anchor
    if text and anchor and anchor.strip():
        is_alike = _reduce_form(anchor).strip() == _reduce_form(text[begin:end])
        if is_alike and _fits(claim._replace(anchor=None), (begin, end)):
            return begin, end
        if (found := _find_once_nearby(text, anchor, begin)) is not None:
            reading.repairs["moved"] += 1
            return found, found + len(anchor)
    if not claim.linked:
        return (begin, end) if 0 <= begin <= end else None
    if not 0 <= begin < end:
        reading.skip(locate, f"the offsets {begin} to {end} do not make a span", document)
        return None
    if text is not None and end > len(text):
        cause = f"the span {begin} to {end} is outside its text of {len(text)}"
        reading.skip(locate, cause, document)
        return None
    words = (text or "")[begin:end]
    reading.doubt(locate, f"the anchor is {anchor!r:.80} but {begin} to {end} is {words!r:.80}")
    return begin, end


def _reduce_form(words: str) -> str:
    """A mention that was typed again may have another Unicode form, or another kind of space."""
    return normalize("NFC", words).replace("\xa0", " ")


def _find_once_nearby(text: str, anchor: str, begin: int) -> int | None:
    start, stop = max(0, begin - NEARBY), max(0, begin + len(anchor) + NEARBY)
    found = text.find(anchor, start, stop)
    return found if found >= 0 and text.find(anchor, found + 1, stop) < 0 else None


def place_annotations(document: Document, reading: Reading, trust_offsets: bool) -> None:
    """Check the annotations of a document from a plain file, and move or skip those that misfit."""
    annotations = document.annotations
    if reading.allows_dummy_spans:
        for annotation in annotations:
            annotation.end = annotation.end or 1
    if document.text is None:
        _repair_inclusive_ends(annotations, reading)
    elif "\r\n" in document.text:
        document.text = _choose_line_ends(document.text, annotations)
    text = document.text
    if _needs_no_checks(text, annotations, trust_offsets):
        return
    placed = place_spans(
        [Claim(text, a.begin, a.end, a.anchor) for a in annotations],
        document,
        reading,
        lambda index: Place(document.file or "", annotations[index].line),
        trust_offsets=trust_offsets,
    )
    document.annotations = []
    for annotation, span in zip(annotations, placed, strict=True):
        if span:
            annotation.begin, annotation.end = begin, end = span
            stated = _reduce_form(annotation.anchor or "")
            if text and stated and stated.strip() == _reduce_form(text[begin:end]).strip():
                annotation.anchor = None
            document.annotations.append(annotation)


def _needs_no_checks(text: str | None, annotations: list[Annotation], trust_offsets: bool) -> bool:
    """The common case, which is worth telling quickly: sound spans, and nothing to compare with."""
    if text is None:
        return all(0 <= a.begin < a.end for a in annotations)
    length = len(text)
    return (trust_offsets or text.isascii()) and all(
        a.anchor is None and 0 <= a.begin < a.end <= length for a in annotations
    )


def _repair_inclusive_ends(annotations: list[Annotation], reading: Reading) -> None:
    """With no text, the lengths of the anchors can still show that ends are inclusive."""
    if all(a.anchor and len(a.anchor) == a.end - a.begin + 1 for a in annotations):
        for annotation in annotations:
            annotation.end += 1
            reading.repairs[_INCLUSIVE_ENDS] += 1


def _choose_line_ends(text: str, annotations: list[Annotation]) -> str:
    """Saving on Windows changes the line ends inside cells too, which the anchors then show."""

    def count_fitting_anchors(candidate: str) -> int:
        return sum(candidate[a.begin : a.end] == a.anchor for a in annotations)

    return max(text, text.replace("\r\n", "\n"), key=count_fitting_anchors)
