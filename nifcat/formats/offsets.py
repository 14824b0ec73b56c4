"""Placing spans whose offsets disagree with their anchors."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from nifcat.formats.policy import Reading
from nifcat.runtime.errors import Place

NEARBY = 20
"""How many characters a lone mention may move."""

Offsets = tuple[int, int]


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


Explanation = Callable[[Claim], Offsets | None]


def _counted(width: Callable[[str], int]) -> Explanation:
    """Offsets from a tool that counted each character as `width` units."""

    @cache
    def positions(text: str) -> dict[int, int]:
        return {units: at for at, units in enumerate(accumulate(map(width, text), initial=0))}

    def explain(claim: Claim) -> Offsets | None:
        table = positions(claim.text or "")
        begin, end = table.get(claim.begin), table.get(claim.end)
        return None if begin is None or end is None else (begin, end)

    return explain


def utf16_offsets() -> Explanation:
    return _counted(lambda c: 1 + (c > "\uffff"))


def _explanations() -> dict[str, Explanation]:
    return {
        "UTF-16 units": utf16_offsets(),
        "UTF-8 bytes": _counted(lambda c: len(c.encode())),
        "escaped quotes": _counted(lambda c: 1 + (c == '"')),
        "two-character line ends": _counted(lambda c: 1 + (c == "\n")),
        "one-character line ends": _counted(lambda c: int(c != "\r")),
        "the start of the document": lambda c: (c.begin - c.origin, c.end - c.origin),
        "inclusive ends": lambda c: (c.begin, c.end + 1),
    }


def _fits(claim: Claim, offsets: Offsets | None) -> bool:
    if offsets is None or not 0 <= offsets[0] < offsets[1]:
        return False
    text, (begin, end) = claim.text, offsets
    return text is None or (end <= len(text) and claim.anchor in (None, text[begin:end]))


def place_spans(
    claims: Sequence[Claim], reading: Reading, where: Callable[[int], Place]
) -> list[Offsets | None]:
    """The offsets for each claim of one document, or None for a mention that is skipped.

    An explanation counts only if it fits every mention of the document. `where` gives the place
    of a claim from its index.
    """
    placed: list[Offsets | None] = [(claim.begin, claim.end) for claim in claims]
    wrong = [i for i, claim in enumerate(claims) if not _fits(claim, placed[i])]
    if not wrong:
        return placed
    if any(claims[i].anchor and claims[i].text for i in wrong):
        witnesses = [claim for claim in claims if claim.linked] or claims
        for name, explain in _explanations().items():
            # Mentions that agree with the text as written prove no other way of counting.
            if all(_fits(c, explain(c)) for c in witnesses) and not all(
                _fits(c, (c.begin, c.end)) for c in witnesses
            ):
                for i, claim in enumerate(claims):
                    if (offsets := explain(claim)) != placed[i] and _fits(claim, offsets):
                        placed[i] = offsets
                        reading.repairs[name] += 1
                return placed
    for i in wrong:
        placed[i] = _place_alone(claims[i], reading, lambda i=i: where(i))  # type: ignore[misc]
    return placed


def _place_alone(claim: Claim, reading: Reading, where: Callable[[], Place]) -> Offsets | None:
    text, begin, end, anchor = claim[:4]
    if text and anchor and anchor.strip():
        if anchor.strip() == text[begin:end] and _fits(claim._replace(anchor=None), (begin, end)):
            return begin, end
        low, high = max(0, begin - NEARBY), max(0, begin + len(anchor) + NEARBY)
        found = text.find(anchor, low, high)
        if found >= 0 and text.find(anchor, found + 1, high) < 0:
            reading.repairs["moved"] += 1
            return found, found + len(anchor)
    if not claim.linked:
        return (begin, end) if 0 <= begin <= end else None
    if not 0 <= begin < end:
        reading.skip(where, f"the offsets {begin} to {end} do not make a span")
        return None
    if text is not None and end > len(text):
        reading.skip(where, f"the span {begin} to {end} is outside its text of {len(text)}")
        return None
    found_text = (text or "")[begin:end]
    reading.doubt(where, f"the anchor is {anchor!r:.80} but {begin} to {end} is {found_text!r:.80}")
    return begin, end
