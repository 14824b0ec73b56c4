"""Finding where words that are linked in a document occur again with no link."""

import re
from collections import defaultdict
from collections.abc import Collection

from nifcat.entities.likeness import LONGEST_NAME
from nifcat.validation.index.entries import IndexedDocument

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, kana and Han, in which a word may begin at any character."""
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_INSIDE_WORD = re.compile(rf"(?<=[^\W{_UNSPACED}])[^\W{_UNSPACED}]")


def find_unlinked_repeats(
    document: IndexedDocument, names: Collection[str]
) -> dict[str, list[int]]:
    """The offsets at which each name stands as whole words, outside every linked span.

    It reads the text once, however many names there are.
    """
    text = document.text
    lengths_by_first_word = defaultdict(set)
    for name in names:
        if 1 < len(name) <= LONGEST_NAME and (first := _WORD.match(name)):
            lengths_by_first_word[first[0]].add(len(name))
    if text is None or not lengths_by_first_word:
        return {}
    repeats = defaultdict(list)
    for start, stop in _list_gaps(document):
        end_of_last = start
        for word in _WORD.finditer(text, start, stop):
            if word[0] not in lengths_by_first_word or word.start() < end_of_last:
                continue
            for length in sorted(lengths_by_first_word[word[0]], reverse=True):
                begin, end = word.start(), word.start() + length
                is_whole = not (_INSIDE_WORD.match(text, begin) or _INSIDE_WORD.match(text, end))
                if end <= stop and is_whole and text[begin:end] in names:
                    repeats[text[begin:end]].append(begin)
                    end_of_last = end
                    break
    return repeats


def _list_gaps(document: IndexedDocument) -> list[tuple[int, int]]:
    """The stretches of the annotated part that no link covers. The entries are in text order."""
    gaps, start, stop = [], document.annotated.start, document.annotated.stop
    for entry in document.entries:
        gaps.append((start, min(entry.begin, stop)))
        start = max(start, entry.end)
    return [(begin, end) for begin, end in [*gaps, (start, stop)] if begin < end]
