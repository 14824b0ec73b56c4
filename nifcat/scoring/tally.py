"""From counts to scores. Python only adds up and divides."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple, TypeVar

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.scoring.counting import Count, Counts
from nifcat.scoring.scores import ALL, END_TO_END, FuzzyScore, Ranking, Score, compute_f1, divide
from nifcat.scoring.settings import Settings

AnyScore = TypeVar("AnyScore", Score, FuzzyScore)


class Ratios(NamedTuple):
    precision: float
    recall: float
    f1: float


class Degrees(NamedTuple):
    """Sums of degrees, whose ratio is fuzzy recall."""

    correct: float
    gold: float


class Tally:
    """The rows of the table, which the whole gold standard decides, for any system and counts."""

    def __init__(
        self,
        whole: Counts,
        systems: Sequence[str],
        vocabulary: Vocabulary,
        settings: Settings,
        has_spans: bool,
    ) -> None:
        self.whole = whole
        self.systems = list(systems)
        self.alphas = settings.fuzzy_alphas
        self.categories = {category.name: iri for iri, category in vocabulary.categories.items()}
        """The IRI of each category that has a row, by its name."""
        if not any(any(whole.count_class(0, iri)) for iri in self.categories.values()):
            self.categories = {}
        # With no spans, a wrong link is on no gold mention, so the other rows would say nothing.
        self.rows = [*self.categories, ALL, END_TO_END] if has_spans else [END_TO_END]

    def count(self, counts: Counts, system: int, row: str) -> Count:
        if row in self.categories:
            return counts.count_class(system, self.categories[row])
        total = Count()
        for standing, count in counts.list_totals(system):
            if standing.on_gold or row == END_TO_END:
                total = total.plus(count)
        return total

    def sum_degrees(self, counts: Counts, system: int, alpha: float | None) -> Degrees:
        # Whole counts are added first, so that the sums do not depend on the order of the rows.
        by_degree: dict[float, Count] = {}
        for standing, count in counts.list_totals(system):
            degree = apply_alpha(standing.degree, alpha)
            by_degree[degree] = by_degree.get(degree, Count()).plus(count)
        ordered = sorted(by_degree.items())
        return Degrees(
            correct=sum(degree * count.correct for degree, count in ordered),
            gold=sum(degree * count.gold for degree, count in ordered),
        )

    def score(self, counts: Counts, system: int) -> list[Score]:
        name = self.systems[system]
        return [Score.from_counts(name, row, *self.count(counts, system, row)) for row in self.rows]

    def score_fuzzily(
        self, counts: Counts, system: int, alphas: Iterable[float | None] = ()
    ) -> list[FuzzyScore]:
        crisp = self.count(counts, system, END_TO_END)
        precision, rows = divide(crisp.correct, crisp.predicted), []
        for alpha in alphas or self.alphas:
            degrees = self.sum_degrees(counts, system, alpha)
            recall = divide(degrees.correct, degrees.gold)
            f1 = compute_f1(precision, recall)
            rows.append(
                FuzzyScore(self.systems[system], alpha, precision, recall, f1, degrees.gold)
            )
        return rows

    def find_rankings(self) -> Iterator[Ranking]:
        """Where the order by F1* changes, to a thousandth of α."""
        grid = [thousandths / 1000 for thousandths in range(1001)]
        return rank_curves(
            [self.score_fuzzily(self.whole, n, grid) for n in range(len(self.systems))]
        )


def rank_curves(curves: Sequence[Sequence[FuzzyScore]]) -> Iterator[Ranking]:
    """Given each system's scores for α from 0 upwards, the order at 0 and wherever it changes."""
    order = [curve[0].system for curve in curves]
    for rows in zip(*curves, strict=True):
        f1 = {row.system: round(row.f1, 12) for row in rows}
        # The earlier order is what gets sorted, so a tie changes nothing.
        new_order = sorted(order, key=lambda system: -f1[system])
        if new_order != order or not rows[0].alpha:
            order = new_order
            yield Ranking(rows[0].alpha or 0.0, order)


def apply_alpha(counted: float, alpha: float | None) -> float:
    """A mention's degree. For α, the counting gave 1 to the strict mentions and 0 to the others."""
    if alpha is None:
        return counted
    return 1.0 if counted == 1 else alpha


def find_macro_ratios(row: Score | FuzzyScore) -> Ratios | None:
    """What one document gives to a macro average, or None if it has no part in that row."""
    if isinstance(row, Score) and row.category == END_TO_END:
        if not row.gold and not row.predicted:
            # As in GERBIL, leaving an empty document alone is perfect.
            return Ratios(1, 1, 1)
    elif not row.gold:
        return None
    return Ratios(row.precision, row.recall, row.f1)


def average_over_documents(
    totals: Sequence[AnyScore], by_document: Sequence[Sequence[AnyScore]]
) -> list[AnyScore]:
    """The rows with their counts as they are, and their ratios averaged over the documents."""
    averaged = []
    for total, rows in zip(totals, zip(*by_document, strict=True), strict=True):
        ratios = list(filter(None, map(find_macro_ratios, rows))) or [Ratios(0, 0, 0)]
        precision, recall, f1 = map(fmean, zip(*ratios, strict=True))
        averaged.append(replace(total, precision=precision, recall=recall, f1=f1))
    return averaged
