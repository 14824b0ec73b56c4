"""Bootstrap intervals and paired randomisation tests, from the counts of each document or sentence.

Every score is a function of four sums over those units, so one matrix product resamples them all.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nifcat.runtime.feedback import track
from nifcat.scoring.counting import Counts
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, FuzzyScore, Interval, PairedTest, Score
from nifcat.scoring.settings import Settings
from nifcat.scoring.tally import Tally, find_macro_ratios

Array = NDArray[np.float64]
Terms = tuple[float, float, float, float]
_BLOCK = 4_000_000
"""How many numbers one block of resamples holds."""
_BLOCK_IN_CACHE = 200_000
"""The same for the tests, which pass over each block once for every pair of systems."""


class _RowName(NamedTuple):
    category: str
    alpha: float | None


class Resampler:
    """Resamples `units` for those of the tally's systems that are listed in `systems`."""

    def __init__(
        self, tally: Tally, units: Sequence[Counts], systems: Sequence[int], settings: Settings
    ) -> None:
        self._systems = [tally.systems[system] for system in systems]
        self._settings = settings
        self.size = len(units)
        self._rows = [_RowName(row, None) for row in tally.rows]
        self._rows += [_RowName(FUZZY, alpha) for alpha in tally.alphas]
        list_terms = _list_macro_terms if settings.macro else _list_micro_terms
        self._terms = np.empty((len(units), len(systems), len(self._rows), 4))
        """By unit, system and row, the four numbers that add up over units."""
        for index, counts in enumerate(track("Preparing to resample", units, len(units))):
            self._terms[index] = [list_terms(tally, counts, system) for system in systems]

    def estimate_intervals(self) -> list[Interval]:
        random, units = np.random.default_rng([self._settings.seed, 0]), len(self._terms)
        blocks = []
        for size in self._split_resamples("Resampling"):
            # Each resample's draws are shifted to a range of its own, so one call counts them all.
            drawn = random.integers(units, size=(size, units)) + units * np.arange(size)[:, None]
            times_drawn = np.bincount(drawn.ravel(), minlength=size * units).reshape(size, units)
            sums = np.tensordot(times_drawn.astype(float), self._terms, 1)
            # A resample with none of a rare category says nothing about it.
            ratios = np.where(sums[..., 3:] > 0, self._compute_ratios(sums), np.nan)
            blocks.append(ratios.astype(np.float32))
        resampled = np.concatenate(blocks)
        resampled[:, np.isnan(resampled).all(axis=0)] = 0
        quantiles = np.nanquantile(resampled, [0.025, 0.975], axis=0)
        bounds = np.moveaxis(quantiles, 0, -1).astype(float).round(6)
        return [
            Interval(system, *row, *bounds[system_index, row_index].ravel().tolist())
            for system_index, system in enumerate(self._systems)
            for row_index, row in enumerate(self._rows)
        ]

    def test_pairs(self) -> list[PairedTest]:
        """If two systems were alike, swapping their answers on any unit would change little."""
        pairs = list(combinations(range(len(self._systems)), 2))
        if not pairs:
            return []
        # A category that no gold mention has gives nothing to test.
        has_gold = self._terms[..., 3].any(axis=(0, 1))
        overall = [i for i, r in enumerate(self._rows) if r.category in (ALL, END_TO_END, FUZZY)]
        tested = overall + [i for i in np.flatnonzero(has_gold).tolist() if i not in overall]
        observed, p_values = self._randomise(self._terms[:, :, tested])
        adjusted = np.apply_along_axis(adjust_by_holm, 0, p_values)
        return [
            PairedTest(
                system=self._systems[first],
                other=self._systems[second],
                category=self._rows[row].category,
                alpha=self._rows[row].alpha,
                difference=float(observed[pair, column]),
                p=float(p_values[pair, column]),
                p_adjusted=float(adjusted[pair, column]),
            )
            for column, row in enumerate(tested)
            for pair, (first, second) in enumerate(pairs)
        ]

    def _randomise(self, terms: Array) -> tuple[Array, Array]:
        """By pair and row, the difference in F1 and how often chance gives one as large."""
        totals = np.moveaxis(terms.sum(axis=0), -1, 0)

        def subtract_f1(swapped: Array) -> Iterator[Array]:
            """For each system, against all later ones. The first axis has the four terms."""
            for first in range(len(self._systems) - 1):
                own, later = slice(first, first + 1), slice(first + 1, None)
                gained = swapped[:, :, later] - swapped[:, :, own]
                first_f1 = self._compute_f1(totals[:, None, own] + gained)
                yield first_f1 - self._compute_f1(totals[:, None, later] - gained)

        observed = [f1[0] for f1 in subtract_f1(np.zeros_like(totals[:, None]))]
        as_large = list(map(np.zeros_like, observed))
        random = np.random.default_rng([self._settings.seed, 1])
        by_term = np.ascontiguousarray(np.moveaxis(terms, -1, 0))
        for size in self._split_resamples("Testing", _BLOCK_IN_CACHE):
            is_swapped = random.integers(2, size=(size, len(terms))).astype(float)
            sums = np.stack([np.tensordot(is_swapped, term, 1) for term in by_term])
            for count, seen, by_chance in zip(as_large, observed, subtract_f1(sums), strict=True):
                count += (abs(by_chance) >= abs(seen) - 1e-12).sum(axis=0)
        p_values = (np.concatenate(as_large) + 1) / (self._settings.resamples + 1)
        return np.concatenate(observed), p_values

    def _compute_f1(self, sums: Array) -> Array:
        """As `_compute_ratios` gives it, with one division and the terms along the first axis."""
        if self._settings.macro:
            return _divide(sums[2], sums[3])
        return _divide(2 * sums[0] * sums[2], sums[0] * sums[3] + sums[1] * sums[2])

    def _compute_ratios(self, sums: Array) -> Array:
        """Precision, recall and F1 along the last axis."""
        if self._settings.macro:
            return _divide(sums[..., :3], sums[..., 3:])
        precision = _divide(sums[..., 0], sums[..., 1])
        recall = _divide(sums[..., 2], sums[..., 3])
        f1 = _divide(2 * precision * recall, precision + recall)
        return np.stack([precision, recall, f1], axis=-1)

    def _split_resamples(self, title: str, block: int = _BLOCK) -> Iterator[int]:
        """The sizes of blocks that together hold all the resamples."""
        total = self._settings.resamples
        size = max(1, block // max(len(self._terms), self._terms[0].size))
        return track(title, (min(size, total - done) for done in range(0, total, size)), total, int)


def adjust_by_holm(p_values: Array) -> Array:
    order = np.argsort(p_values, kind="stable")
    scaled = p_values[order] * np.arange(len(p_values), 0, -1)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return adjusted


def _divide(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.zeros_like(part), where=whole > 1e-9))


def _list_micro_terms(tally: Tally, counts: Counts, system: int) -> list[Terms]:
    """For each row, the numerator and the denominator of precision, and then those of recall."""
    rows = [tally.count(counts, system, row) for row in tally.rows]
    terms: list[Terms] = [(row.correct, row.predicted, row.correct, row.gold) for row in rows]
    end_to_end = rows[-1]
    for alpha in tally.alphas:
        degrees = tally.sum_degrees(counts, system, alpha)
        terms.append((end_to_end.correct, end_to_end.predicted, degrees.correct, degrees.gold))
    return terms


def _list_macro_terms(tally: Tally, counts: Counts, system: int) -> list[Terms]:
    """For each row, the document's three ratios, and 1 if it takes part in the average."""
    rows: list[Score | FuzzyScore] = [*tally.score(counts, system)]
    rows += tally.score_fuzzily(counts, system)
    return [(*ratios, 1) if ratios else (0, 0, 0, 0) for ratios in map(find_macro_ratios, rows)]
