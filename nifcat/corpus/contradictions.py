"""Saying in words why two documents cannot be the same."""

from itertools import zip_longest

from nifcat.corpus.carrying import Letters, match_but_for_masks
from nifcat.corpus.minting import are_named_apart
from nifcat.corpus.model import Annotation, Document, Segment
from nifcat.runtime.errors import Place

QUOTED = 20
"""How many characters of each text a message shows."""


def contrast_texts(first: Letters, second: Letters) -> str:
    """The first place at which two texts differ in more than their spacing or their masks."""
    pairs = enumerate(zip_longest(first.string, second.string))
    position = next((i for i, (a, b) in pairs if a != b and "*" not in (a, b)), 0)
    here, there = (text.find_offsets(position, position)[0] for text in (first, second))
    ours, theirs = first.document.text or "", second.document.text or ""
    return _contrast(here, ours[here:], theirs[there:])


def find_contradiction(reference: Document, source: Document) -> str | None:
    """Where one document has no text, the first of its spans that the other's text belies."""
    if are_named_apart(reference, source):
        return "the one with no text was published for another text, as its IRI shows"
    with_text, quoting = (reference, source) if source.text is None else (source, reference)
    if with_text.text is None:
        return None
    spans: list[Segment | Annotation] = [*quoting.segments, *quoting.annotations]
    for span in spans:
        if problem := _check_span(span, with_text.text, quoting is source):
            line = span.line if isinstance(span, Annotation) else None
            return f"{problem} ({Place(quoting.file, line)})" if quoting.file else problem
    return None


def _check_span(span: Segment | Annotation, text: str, text_first: bool) -> str | None:
    if span.end > len(text) and isinstance(span, Annotation):
        return f"the span {span.begin} to {span.end} is outside a text of {len(text)}"
    found = text[span.begin : span.end]
    if span.anchor is None or match_but_for_masks(found.strip(), span.anchor.strip()):
        return None
    one, other = (found, span.anchor) if text_first else (span.anchor, found)
    equal = next(i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    return _contrast(span.begin + equal, one[equal:], other[equal:])


def _contrast(offset: int, one: str, other: str) -> str:
    return f"at offset {offset}, {one[:QUOTED]!r} against {other[:QUOTED]!r}"
