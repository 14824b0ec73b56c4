"""What an entity is called, and how a mention's words relate to that."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from nifcat.corpus.links import normalize_link

_SMALL_WORDS = frozenset(["the", "a", "an", "of", "and", "for", "in", "on", "at", "to", "de", "s"])
_ENDINGS = re.compile(r"(?<=\w{3})(ies|es|s|ing|ed|ation|ion|ment|al|ly|er|e|y)$")


class Name(NamedTuple):
    """A name cut into the parts that are compared."""

    words: tuple[str, ...]
    """Folded, and without small words."""
    singular: tuple[str, ...]
    stems: frozenset[str]
    initials: str


def title_in(link: str) -> str | None:
    base, _, title = normalize_link(link).partition("/")
    return title.replace("_", " ") if base.endswith(".wikipedia.org") else None


def without_qualifier(label: str) -> str:
    """`Mercury (planet)` and `Paris, Texas` are called Mercury and Paris."""
    return re.sub(r"\s*\(.*\)$|, .*", "", label) or label


@lru_cache(maxsize=1 << 16)
def parsed(text: str) -> Name:
    plain = re.sub(r"[\u0300-\u036f.]", "", normalize("NFKD", text).casefold())
    every = re.findall(r"\w+", plain)
    words = tuple(word for word in every if word not in _SMALL_WORDS) or tuple(every)
    singular = tuple(re.sub(r"(?<=\w\w)(ies|es|s|e|y)$", "", word) for word in words)
    stems = frozenset(_ENDINGS.sub("", _ENDINGS.sub("", word)) for word in words)
    return Name(words, singular, stems, "".join(word[0] for word in words))


@lru_cache(maxsize=1 << 16)
def relation(mention: str, label: str) -> str:
    """The closest way in which the mention's words match the label's."""
    ours, theirs = parsed(mention), parsed(without_qualifier(label))
    whole, joined = parsed(label), "".join(ours.words)
    tests = (
        ("equal", joined in ("".join(theirs.words), "".join(whole.words))),
        ("inflected", ours.singular == theirs.singular),
        ("derived", ours.stems == theirs.stems),
        ("initials", len(joined) > 1 and _is_subsequence(joined, whole.initials)),
        ("end", ours.singular == theirs.singular[-len(ours.singular) :]),
        ("start", ours.singular == theirs.singular[: len(ours.singular)]),
        ("part", ours.stems <= whole.stems),
        ("longer", ours.stems > theirs.stems),
        ("shares", not ours.stems.isdisjoint(theirs.stems)),
        ("same root", len(ours.words) == len(theirs.words) and _alike(ours, theirs)),
        ("some root", _alike(ours, whole)),
    )
    return next((name for name, holds in tests if holds), "other")


def _is_subsequence(letters: str, initials: str) -> bool:
    remaining = iter(initials)
    return all(letter in remaining for letter in letters)


def _alike(one: Name, other: Name) -> bool:
    return any(a[:4] == b[:4] for a in one.words for b in other.words if len(a) > 3)
