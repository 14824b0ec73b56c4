"""Telling which documents are English."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nifcat.corpus.model import Document
from nifcat.runtime.feedback import notify, pluralize

_SAMPLE_LENGTH = 5000
_ENOUGH_WORDS = 40
"""With this many words, a text can be judged on its own."""
# These are common in English, and hardly ever words of another language in Latin script.
_ENGLISH_WORDS = re.compile(
    "the|of|and|to|with|that|from|by|for|his|its|this|which|have|has|are|were|been|at|it"
)
_FOREIGN_WORDS = re.compile(
    "der|die|das|und|ist|von|mit|nicht|ein|eine|den|el|los|las|del|que|y|en|por|una|es|le|les|des"
    "|est|et|du|dans|une|il|di|che|della|da|em|uma|het|een|zijn|och|jest|yang|dan|bir"
)


class _Evidence(NamedTuple):
    """Counts of a text's words. Those with a capital are left out, since names tell nothing."""

    english: int
    foreign: int
    words: int


def select_english(documents: Sequence[Document], language: str | None) -> list[Document]:
    """The English documents, by their own tag, else by `language`, else by their function words."""
    evidence = {
        document.iri: _gather_evidence(document.text or "")
        for document in documents
        if not (document.language or language)
    }
    total = _Evidence(
        english=sum(counts.english for counts in evidence.values()),
        foreign=sum(counts.foreign for counts in evidence.values()),
        words=sum(counts.words for counts in evidence.values()),
    )
    is_mostly_english = total.english > max(total.foreign, 0.04 * total.words)

    def is_english(document: Document) -> bool:
        if stated := document.language or language:
            return stated.lower().partition("-")[0] in ("en", "eng")
        return _looks_english(evidence[document.iri], is_mostly_english)

    chosen = [document for document in documents if document.text and is_english(document)]
    if guessed := sum(document.iri in evidence for document in chosen):
        notify(f"Took {pluralize(guessed, 'document')} with no stated language for English.")
    return chosen


def _gather_evidence(text: str) -> _Evidence:
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE_LENGTH])
    words = [word for word in words if not word[0].isupper()]
    return _Evidence(
        english=sum(1 for word in words if _ENGLISH_WORDS.fullmatch(word)),
        foreign=sum(1 for word in words if not word.isascii() or _FOREIGN_WORDS.fullmatch(word)),
        words=len(words),
    )


def _looks_english(evidence: _Evidence, set_is_mostly_english: bool) -> bool:
    if evidence.foreign > evidence.english:
        return False
    if evidence.words < _ENOUGH_WORDS:
        # A short text may have no function word at all, so it goes with the rest of its set.
        return set_is_mostly_english
    if set_is_mostly_english:
        return evidence.english >= 0.02 * evidence.words
    return evidence.english > 0.1 * evidence.words
