"""Pairing the documents of two versions of a set, whose texts may have been corrected."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, chain

from nifcat.corpus import matching
from nifcat.corpus.carrying import Twin, move_spans
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.pairing import pair_documents
from nifcat.corpus.words import Span
from nifcat.runtime.errors import MismatchError

_TOKEN = re.compile(r"\w+\s*|\W")


def pair_versions(old: Corpus, new: Corpus) -> list[Twin]:
    """What the old documents say, in the offsets of the new ones."""
    try:
        return pair_documents(new, old)
    except MismatchError:
        # Scoring refuses texts that really differ, but between versions that is just a change.
        edited = _find_edited(old, new)
        if not edited:
            raise
    twins = [twin for match in edited for twin in _carry_over_edits(*match)]
    rest_of_new = _leave_out(new, [match.reference for match in edited])
    return twins + pair_documents(rest_of_new, _leave_out(old, [m.source for m in edited]))


def _find_edited(old: Corpus, new: Corpus) -> list[matching.Match]:
    matches = chain(
        matching.match_by_unique_id(new.documents, old.documents),
        matching.match_by_corpus_and_id(new.documents, old.documents),
    )
    by_source = {match.source.iri: match for match in matches}
    return [
        match
        for match in by_source.values()
        if match.reference.text and match.source.text and match.reference.text != match.source.text
    ]


def _leave_out(corpus: Corpus, documents: list[Document]) -> Corpus:
    iris = {document.iri for document in documents}
    return replace(corpus, documents=[d for d in corpus.documents if d.iri not in iris])


def _trim(tokens: list[str]) -> list[str]:
    return [token.rstrip() or token for token in tokens]


def _count_shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many words or characters the two start with alike."""
    differences = (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(old), len(new)))


def _match_words(old: list[str], new: list[str]) -> dict[int, int]:
    """The new position of each old word that is still there."""
    # Matching is slow on a long text, of which most is usually the same at both ends.
    start = _count_shared(old, new)
    tail = _count_shared(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    blocks = SequenceMatcher(None, old[start:old_end], new[start:new_end]).get_matching_blocks()
    runs = [(0, 0, start), (old_end, new_end, tail)]
    runs += [(start + a, start + b, size) for a, b, size in blocks]
    return {a + n: b + n for a, b, size in runs for n in range(size)}


def _carry_over_edits(new: Document, old: Document) -> list[Twin]:
    """A span moves with the words around it. One whose own words were edited has no place."""
    old_tokens, new_tokens = (_TOKEN.findall(document.text or "") for document in (old, new))
    old_starts, new_starts = (
        list(accumulate(map(len, tokens), initial=0)) for tokens in (old_tokens, new_tokens)
    )
    moves = _match_words(_trim(old_tokens), _trim(new_tokens))

    def locate(begin: int, end: int) -> tuple[int, Span | None]:
        token = bisect_right(old_starts, begin) - 1
        if token not in moves:
            return 0, None
        shift = new_starts[moves[token]] - old_starts[token]
        is_intact = (new.text or "").startswith((old.text or "")[begin:end], begin + shift)
        return 0, (begin + shift, end + shift) if is_intact else None

    return move_spans(old, [new], locate)
