"""Which rows a table of scores has, and what they are called. The report uses the same."""

from typing import NamedTuple

from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.scores import ALL, FUZZY, FuzzyScore, Interval, Score

OVERALL = "Overall"

AnyScore = Score | FuzzyScore


class RowKey(NamedTuple):
    category: str
    alpha: float | None = None

    @property
    def label(self) -> str:
        if self.category != FUZZY:
            return self.category
        return "Weighted" if self.alpha is None else f"α = {self.alpha:g}"


def get_row_key(score: AnyScore) -> RowKey:
    return RowKey(score.category) if isinstance(score, Score) else RowKey(FUZZY, score.alpha)


def index_intervals(evaluation: Evaluation) -> dict[tuple[str, RowKey], Interval]:
    """The intervals by system and row."""
    return {(i.system, RowKey(i.category, i.alpha)): i for i in evaluation.intervals}


def shows_fuzzy_rows(evaluation: Evaluation) -> bool:
    """With no categories and no stated degrees, they would only repeat `EndToEnd`."""
    return evaluation.has_categories or any(
        fuzzy.gold != evaluation.score(fuzzy.system).gold for fuzzy in evaluation.fuzzy
    )


def arrange_rows(evaluation: Evaluation) -> dict[str, dict[str, list[AnyScore]]]:
    """By section and by row label, each system's score."""
    scores: list[AnyScore] = [*evaluation.scores]
    if shows_fuzzy_rows(evaluation):
        scores += evaluation.fuzzy
    categories = {category.name: category for category in evaluation.vocabulary.categories.values()}
    sections: dict[str, dict[str, list[AnyScore]]] = {}
    for score in scores:
        key = get_row_key(score)
        if category := categories.get(key.category):
            title, label = category.dimension, category.label
        else:
            title, label = "Fuzzy (R*, F1*)" if key.category == FUZZY else OVERALL, key.label
        sections.setdefault(title, {}).setdefault(label, []).append(score)
    return sections


def explain_rows(evaluation: Evaluation) -> list[str]:
    measure = load_measures()[evaluation.settings.measure]
    if measure.gives_only_recall or not measure.counts_strays or ALL not in evaluation.tally.rows:
        return []
    if evaluation.has_categories:
        return [
            "All and the category rows judge only the links on gold spans.",
            "EndToEnd, the headline, and the fuzzy rows count every other link as wrong too.",
        ]
    return [
        f"{evaluation.gold} has no categories. nifcat categorize suggests them.",
        "All judges only the links on gold spans.",
        "EndToEnd, the headline, counts every other link as wrong too.",
    ]


def format_gold_counts(scores: list[AnyScore]) -> str:
    """A range where systems differ, as they can when a gold standard has parts."""
    least, most = (f"{choose(score.gold for score in scores):,.0f}" for choose in (min, max))
    return least if least == most else f"{least}–{most}"


def describe_rankings(evaluation: Evaluation) -> list[str]:
    rankings = evaluation.rankings if len(evaluation.systems) > 1 else []
    if len(rankings) == 1:
        return [f"For every α: {' > '.join(rankings[0].systems)}"]
    return [f"From α = {ranking.alpha:g}: {' > '.join(ranking.systems)}" for ranking in rankings]


class Notation(NamedTuple):
    """How ratios are written: as 0.57, or as the percentage 57.1."""

    percent: bool

    def format_ratio(self, value: float, is_defined: object = True, sign: str = "") -> str:
        if not is_defined:
            return "–"
        return f"{100 * value:{sign}.1f}" if self.percent else f"{value:{sign}.2f}"

    def format_range(self, low: float, high: float) -> str:
        return f"{self.format_ratio(low)}–{self.format_ratio(high)}"


def format_p(p: float) -> str:
    return "<.001" if p < 0.001 else f"{p:.3f}"
