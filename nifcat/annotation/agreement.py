"""How far several people's annotations agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nifcat.corpus.model import Corpus
from nifcat.corpus.words import Span
from nifcat.scoring.scores import divide


class Agreement(NamedTuple):
    """How far two sets agree, on the documents that both have."""

    first: str
    second: str
    spans: float
    """The F1 of one's spans against the other's."""
    links: float
    """The share of their common spans on which they have an entity in common."""


def measure_agreement(first: Corpus, second: Corpus) -> Agreement | None:
    """Compare two sets that have the same documents. It is None if neither has an annotation."""
    ours, theirs = _index_entities(first), _index_entities(second)
    if not ours and not theirs:
        return None
    common = ours.keys() & theirs.keys()
    return Agreement(
        first=first.name,
        second=second.name,
        spans=divide(2 * len(common), len(ours) + len(theirs)),
        links=divide(sum(bool(ours[span] & theirs[span]) for span in common), len(common)),
    )


def _index_entities(corpus: Corpus) -> dict[tuple[int, Span], set[str]]:
    """The entities on each span, by the place of its document in the corpus and its offsets."""
    entities = corpus.entities()
    return {
        (number, span): {entities[annotation.link] for annotation in annotations}
        for number, document in enumerate(corpus.documents)
        for span, annotations in document.mentions().items()
    }


def compute_alpha(items: Iterable[Sequence[str]]) -> float | None:
    """Krippendorff's α for nominal data, from the categories that people gave each item.

    An item with one judgement is left out. With fewer than two categories in use, agreement by
    chance is total, and α has no value.

    >>> round(compute_alpha([["a", "a"], ["a", "a"], ["b", "b"], ["b", "a"]]), 3)
    0.533
    """
    totals: Counter[str] = Counter()
    observed = 0.0
    for judgements in items:
        if len(judgements) > 1:
            totals.update(judgements)
            observed += _count_unlike_pairs(Counter(judgements)) / (len(judgements) - 1)
    if len(totals) < 2:
        return None
    expected = _count_unlike_pairs(totals) / (totals.total() - 1)
    return 1 - observed / expected


def _count_unlike_pairs(counts: Counter[str]) -> int:
    """Count the ordered pairs of judgements that differ in their category."""
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
