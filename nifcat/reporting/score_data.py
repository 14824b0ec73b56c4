"""The scores for the page's script. Each figure comes written out, as `evaluate` prints it."""

from collections import defaultdict

from nifcat.reporting.exploration import Exploration
from nifcat.reporting.summary import describe_p, summarize
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing.category_tables import make_slice_table
from nifcat.scoring.printing.layout import (
    AnyScore,
    Notation,
    RowKey,
    arrange_rows,
    format_gold_counts,
    get_row_key,
    index_intervals,
)
from nifcat.scoring.scores import FUZZY, SIGNIFICANCE, Interval, Score

Json = dict[str, object]
_RATIOS = {"f1": "F1", "precision": "Precision", "recall": "Recall"}


def list_rows(evaluation: Evaluation) -> dict[RowKey, Json]:
    """The rows of the table, each with the name that it has in an address."""
    rows: dict[RowKey, Json] = {}
    for section, labelled in arrange_rows(evaluation).items():
        for label, (score, *_) in labelled.items():
            key = get_row_key(score)
            name = key.category if key.alpha is None else f"alpha{key.alpha:g}"
            is_fuzzy = key.category == FUZZY
            rows[key] = {"name": name, "label": label, "section": section, "isFuzzy": is_fuzzy}
    return rows


def collect_scores(exploration: Exploration, notation: Notation) -> Json:
    full = exploration.full
    rows, recall_only = list_rows(full), load_measures()[full.settings.measure].gives_only_recall
    ratios = ["recall"] if recall_only else list(_RATIOS)
    benchmarks = list(full.benchmarks.values()) if full.has_benchmarks else []
    averages = {
        average.system: {r: _describe_ratio(getattr(average, r), notation) for r in ratios}
        for average in full.averages
    }
    return {
        "systems": full.systems,
        "ratios": [[ratio, _RATIOS[ratio]] for ratio in ratios],
        "rows": list(rows.values()),
        "scopes": [
            _Scope(own, full.systems, notation, ratios).describe(list(rows))
            for own in [full, *benchmarks]
        ],
        "averages": [averages.get(system) for system in full.systems],
        "slices": _describe_slices(exploration.asked, notation),
    }


def _describe_ratio(value: float, notation: Notation) -> Json:
    """`value` is for colours, lengths and order alone. Every figure that is shown is a text."""
    return {"text": notation.format_ratio(value), "value": round(value, 6)}


class _Scope:
    """The whole gold standard, or one benchmark."""

    def __init__(
        self, evaluation: Evaluation, systems: list[str], notation: Notation, ratios: list[str]
    ) -> None:
        self._evaluation = evaluation
        self._systems = systems
        self._notation = notation
        self._ratios = ratios
        self._intervals = index_intervals(evaluation)
        self._scores: dict[RowKey, dict[str, AnyScore]] = defaultdict(dict)
        scores: list[AnyScore] = [*evaluation.scores, *evaluation.fuzzy]
        for score in scores:
            self._scores[get_row_key(score)][score.system] = score

    def describe(self, rows: list[RowKey]) -> Json:
        evaluation, tests = self._evaluation, self._describe_tests()
        return {
            "name": evaluation.gold,
            "summary": summarize(evaluation, self._notation),
            "systems": list(map(self._systems.index, evaluation.systems)),
            "gold": [self._count_gold(row) for row in rows],
            "cells": [[self._describe_cell(row, name) for name in self._systems] for row in rows],
            "tests": [tests.get(row, {}) for row in rows],
        }

    def _count_gold(self, row: RowKey) -> str:
        return format_gold_counts(list(self._scores[row].values())) if self._scores[row] else "–"

    def _describe_cell(self, row: RowKey, system: str) -> Json | None:
        score = self._scores[row].get(system)
        if score is None:
            return None
        crisp = score if isinstance(score, Score) else self._evaluation.score(system)
        cell: Json = (
            {"predicted": crisp.predicted, "correct": crisp.correct} if crisp is score else {}
        )
        interval = self._intervals.get((system, row)) if score.gold else None
        for ratio in self._ratios:
            if crisp.predicted if ratio == "precision" else score.gold:
                described = _describe_ratio(getattr(score, ratio), self._notation)
                cell[ratio] = described | self._describe_interval(interval, ratio)
        return cell

    def _describe_interval(self, interval: Interval | None, ratio: str) -> Json:
        if interval is None:
            return {}
        low, high = (getattr(interval, f"{ratio}_{end}") for end in ("low", "high"))
        bounds = [round(low, 3), round(high, 3)]
        return {"range": self._notation.format_range(low, high), "bounds": bounds}

    def _describe_tests(self) -> dict[RowKey, dict[str, list[object]]]:
        """By row and by the numbers of two systems: the difference, p, and whether p is low."""
        tests: dict[RowKey, dict[str, list[object]]] = defaultdict(dict)
        number_of = {system: number for number, system in enumerate(self._systems)}
        for test in self._evaluation.tests if "f1" in self._ratios else ():
            pair = f"{number_of[test.system]} {number_of[test.other]}"
            tests[RowKey(test.category, test.alpha)][pair] = [
                self._notation.format_ratio(test.difference, sign="+"),
                describe_p(test.p_adjusted),
                int(test.p_adjusted < SIGNIFICANCE),
            ]
        return tests


def _describe_slices(evaluation: Evaluation, notation: Notation) -> Json | None:
    """The table that `--by` adds. That of the corpora is on every report."""
    if evaluation.settings.by in (None, "corpus"):
        return None
    table = make_slice_table(evaluation, notation)
    headings = [f"{g.title} {column}".strip() for g in table.groups for column in g.columns]
    return {
        "title": table.corner,
        "areDocuments": evaluation.settings.by == "document",
        "headings": [table.corner, "Row", *headings],
        "rows": [
            [row.label, section.title, *(cell.text for cell in row.cells)]
            for section in table.sections
            for row in section.rows
        ],
    }
