"""An evaluation in a few sentences: who leads, by how much, whether by chance, and where."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nifcat.runtime.feedback import pluralize
from nifcat.scoring.counting_units import FEWEST_DOCUMENTS
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing.layout import (
    AnyScore,
    Notation,
    RowKey,
    format_p,
    index_intervals,
)
from nifcat.scoring.scores import (
    ALL,
    END_TO_END,
    SIGNIFICANCE,
    PairedTest,
    Score,
    count_needed_resamples,
)

CATEGORIES_TO_NAME = 3
WINNERS_TO_NAME = 5


class _Lead(NamedTuple):
    system: str
    is_significant: bool | None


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


def _explain_weak_test(evaluation: Evaluation) -> str | None:
    if evaluation.resampled < FEWEST_DOCUMENTS:
        return "the gold standard is too small"
    if evaluation.settings.resamples < count_needed_resamples(len(evaluation.systems)):
        return "there are too few resamples"
    return None


def _list_partial_systems(evaluation: Evaluation) -> set[str]:
    """Those that did not run on every benchmark. Their pooled scores say little."""
    complete = {average.system for average in evaluation.averages}
    return set(evaluation.systems) - complete if evaluation.has_benchmarks else set()


def _join(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


class _Writer:
    def __init__(self, evaluation: Evaluation, notation: Notation) -> None:
        self._evaluation = evaluation
        self._notation = notation
        measure = load_measures()[evaluation.settings.measure]
        self._recall_only = measure.gives_only_recall
        self._ratio, self._ratio_name = ("recall", "recall") if self._recall_only else ("f1", "F1")
        self._scores = {(score.system, score.category): score for score in evaluation.scores}
        self._noun = ("mention", "") if measure.has_spans else ("entity", "entities")
        self._partial = _list_partial_systems(evaluation)
        contenders = [s for s in _list_row(evaluation, END_TO_END) if s.system not in self._partial]
        self._leader, *others = self._rank(contenders or _list_row(evaluation, END_TO_END))
        self._second = others[0] if others else None
        self._has_contenders = bool(contenders)

    def _rank(self, scores: Sequence[AnyScore]) -> list[str]:
        return [score.system for score in sorted(scores, key=lambda s: -getattr(s, self._ratio))]

    def _get_value(self, system: str) -> float:
        value: float = getattr(self._scores[system, END_TO_END], self._ratio)
        return value

    def describe_benchmarks(self) -> Iterator[str]:
        evaluation = self._evaluation
        if not evaluation.has_benchmarks or len(evaluation.systems) < 2:
            return
        count = pluralize(len(evaluation.corpora), "benchmark")
        averages = {row.system: getattr(row, self._ratio) for row in evaluation.averages}
        if self._partial:
            yield (
                f"{pluralize(len(self._partial), 'system')} did not run on all {count}, and "
                f"{'has' if len(self._partial) == 1 else 'have'} no average."
            )
        if averages:
            best = [system for system, value in averages.items() if value == max(averages.values())]
            value = self._notation.format_ratio(averages[best[0]])
            verb = "has" if len(best) == 1 else "tie for"
            average = f"average {self._ratio_name} over the {count}"
            yield f"{_join(best)} {verb} the best {average}, {value}."
        leads = list(filter(None, map(self._find_lead, evaluation.benchmarks.values())))
        if wins := Counter(lead.system for lead in leads).most_common(WINNERS_TO_NAME):
            yield f"The best on a benchmark is {_join([f'{name} on {n}' for name, n in wins])}."
        if tested := [lead.is_significant for lead in leads if lead.is_significant is not None]:
            yield (
                f"Of {pluralize(len(tested), 'lead')} over the second that could be tested, "
                f"{sum(tested)} {'is' if sum(tested) == 1 else 'are'} unlikely to be chance."
            )

    def _find_lead(self, benchmark: Evaluation) -> _Lead | None:
        scores = _list_row(benchmark, END_TO_END)
        values = sorted((getattr(score, self._ratio) for score in scores), reverse=True)
        if len(values) < 2 or values[0] == values[1]:
            return None
        first, second, *_ = self._rank(scores)
        test = None if self._recall_only else _find_test(benchmark, first, second)
        is_sound = test and not _explain_weak_test(benchmark)
        return _Lead(first, test.p_adjusted < SIGNIFICANCE if test and is_sound else None)

    def describe_lead(self) -> Iterator[str]:
        leader, second, notation = self._leader, self._second, self._notation
        scope = "With all benchmarks pooled, " if self._evaluation.has_benchmarks else ""
        if self._partial and self._has_contenders:
            scope += "and among the systems that ran on all, "
        elif self._partial:
            scope += "where what a system did not run on counts as missed, "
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
            p = describe_p(test.p_adjusted)
            verdict = "is unlikely to be" if test.p_adjusted < SIGNIFICANCE else "could be"
            if weakness := _explain_weak_test(self._evaluation):
                yield f"The test gives {p}, but {weakness} to tell whether that gap is chance."
            else:
                yield f"That gap {verdict} chance ({p})."
        else:
            yield "The gold standard is too small to tell whether that could be chance."

    def explain_gap(self) -> Iterator[str]:
        if self._second is None:
            yield from self._name_extremes()
            return
        for name in (self._leader, self._second):
            score = self._scores[name, END_TO_END]
            wrong = pluralize(score.predicted - score.correct, "wrong link")
            ending = "." if self._recall_only else f", and gives {wrong}."
            yield f"{name} gets {pluralize(score.correct, *self._noun)} right{ending}"
        yield from self._name_strengths(self._leader, self._second)
        yield from self._name_strengths(self._second, self._leader)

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
            scores = [
                s for s in scores if s.system not in self._partial or not self._has_contenders
            ]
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
