"""Texts with their links written into them, as language models and GENRE give them."""

import re
from typing import NamedTuple

# A title may hold brackets of its own, as "Mercury (planet)" does.
_TARGET = r"(?:[^()\n]|\([^()\n]{0,200}\)){1,500}"
_INNER_LINK = rf"\[[^\[\]]{{1,300}}\](?:\({_TARGET}\))?"
MARKUP = re.compile(
    r"\[\[(?P<article>[^\[\]|\n]{1,500})(?:\|(?P<label>[^\[\]]{1,300}))?\]\]"
    rf"|\[(?P<words>(?:[^\[\]]|{_INNER_LINK}){{1,300}})\]\((?P<target>{_TARGET})\)"
    r"|\{ ?(?P<braced>[^{}]{1,300}?) ?\} ?\[ ?(?P<title>[^\[\]\n]{1,500}?) ?\]"
)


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
        link = found["article"] or found["target"] or found["title"]
        words, nested = parse_markup(found["label"] or found["words"] or found["braced"] or link)
        before = marked[position : found.start()]
        start = length + len(before)
        if words.strip():
            spaces = len(words) - len(words.lstrip())
            mentions.append(MarkedMention(start + spaces, start + len(words.rstrip()), link))
        mentions += [MarkedMention(start + m.begin, start + m.end, m.link) for m in nested]
        pieces += [before, words]
        length, position = start + len(words), found.end()
    return "".join([*pieces, marked[position:]]), mentions
