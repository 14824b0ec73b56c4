"""Turning a service's offsets into code points that agree with the text."""

import math

from nifcat.formats.offsets import Claim, utf16_offsets
from nifcat.linking.service import Failure, Found


def checked(found: list[Found], text: str, counts_utf16: bool) -> list[Found]:
    """The links in code points. One way of counting must fit the whole reply."""
    if not all(math.isfinite(link.confidence or 0) for link in found):
        raise Failure("a confidence in its reply is not a number")
    readings = [found]
    if counts_utf16 and max(text) > "\uffff":
        in_units = utf16_offsets()
        recounted = [
            link._replace(begin=span[0], end=span[1])
            for link in found
            for span in [in_units(Claim(text, link.begin, link.end, None)) or (0, 0)]
        ]
        by_length = [
            link._replace(end=link.begin + len(link.anchor)) if link.anchor else link
            for link in found
        ]
        readings = [recounted, by_length]
    fitting = [reading for reading in readings if all(_fits(link, text) for link in reading)]
    if not fitting:
        wrong = next(link for link in readings[0] if not _fits(link, text))
        raise Failure(
            f"its span {wrong.begin} to {wrong.end} for {wrong.anchor or wrong.link!r:.60} "
            "does not fit the text"
        )
    # Without anchors both may fit, and the one that cuts fewer words is the one that was meant.
    return min(fitting, key=lambda reading: sum(_rough_edges(link, text) for link in reading))


def _fits(link: Found, text: str) -> bool:
    words = text[link.begin : link.end].casefold().split()
    return 0 <= link.begin < link.end <= len(text) and (
        link.anchor is None or link.anchor.casefold().split() == words
    )


def _rough_edges(link: Found, text: str) -> int:
    cuts = sum(
        0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (link.begin, link.end)
    )
    return cuts + text[link.begin].isspace() + text[link.end - 1].isspace()
