"""Bootstrap intervals and paired randomisation tests, from the counts of each document or sentence.

Every score is a function of a few sums over those units, so one matrix product resamples them all.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from nifcat.runtime.feedback import track
from nifcat.scoring.counting import OF_GOLD, Counts
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, FuzzyScore, Interval, PairedTest, Score
from nifcat.scoring.settings import Settings
from nifcat.scoring.tally import Tally, macro_ratios

Array = NDArray[np.float64]
_CELLS = 4_000_000
"""Numbers in one block of resamples."""


class Resampler:
    def __init__(self, tally: Tally, counts: Counts, units: int, settings: Settings) -> None:
        self._systems = tally.systems
        self._settings = settings
        self._rows = [*((row, None) for row in tally.rows), *((FUZZY, a) for a in tally.alphas)]
        terms = _macro_terms if settings.macro else _micro_terms
        systems = range(len(tally.systems))
        self._terms = np.empty((units, len(systems), len(self._rows), 4))
        """By unit, system and row, the four numbers that add up over units."""
        for unit in track("Preparing to resample", range(units), units):
            self._terms[unit] = [terms(tally, counts, system, unit) for system in systems]

    def _ratios(self, sums: Array) -> Array:
        """Precision, recall and F1 along the last axis."""
        if self._settings.macro:
            return _divided(sums[..., :3], sums[..., 3:])
        precision, recall = (
            _divided(sums[..., 0], sums[..., 1]),
            _divided(sums[..., 2], sums[..., 3]),
        )
        return np.stack(
            [precision, recall, _divided(2 * precision * recall, precision + recall)], -1
        )

    def _blocks(self, title: str) -> Iterator[int]:
        total = self._settings.resamples
        size = max(1, _CELLS // max(len(self._terms), self._terms[0].size))
        return track(title, (min(size, total - done) for done in range(0, total, size)), total, int)

    def intervals(self) -> list[Interval]:
        random, units = np.random.default_rng([self._settings.seed, 0]), len(self._terms)
        ratios = []
        for size in self._blocks("Resampling"):
            drawn = random.integers(units, size=(size, units)) + units * np.arange(size)[:, None]
            times = np.bincount(drawn.ravel(), minlength=size * units).reshape(size, units)
            sums = np.tensordot(times.astype(float), self._terms, 1)
            # A resample with none of a rare category says nothing about it.
            ratios.append(
                np.where(sums[..., 3:] > 0, self._ratios(sums), np.nan).astype(np.float32)
            )
        resampled = np.concatenate(ratios)
        resampled[:, np.isnan(resampled).all(0)] = 0
        bounds = (
            np.moveaxis(np.nanquantile(resampled, [0.025, 0.975], 0), 0, -1).astype(float).round(6)
        )
        return [
            Interval(system, *row, *bounds[s, r].ravel().tolist())
            for s, system in enumerate(self._systems)
            for r, row in enumerate(self._rows)
        ]

    def tests(self) -> list[PairedTest]:
        """If two systems were alike, swapping their answers on any unit would change little."""
        tested = [r for r, (name, _) in enumerate(self._rows) if name in (ALL, END_TO_END, FUZZY)]
        pairs = list(combinations(range(len(self._systems)), 2))
        if not pairs:
            return []
        first, second = map(list, zip(*pairs, strict=True))
        terms = self._terms[:, :, tested]
        totals = terms.sum(0)

        def difference(swapped: Array) -> Array:
            ahead, behind = (
                self._ratios(sums)[..., 2]
                for sums in (totals[first] + swapped, totals[second] - swapped)
            )
            return ahead - behind

        observed = difference(np.zeros(1))
        as_large = np.zeros_like(observed)
        random = np.random.default_rng([self._settings.seed, 1])
        for size in self._blocks("Testing"):
            chosen = np.tensordot(
                random.integers(2, size=(size, len(terms))).astype(float), terms, 1
            )
            as_large += (
                abs(difference(chosen[:, second] - chosen[:, first])) >= abs(observed) - 1e-12
            ).sum(0)
        p = (as_large + 1) / (self._settings.resamples + 1)
        adjusted = np.apply_along_axis(holm, 0, p)
        return [
            PairedTest(
                self._systems[a],
                self._systems[b],
                *self._rows[row],
                *(float(v[i, r]) for v in (observed, p, adjusted)),
            )
            for r, row in enumerate(tested)
            for i, (a, b) in enumerate(pairs)
        ]


def holm(p: Array) -> Array:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted


def _divided(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.zeros_like(part), where=whole > 1e-9))


def _micro_terms(tally: Tally, counts: Counts, system: int, unit: int) -> list[tuple[float, ...]]:
    """The numerator and denominator of precision, then of recall."""
    terms: list[tuple[float, ...]] = []
    for row in tally.rows:
        gold, predicted, correct = tally.numbers(counts, system, unit, row)
        terms.append((correct, predicted, correct, gold))
    for alpha in tally.alphas:
        found, total = (tally.degrees(counts, side, unit, alpha) for side in (system, OF_GOLD))
        terms.append((correct, predicted, found, total))
    return terms


def _macro_terms(tally: Tally, counts: Counts, system: int, unit: int) -> list[tuple[float, ...]]:
    """The document's three ratios, and whether it takes part."""
    rows: list[Score | FuzzyScore] = [
        *tally.scores(counts, system, unit),
        *tally.fuzzy(counts, system, unit),
    ]
    return [(*ratios, 1) if ratios else (0, 0, 0, 0) for ratios in map(macro_ratios, rows)]
