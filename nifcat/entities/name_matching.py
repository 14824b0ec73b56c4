"""How the words of a mention relate to the label of its entity."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

RELATIONS = (
    *("equal", "inflected", "derived", "initials", "end", "start", "part", "longer"),
    *("shares", "same root", "some root", "other"),
)
"""The ways in which a mention can match a label, closest first."""
_SMALL_WORDS = frozenset(["the", "a", "an", "of", "and", "for", "in", "on", "at", "to", "de", "s"])
_ACCENTS_AND_DOTS = re.compile(r"[\u0300-\u036f.]")
_NUMBER_ENDINGS = re.compile(r"(?<=\w\w)(ies|es|s|e|y)$")
_ALL_ENDINGS = re.compile(r"(?<=\w{3})(ies|es|s|ing|ed|ation|ion|ment|al|ly|er|e|y)$")


class _NameParts(NamedTuple):
    """A name, cut into the parts that are compared."""

    words: tuple[str, ...]
    """In lower case, without accents, and without small words unless there are no others."""
    singular: tuple[str, ...]
    """The words without the endings in which a singular and a plural differ."""
    stems: frozenset[str]
    initials: str


def strip_qualifier(label: str) -> str:
    """`Mercury (planet)` and `Paris, Texas` are called Mercury and Paris."""
    return re.sub(r"\s*\(.*\)$|, .*", "", label) or label


@lru_cache(maxsize=1 << 16)
def find_relation(mention: str, label: str) -> str:
    """The closest way in which the mention's words match the label's."""
    said = split_name(mention)
    name, qualified = split_name(strip_qualifier(label)), split_name(label)
    letters, length = "".join(said.words), len(said.words)
    relations = {
        "equal": letters in ("".join(name.words), "".join(qualified.words)),
        "inflected": said.singular == name.singular,
        "derived": said.stems == name.stems,
        "initials": len(letters) > 1 and _is_subsequence(letters, qualified.initials),
        "end": said.singular == name.singular[-length:],
        "start": said.singular == name.singular[:length],
        "part": said.stems <= qualified.stems,
        "longer": said.stems > name.stems,
        "shares": not said.stems.isdisjoint(name.stems),
        "same root": length == len(name.words) and _share_a_root(said, name),
        "some root": _share_a_root(said, qualified),
    }
    return next(relation for relation in RELATIONS if relations.get(relation, True))


@lru_cache(maxsize=1 << 16)
def split_name(text: str) -> _NameParts:
    plain = _ACCENTS_AND_DOTS.sub("", normalize("NFKD", text).casefold())
    all_words = tuple(re.findall(r"\w+", plain))
    words = tuple(word for word in all_words if word not in _SMALL_WORDS) or all_words
    return _NameParts(
        words=words,
        singular=tuple(_NUMBER_ENDINGS.sub("", word) for word in words),
        # A word may have two endings, as "elections" has.
        stems=frozenset(_ALL_ENDINGS.sub("", _ALL_ENDINGS.sub("", word)) for word in words),
        initials="".join(word[0] for word in words),
    )


def _is_subsequence(letters: str, initials: str) -> bool:
    remaining = iter(initials)  # Each `in` uses up the initials as far as the letter that it finds.
    return all(letter in remaining for letter in letters)


def _share_a_root(one: _NameParts, other: _NameParts) -> bool:
    """Whether a word of each begins with the same four letters."""
    return any(a[:4] == b[:4] for a in one.words for b in other.words if len(a) > 3)
