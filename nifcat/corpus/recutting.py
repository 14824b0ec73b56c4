"""Pairing texts that two sets have cut into documents in different places."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from nifcat.corpus.carrying import Letters, Overlap
from nifcat.runtime.errors import MismatchError

MISSES_IN_A_ROW = 100
"""After so many texts that are nowhere to be found, the two sets are taken to be unrelated."""


def find_overlaps(
    references: Sequence[Letters], sources: Sequence[Letters]
) -> dict[Letters, list[Overlap]]:
    """For each source whose whole text is found among the references, those that it runs over."""
    found = _find_sources_in_references(references, sources)
    taken = {overlap.reference for overlaps in found.values() for overlap in overlaps}
    return found | _find_references_in_sources(
        [reference for reference in references if reference not in taken],
        [source for source in sources if source not in found],
    )


def _find_sources_in_references(
    references: Sequence[Letters], sources: Sequence[Letters]
) -> dict[Letters, list[Overlap]]:
    """This finds sentences, windows, and documents that were joined in the references' order."""
    starts = _list_starts(references)
    found = {}
    for source, position in _locate_pieces(sources, references):
        first = bisect_right(starts, position) - 1
        stop = bisect_left(starts, position + len(source.string))
        found[source] = [Overlap(references[i], starts[i] - position) for i in range(first, stop)]
    return found


def _find_references_in_sources(
    references: Sequence[Letters], sources: Sequence[Letters]
) -> dict[Letters, list[Overlap]]:
    """This finds documents that were joined in another order."""
    starts = _list_starts(sources)
    inside = defaultdict(list)
    for reference, position in _locate_pieces(references, sources):
        index = bisect_right(starts, position) - 1
        inside[sources[index]].append(Overlap(reference, position - starts[index]))
    found = {}
    for source, overlaps in inside.items():
        overlaps.sort(key=lambda overlap: overlap.start)
        if "".join(overlap.reference.string for overlap in overlaps) == source.string:
            found[source] = overlaps
    return found


def _list_starts(texts: Sequence[Letters]) -> list[int]:
    return list(accumulate((len(text.string) for text in texts), initial=0))


def _locate_pieces(
    pieces: Sequence[Letters], wholes: Sequence[Letters]
) -> Iterator[tuple[Letters, int]]:
    """Each piece that occurs in the joined letters of `wholes`, with its position there."""
    joined = "".join(whole.string for whole in wholes)
    expected = misses = 0
    for piece in pieces:
        if not piece.string:
            continue
        # A sentence may occur twice, so the place right after the last piece is tried first.
        follows_on = joined.startswith(piece.string, expected)
        position = expected if follows_on else _find_only_place(piece, joined)
        if position is not None:
            yield piece, position
            expected, misses = position + len(piece.string), 0
        elif (misses := misses + 1) == MISSES_IN_A_ROW:
            return


def _find_only_place(piece: Letters, joined: str) -> int | None:
    position = joined.find(piece.string)
    if position < 0:
        return None
    if joined.find(piece.string, position + 1) < 0:
        return position
    if piece.document.annotations:
        raise MismatchError(
            f"the text of document {piece.document.id} occurs more than once in the other set, "
            "which is cut into documents differently. Keep the pieces in the order of the text."
        )
    return None
