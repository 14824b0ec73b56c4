"""From counts to scores: Python only divides."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeVar

from nifcat.corpus.vocabulary import ANNOTATION, Vocabulary
from nifcat.scoring.counting import OF_GOLD, WHOLE, Counts
from nifcat.scoring.scores import (
    ALL,
    END_TO_END,
    FuzzyScore,
    Ranking,
    Score,
    harmonic_mean,
    ratio,
)
from nifcat.scoring.settings import Settings

Row = TypeVar("Row", Score, FuzzyScore)


class Tally:
    """The rows of the table, which the whole gold standard decides, for any system and slice."""

    def __init__(
        self, whole: Counts, systems: Sequence[str], vocabulary: Vocabulary, settings: Settings
    ) -> None:
        self.systems = systems
        self.alphas = settings.fuzzy_alphas
        self._side = int(settings.degree == "highest")
        self._classes = {c.name: iri for iri, c in vocabulary.categories.items()}
        if not any(whole.mentions["gold", OF_GOLD, WHOLE, iri] for iri in self._classes.values()):
            self._classes = {}
        self._classes |= {ALL: ANNOTATION}
        # With no spans, a link that is not right is on no gold mention, so these rows say nothing.
        self.rows = [END_TO_END] if settings.measure == "entities" else [*self._classes, END_TO_END]

    def numbers(self, counts: Counts, system: int, part: int, row: str) -> tuple[int, int, int]:
        """The gold, predicted and correct mentions."""
        mentions, category = counts.mentions, self._classes.get(row, ANNOTATION)
        predicted = (
            ("linked", system, part, "")
            if row == END_TO_END
            else ("predicted", system, part, category)
        )
        return (
            mentions["gold", OF_GOLD, part, category],
            mentions[predicted],
            mentions["correct", system, part, category],
        )

    def degrees(self, counts: Counts, system: int, part: int, alpha: float | None) -> float:
        """The sum over a system's correct mentions, or with `OF_GOLD` over all."""
        found = sorted(counts.degrees.get((system, part), {}).items())
        return sum(mentions * (degrees[self._side] or alpha or 0) for degrees, mentions in found)

    def scores(self, counts: Counts, system: int, part: int = WHOLE) -> list[Score]:
        name = self.systems[system]
        return [Score.of(name, row, *self.numbers(counts, system, part, row)) for row in self.rows]

    def fuzzy(
        self, counts: Counts, system: int, part: int = WHOLE, alphas: Iterable[float | None] = ()
    ) -> list[FuzzyScore]:
        _, predicted, correct = self.numbers(counts, system, part, END_TO_END)
        precision, rows = ratio(correct, predicted), []
        for alpha in alphas or self.alphas:
            total = self.degrees(counts, OF_GOLD, part, alpha)
            recall = ratio(self.degrees(counts, system, part, alpha), total)
            f1 = harmonic_mean(precision, recall)
            rows.append(FuzzyScore(self.systems[system], alpha, precision, recall, f1, total))
        return rows

    def rankings(self, whole: Counts) -> Iterator[Ranking]:
        """Where the order by F1* changes, to a thousandth of α."""
        grid = [n / 1000 for n in range(1001)]
        curves = [self.fuzzy(whole, system, WHOLE, grid) for system in range(len(self.systems))]
        order = list(self.systems)
        for alpha, rows in zip(grid, zip(*curves, strict=True), strict=True):
            f1 = {row.system: round(row.f1, 12) for row in rows}
            # Sorting the order before is stable, so a tie changes nothing.
            now = sorted(order, key=lambda system: -f1[system])
            if now != order or not alpha:
                yield Ranking(alpha, order := now)


def macro_ratios(row: Score | FuzzyScore) -> tuple[float, float, float] | None:
    """What one document gives to a macro average, or None if it has no part in that row."""
    if isinstance(row, Score) and row.category == END_TO_END:
        # As in GERBIL, leaving an empty document alone is perfect.
        return (row.precision, row.recall, row.f1) if row.gold or row.predicted else (1, 1, 1)
    return (row.precision, row.recall, row.f1) if row.gold else None


def macro(totals: Sequence[Row], documents: Sequence[Sequence[Row]]) -> Iterator[Row]:
    """The rows with their counts as they are, and their ratios averaged over the documents."""
    for total, rows in zip(totals, zip(*documents, strict=True), strict=True):
        ratios = list(filter(None, map(macro_ratios, rows))) or [(0, 0, 0)]
        precision, recall, f1 = map(fmean, zip(*ratios, strict=True))
        yield replace(total, precision=precision, recall=recall, f1=f1)
