"""How much the words of a mention have in common with the names of an entity."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from enum import IntEnum

from nifcat.entities.name_matching import find_relation, split_name, strip_qualifier

LONGEST_NAME = 200
"""Longer words are compared by their start only."""


class Likeness(IntEnum):
    """From the least alike to the most."""

    UNLIKE = 0
    UNKNOWN = 1
    """There is no name to compare with, or none in the same script."""
    RELATED = 2
    SHORTER = 3
    EQUAL = 4


_BY_RELATION = {
    **dict.fromkeys(("equal", "inflected", "derived"), Likeness.EQUAL),
    **dict.fromkeys(("initials", "end", "start", "part"), Likeness.SHORTER),
    **dict.fromkeys(("longer", "shares", "same root", "some root"), Likeness.RELATED),
}
_UNITS_OF_MEANING = {"CJK": 1, "HIRAGANA": 2, "KATAKANA": 2, "HANGUL": 2, "THAI": 3}
"""For scripts whose names are not cut into words: how many characters in common are a sign."""


def measure_likeness(words: str, names: Iterable[str]) -> Likeness:
    """That of the name which is most like the words.

    >>> [measure_likeness(w, ["Rachel Carson"]).name for w in ("Carson", "Karsen", "Kate", "卡森")]
    ['SHORTER', 'RELATED', 'UNLIKE', 'UNKNOWN']
    """
    best = None
    for name in names:
        likeness = Likeness.EQUAL if name == words else _compare(words[:LONGEST_NAME], name)
        if likeness is Likeness.EQUAL:
            return likeness
        if likeness is not Likeness.UNKNOWN:
            best = max(likeness, best or likeness)
    return Likeness.UNKNOWN if best is None else best


def _compare(words: str, name: str) -> Likeness:
    if likeness := _BY_RELATION.get(find_relation(words, name[:LONGEST_NAME])):
        return likeness
    script = _find_script(words)
    if script != _find_script(name):
        return Likeness.UNKNOWN
    if size := _UNITS_OF_MEANING.get(script):
        pieces = (words[at : at + size] for at in range(max(1, len(words) - size + 1)))
        return Likeness.RELATED if any(piece in name for piece in pieces) else Likeness.UNLIKE
    said, called = split_name(words).words, split_name(strip_qualifier(name)).words
    is_related = _could_abbreviate(words, called) or any(
        _sound_alike(one, other) for one in said for other in called
    )
    return Likeness.RELATED if is_related else Likeness.UNLIKE


def _find_script(text: str) -> str:
    """That of its first letter, such as LATIN. A number has none."""
    letter = next(filter(str.isalpha, text), None)
    return unicodedata.name(letter, "").partition(" ")[0] if letter else ""


def _could_abbreviate(words: str, called: tuple[str, ...]) -> bool:
    """An acronym may take several letters from one word, or come from another language."""
    initials = "".join(word[0] for word in called)
    for word in re.findall(r"\w+", words.replace(".", "")):
        is_acronym = word.isupper() and 1 < len(word) <= 6
        if is_acronym and initials.startswith(word[0].casefold()):
            return True
        if len(initials) > 2 and word.casefold().startswith(initials):
            return True
    return False


def _sound_alike(one: str, other: str) -> bool:
    """As a word and its compound do, a country and its people, or two spellings of one name."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < 3:
        return False
    if longer.startswith(shorter[:3]) or (len(shorter) > 3 and shorter in longer):
        return True
    matcher = SequenceMatcher(None, shorter, longer)
    return len(shorter) > 4 and matcher.quick_ratio() > 0.65 and matcher.ratio() > 0.65
