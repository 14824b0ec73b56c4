"""Scoring again and again on one gold standard, as a training loop does."""

from typing import Unpack

from nifcat.corpus.fingerprint import compute_fingerprint
from nifcat.formats.reading import SetLike, read_against, read_in_role
from nifcat.runtime.memory import pause_collector
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.evaluator import (
    EvaluationOptions,
    allows_dummy_spans,
    score_sets,
    split_options,
)
from nifcat.scoring.settings import Settings


class Scorer:
    """A gold standard that is read, checked and signed once, with the options of `evaluate`."""

    def __init__(
        self, gold: SetLike, settings: Settings | None = None, **options: Unpack[EvaluationOptions]
    ) -> None:
        self._settings, self._options = split_options(settings, options)
        self._allows_dummy_spans = allows_dummy_spans(self._settings)
        [read] = read_in_role([gold], self._options, "gold", self._allows_dummy_spans)
        # The caller may go on to change its corpus, and the fingerprint would then be wrong.
        self._gold = read.copy() if read is gold else read
        self._fingerprint = compute_fingerprint(self._gold)

    def __call__(self, *systems: SetLike) -> Evaluation:
        """What `evaluate` gives for these systems."""
        with pause_collector():
            others = read_against(self._gold, systems, self._options, self._allows_dummy_spans)
            return score_sets(self._gold, others, self._settings, self._options, self._fingerprint)
