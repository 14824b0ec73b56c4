"""The links of one plain file, as people and programs write them, and the mistakes among them."""

import re
from collections.abc import Callable, Iterable

from nifcat.corpus.links import (
    ADDRESS,
    MISSING_VALUE,
    NIL_LINK,
    NO_TITLE,
    is_well_known,
    parse_link,
)
from nifcat.corpus.other_bases import looks_like_id
from nifcat.formats.policy import Reading
from nifcat.runtime.errors import InputError, Place

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# Excel makes these of titles such as "September 11", "9/11" and "3:10", and of long ids.
_SPREADSHEET_VALUE = re.compile(
    r"(\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\2(\d\d|\d{4}))([ T]\d\d?:\d\d.*)?|\d\d?:\d\d:\d\d( [AP]M)?"
    rf"|\d\d?(-|\. ?){_MONTH}(-\d+)?|{_MONTH}-\d+|\d[.,]\d+E\+\d+"
)


class WrittenLinks:
    def __init__(self, file: str, reading: Reading, doubt: Callable[[int, str], None]) -> None:
        self._file = file
        self._reading = reading
        self._doubt = doubt
        self._parsed: dict[str, tuple[str, ...]] = {}
        self._distinct: set[str] = set()
        self._first_line_of_id: dict[str, int] = {}
        """The bare links that were read as titles, though they look like ids."""

    def parse(self, written: str, line: int) -> tuple[str, ...]:
        """One link, or those of a ranked list such as `Q1|Q7`."""
        if links := self._parsed.get(written):
            return links
        pieces = _split_ranked_list(written)
        links = tuple(parse_link(piece, self._reading.kb) for piece in pieces)
        self._count(pieces, links, line)
        # Under any knowledge base, what a program writes for a missing value is no link.
        bare = [piece for piece in pieces if not ADDRESS.match(piece)]
        if any(map(NO_TITLE.search, bare)):
            remedy = "write one link, as NIL or an address if need be"
            self._doubt(line, f"{written!r:.60} is no title; {remedy}")
        elif any(map(_SPREADSHEET_VALUE.fullmatch, bare)):
            cause = (
                f"a spreadsheet seems to have made a date or a number of the link {written!r:.60}"
            )
            self._doubt(line, f"{cause}; type it again as text, or write its address")
        else:
            self._parsed[written] = links
        return links

    def parse_answer(self, written: str, line: int) -> tuple[str, ...]:
        """A link among a language model's words, where nonsense is a wrong answer and no defect."""
        if not self._reading.is_system:
            return self.parse(written, line)
        pieces = _split_ranked_list(written)
        links = tuple(parse_model_link(piece, self._reading.kb) for piece in pieces)
        self._count(pieces, links, line)
        return links

    def parse_candidates(self, written: Iterable[str]) -> tuple[str, ...]:
        """Links that are no answer, so that an odd one among them need not stop the read."""
        return tuple(sorted(parse_link(link, self._reading.kb) for link in written))

    def _count(self, pieces: list[str], links: tuple[str, ...], line: int) -> None:
        self._distinct.update(links)
        for piece, link in zip(pieces, links, strict=True):
            if looks_like_id(piece) and "wikipedia.org" in link:
                self._first_line_of_id.setdefault(piece, line)

    def refuse_bare_ids(self) -> None:
        """An article may be called `300`, but a file in which most are called so holds ids."""
        if not self._first_line_of_id or self._reading.is_kb_given:
            return
        if 2 * len(self._first_line_of_id) > sum(map(is_well_known, self._distinct)):
            example, line = next(iter(self._first_line_of_id.items()))
            raise InputError(
                Place(self._file, line),
                f"the links are bare ids, such as {example:.40}. Name their knowledge base, as in "
                "--kb mesh or --kb geonames, or pass --kb en if they are Wikipedia titles.",
            )


def parse_model_link(written: str, kb: str) -> str:
    """A language model has many ways to say that it knows of no entity.

    >>> parse_model_link("null", "en") == parse_model_link("NIL", "en")
    True
    """
    return NIL_LINK if MISSING_VALUE.fullmatch(written.strip()) else parse_link(written, kb)


def _split_ranked_list(written: str) -> list[str]:
    pieces = [piece.strip() for piece in written.split("|") if piece.strip()]
    is_one_address = ADDRESS.match(written.strip()) and not any(map(ADDRESS.match, pieces[1:]))
    return [written.strip()] if is_one_address or not pieces else pieces
