"""Texts with their links written into them, as language models and GENRE give them."""

import re
from typing import NamedTuple

# A title may hold brackets of its own, as "Mercury (planet)" does.
_TARGET = r"(?:[^()\n]|\([^()\n]{0,200}\)){1,500}"
_INNER_LINK = rf"\[[^\[\]]{{1,300}}\](?:\({_TARGET}\))?"
MARKUP = re.compile(
    r"\[\[(?P<article>[^\[\]|\n]{1,500})(?:\|(?P<label>[^\[\]]{0,300}))?\]\]"
    rf"|\[(?P<words>(?:[^\[\]]|{_INNER_LINK}){{1,300}})\]\((?P<target>{_TARGET})\)"
    r"|\{\s?(?P<braced>[^{}]{1,300}?)\s?\}\s?\[\s?(?P<title>[^\[\]\n]{1,500}?)\s?\]"
)
_EMPHASIS = re.compile(r"\s*(\*{1,3}|_{1,2}|`|)\s*(?P<words>\S.*?)\s*\1\s*", re.DOTALL)


class MarkedMention(NamedTuple):
    begin: int
    end: int
    link: str
    """As it is written."""


def parse_markup(marked: str) -> tuple[str, list[MarkedMention]]:
    """The text without its markup, and the mentions in it.

    >>> parse_markup("[[Tagus|It]] meets [the sea](Atlantic Ocean)")[0]
    'It meets the sea'
    >>> parse_markup("In { Oslo } [ Oslo (city) ] .")
    ('In Oslo .', [MarkedMention(begin=3, end=7, link='Oslo (city)')])
    """
    pieces, mentions, length, position = [], [], 0, 0
    for found in MARKUP.finditer(marked):
        link = found["article"] or found["title"] or _read_target(found["target"])
        words, nested = parse_markup(_read_words(found))
        before = marked[position : found.start()]
        start = length + len(before)
        if words.strip():
            begin, end = _find_bare_words(words)
            mentions.append(MarkedMention(start + begin, start + end, link))
        mentions += [MarkedMention(start + m.begin, start + m.end, m.link) for m in nested]
        pieces += [before, words]
        length, position = start + len(words), found.end()
    return "".join([*pieces, marked[position:]]), mentions


def _read_target(written: str) -> str:
    """Markdown's address may have a tooltip after it, and backslashes before its brackets."""
    with_tooltip = re.fullmatch(r'\s*(\S*://\S+|\S*_\S+|Q\d+)\s+"[^"]*"\s*', written)
    return re.sub(r"\\([()_*])", r"\1", with_tooltip[1] if with_tooltip else written)


def _read_words(found: re.Match[str]) -> str:
    if found["label"] == "":
        # In wiki markup, [[Cars (film)|]] shows the title without its brackets.
        return re.sub(r"\s*\([^()]*\)$", "", found["article"])
    return found["label"] or found["words"] or found["braced"] or found["article"]


def _find_bare_words(words: str) -> tuple[int, int]:
    """Where the words are, inside any spaces and marks of emphasis."""
    found = _EMPHASIS.fullmatch(words)
    return found.span("words") if found else (0, len(words))
