"""Turning a linker's offsets into code points that agree with the text."""

import math

from nifcat.formats.offsets import Claim, explain_as_utf16
from nifcat.linking.service import FoundLink, PassageError


def fit_to_text(found: list[FoundLink], text: str, *, counts_utf16: bool) -> list[FoundLink]:
    """Return the links with offsets in code points. One way of counting must fit them all."""
    if not all(math.isfinite(link.confidence or 0) for link in found):
        raise PassageError("a confidence in its reply is not a number")
    # The two ways of counting differ only where a character, such as an emoji, takes two units.
    if counts_utf16 and max(text) > "\uffff":
        candidates = [_read_as_utf16(found, text), _read_as_code_points(found)]
    else:
        candidates = [found]
    fitting = [links for links in candidates if all(_fits(link, text) for link in links)]
    if not fitting:
        wrong = next(link for link in candidates[0] if not _fits(link, text))
        raise PassageError(
            f"its span {wrong.begin} to {wrong.end} for {wrong.anchor or wrong.link!r:.60} "
            "does not fit the text"
        )
    # Without anchors both may fit, and the one that cuts fewer words is the one that was meant.
    return min(fitting, key=lambda links: sum(_count_rough_edges(link, text) for link in links))


def _read_as_utf16(found: list[FoundLink], text: str) -> list[FoundLink]:
    recount, recounted = explain_as_utf16(), []
    for link in found:
        # Offsets that cannot be UTF-16 become an empty span, which fits no text.
        begin, end = recount(Claim(text, link.begin, link.end, None)) or (0, 0)
        recounted.append(link._replace(begin=begin, end=end))
    return recounted


def _read_as_code_points(found: list[FoundLink]) -> list[FoundLink]:
    """An adapter may have worked out the end in UTF-16 units, so take it from the anchor."""
    return [
        link._replace(end=link.begin + len(link.anchor)) if link.anchor else link for link in found
    ]


def _fits(link: FoundLink, text: str) -> bool:
    if not link.is_placed:
        return True
    if not 0 <= link.begin < link.end <= len(text):
        return False
    words = text[link.begin : link.end].casefold().split()
    return link.anchor is None or link.anchor.casefold().split() == words


def _count_rough_edges(link: FoundLink, text: str) -> int:
    """Count the ends of the span that cut a word or take in a space."""
    cuts = sum(
        0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (link.begin, link.end)
    )
    return cuts + text[link.begin].isspace() + text[link.end - 1].isspace()
