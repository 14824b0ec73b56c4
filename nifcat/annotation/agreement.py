"""How far several people's annotations agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nifcat.corpus.model import Corpus
from nifcat.runtime.feedback import silence_notices
from nifcat.scoring.evaluation import evaluate
from nifcat.scoring.scores import ALL, ratio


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
    if not first.size:  # The first is scored as the gold standard, which cannot be empty.
        first, second = second, first
    if not first.size:
        return None
    with silence_notices():
        evaluation = evaluate(first, second)
    # The row ALL counts only the predictions on gold spans, and the default row counts them all.
    on_common_spans = evaluation.score(second.name, ALL)
    overall = evaluation.score(second.name)
    return Agreement(
        first=first.name,
        second=second.name,
        spans=ratio(2 * on_common_spans.predicted, overall.gold + overall.predicted),
        links=on_common_spans.precision,
    )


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
