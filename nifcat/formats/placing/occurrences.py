"""Where the words of a mention occur in a text."""

import re
from collections.abc import Iterator
from unicodedata import category, normalize

from nifcat.corpus.words import Span

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts with no space between words, and Korean, which joins its particles to names."""
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_ALIKE = ("'’‘ʼ", '"“”„', "-‐‑–—")
_CLASS_OF = {character: f"[{group}]" for group in _ALIKE for character in group}


def find_occurrences(text: str, words: str) -> list[Span]:
    """Those that are whole words, or if there is none, those inside words.

    >>> find_occurrences("Iranians in Iran", "Iran"), find_occurrences("Iranians", "Iran")
    ([(12, 16)], [(0, 4)])
    """
    everywhere = list(_find_all(text, words))
    return _select_whole_words(text, everywhere) or everywhere


def find_likely_occurrences(text: str, words: str) -> list[Span]:
    """Where a language model may have meant, which is free with case, spaces and quotes.

    >>> find_likely_occurrences("the U.N.’s  chief", "U.n.'s chief")
    [(4, 17)]
    """
    words = words.strip()
    exact = list(_find_all(text, words))
    return (
        _select_whole_words(text, exact)
        or _select_whole_words(text, list(_find_alike(text, words)))
        # Inside words, as "Iran" is in "Iranian", several places would be a mere guess.
        or (exact if len(exact) == 1 else [])
    )


def _find_all(text: str, words: str) -> Iterator[Span]:
    begin = text.find(words) if words else -1
    while begin >= 0:
        yield begin, begin + len(words)
        begin = text.find(words, begin + 1)


def _find_alike(text: str, words: str) -> Iterator[Span]:
    for form in dict.fromkeys([normalize("NFC", words), normalize("NFD", words)]):
        # A text that was cut into tokens has spaces around its punctuation.
        tokens = re.findall(r"\w+|\S", form)
        pattern = r"\s*".join(_CLASS_OF.get(token) or re.escape(token) for token in tokens)
        if tokens:
            yield from (found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


def _select_whole_words(text: str, spans: list[Span]) -> list[Span]:
    return sorted(s for s in spans if not (_cuts_word(text, s[0]) or _cuts_word(text, s[1])))


def _cuts_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and _is_in_word(text[offset - 1]) and _is_in_word(text[offset])


def _is_in_word(character: str) -> bool:
    is_letter = character.isalnum() or category(character).startswith("M")
    return is_letter and not _IS_UNSPACED(character)
