"""An evaluation in a few sentences: who leads, by how much, whether by chance, and where."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nifcat.runtime.feedback import pluralize
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing.layout import (
    SIGNIFICANCE,
    AnyScore,
    Notation,
    RowKey,
    format_p,
    index_intervals,
)
from nifcat.scoring.scores import ALL, END_TO_END, PairedTest, Score

CATEGORIES_TO_NAME = 3
WINNERS_TO_NAME = 5


class _Lead(NamedTuple):
    system: str
    is_significant: bool


def summarize(evaluation: Evaluation, notation: Notation) -> list[str]:
    """Paragraphs on the whole gold standard, or on one benchmark."""
    if not evaluation.systems:
        return [f"No system was run on {evaluation.gold}."]
    writer = _Writer(evaluation, notation)
    paragraphs = [
        writer.describe_benchmarks(),
        writer.describe_lead(),
        writer.explain_gap(),
        writer.name_other_leaders(),
    ]
    return list(filter(None, map(" ".join, paragraphs)))


def _list_row(evaluation: Evaluation, category: str) -> list[Score]:
    return [score for score in evaluation.scores if score.category == category]


def _find_test(evaluation: Evaluation, one: str, other: str) -> PairedTest | None:
    tests = (test for test in evaluation.tests if test.category == END_TO_END)
    return next((test for test in tests if {test.system, test.other} == {one, other}), None)


def _join(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


class _Writer:
    def __init__(self, evaluation: Evaluation, notation: Notation) -> None:
        self._evaluation = evaluation
        self._notation = notation
        self._recall_only = load_measures()[evaluation.settings.measure].gives_only_recall
        self._ratio, self._ratio_name = ("recall", "recall") if self._recall_only else ("f1", "F1")
        self._scores = {(score.system, score.category): score for score in evaluation.scores}
        self._leader, *others = self._rank(_list_row(evaluation, END_TO_END))
        self._second = others[0] if others else None

    def _rank(self, scores: Sequence[AnyScore]) -> list[str]:
        return [score.system for score in sorted(scores, key=lambda s: -getattr(s, self._ratio))]

    def _get_value(self, system: str) -> float:
        value: float = getattr(self._scores[system, END_TO_END], self._ratio)
        return value

    def describe_benchmarks(self) -> Iterator[str]:
        evaluation = self._evaluation
        if not evaluation.has_benchmarks or not self._second:
            return
        count = pluralize(len(evaluation.corpora), "benchmark")
        if evaluation.averages:
            best = max(evaluation.averages, key=lambda average: getattr(average, self._ratio))
            value = self._notation.format_ratio(getattr(best, self._ratio))
            is_complete = len(evaluation.averages) == len(evaluation.systems)
            among = "" if is_complete else "Of the systems that were run on all of them, "
            yield (
                f"{among}{best.system} has the best average {self._ratio_name} "
                f"over the {count}, {value}."
            )
        leads = list(filter(None, map(self._find_lead, evaluation.benchmarks.values())))
        if not leads:
            return
        wins = Counter(lead.system for lead in leads).most_common(WINNERS_TO_NAME)
        yield f"The best on a benchmark is {_join([f'{name} on {n}' for name, n in wins])}."
        if not self._recall_only:
            sure = sum(lead.is_significant for lead in leads)
            yield f"On {sure} of the {count}, the lead over the second is unlikely to be chance."

    def _find_lead(self, benchmark: Evaluation) -> _Lead | None:
        scores = _list_row(benchmark, END_TO_END)
        values = sorted((getattr(score, self._ratio) for score in scores), reverse=True)
        if len(values) < 2 or values[0] == values[1]:
            return None
        first, second, *_ = self._rank(scores)
        test = _find_test(benchmark, first, second)
        return _Lead(first, bool(test and test.p_adjusted < SIGNIFICANCE))

    def describe_lead(self) -> Iterator[str]:
        leader, second, notation = self._leader, self._second, self._notation
        scope = "With all benchmarks pooled, " if self._evaluation.has_benchmarks else ""
        value = (
            f"an EndToEnd {self._ratio_name} of {notation.format_ratio(self._get_value(leader))}"
        )
        if interval := index_intervals(self._evaluation).get((leader, RowKey(END_TO_END))):
            bounds = (getattr(interval, f"{self._ratio}_{end}") for end in ("low", "high"))
            value += f" (95% interval {notation.format_range(*bounds)})"
        if second is None:
            yield f"{scope}{leader} has {value}."
            return
        gap = self._get_value(leader) - self._get_value(second)
        if not gap:
            yield f"{scope}{leader} and {second} tie, with {value}."
            return
        yield f"{scope}{leader} leads with {value}, {notation.format_ratio(gap)} ahead of {second}."
        if self._recall_only:
            return
        if test := _find_test(self._evaluation, leader, second):
            verdict = "is unlikely to be" if test.p_adjusted < SIGNIFICANCE else "could be"
            yield f"That gap {verdict} chance ({describe_p(test.p_adjusted)})."
        else:
            yield "The gold standard is too small to tell whether that could be chance."

    def explain_gap(self) -> Iterator[str]:
        if self._second is None:
            yield from self._name_extremes()
            return
        first, second = (self._scores[name, END_TO_END] for name in (self._leader, self._second))
        yield (
            f"{first.system} gets {pluralize(first.correct, 'mention')} right, and "
            f"{second.system} {second.correct:,}."
        )
        if not self._recall_only:
            wrong = [score.predicted - score.correct for score in (first, second)]
            yield f"They give {wrong[0]:,} and {wrong[1]:,} wrong links."
        yield from self._name_strengths(first.system, second.system)
        yield from self._name_strengths(second.system, first.system)

    def _list_categories(self, system: str) -> list[tuple[str, Score]]:
        categories = self._evaluation.vocabulary.categories.values()
        scores = (
            (f"{c.dimension}: {c.label}", self._scores.get((system, c.name))) for c in categories
        )
        return [(label, score) for label, score in scores if score and score.gold]

    def _name_strengths(self, system: str, other: str) -> Iterator[str]:
        """A large category holds much of any gap, so these go by the gain beyond its share."""
        own, rival = (self._scores[name, END_TO_END] for name in (system, other))
        gain_for_each = max(0, own.correct - rival.correct) / max(1, own.gold)
        gains = []
        for label, score in self._list_categories(system):
            theirs = self._scores[other, score.category].correct
            if (excess := score.correct - theirs - gain_for_each * score.gold) > 0:
                gains.append(
                    (excess, f"{label} ({score.correct:,} to {theirs:,}, of {score.gold:,})")
                )
        if gains:
            phrases = [phrase for _, phrase in sorted(gains, reverse=True)[:CATEGORIES_TO_NAME]]
            yield f"{system} gains most on {_join(phrases)}."

    def _name_extremes(self) -> Iterator[str]:
        categories = self._list_categories(self._leader)
        whole = self._scores[self._leader, END_TO_END]
        categories.sort(key=lambda item: item[1].correct - whole.recall * item[1].gold)
        weakest = [
            f"{label} ({score.correct:,} right of {score.gold:,})"
            for label, score in categories[:CATEGORIES_TO_NAME]
            if score.correct < whole.recall * score.gold
        ]
        if weakest:
            yield f"It loses most on {_join(weakest)}."

    def name_other_leaders(self) -> Iterator[str]:
        """Where what is counted changes the winner, the reader must hear of it."""
        evaluation = self._evaluation
        rows: dict[str, Sequence[AnyScore]] = {
            "On All, which ignores links off the gold spans": _list_row(evaluation, ALL),
            "At α = 0, where recall counts only the strict mentions": [
                score
                for score in evaluation.fuzzy
                if score.alpha == 0 and evaluation.has_categories
            ],
            "With the given weights": [score for score in evaluation.fuzzy if score.alpha is None],
        }
        for row, scores in rows.items():
            values = {score.system: getattr(score, self._ratio) for score in scores}
            if values and max(values.values()) > values[self._leader]:
                yield f"{row}, {self._rank(scores)[0]} leads instead."


def describe_p(p: float) -> str:
    """
    >>> describe_p(0.0004), describe_p(0.0291)
    ('p < .001', 'p = 0.029')
    """
    written = format_p(p)
    return f"p < {written[1:]}" if written.startswith("<") else f"p = {written}"
