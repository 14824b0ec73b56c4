"""The tables that have a column group for each system: by category, and by slice."""

from collections.abc import Mapping, Sequence

from nifcat.runtime.tables import Cell, Group, Section, Table, TableRow
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.measure import load_measures
from nifcat.scoring.printing.layout import (
    AnyScore,
    Notation,
    RowKey,
    arrange_rows,
    explain_rows,
    format_gold_counts,
    format_p,
    get_row_key,
    index_intervals,
    shows_fuzzy_rows,
)
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, SIGNIFICANCE, Interval, Score


class _Columns:
    """The columns of each system. One system alone has room for its counts too."""

    def __init__(
        self,
        evaluation: Evaluation,
        notation: Notation,
        intervals: Mapping[tuple[str, RowKey], Interval],
    ) -> None:
        self._evaluation = evaluation
        self._notation = notation
        self._intervals = intervals
        self._recall_only = load_measures()[evaluation.settings.measure].gives_only_recall
        self._names = ["Predicted", "Correct"] if len(evaluation.systems) == 1 else []
        self._names += ["P", "R", "F1", "F1 95%"] if intervals else ["P", "R", "F1"]
        if self._recall_only:
            self._names = ["Correct", "R", "R 95%"] if intervals else ["Correct", "R"]

    def list_groups(self) -> list[Group]:
        systems = (Group(system, tuple(self._names)) for system in self._evaluation.systems)
        return [Group("", ("Gold",)), *systems]

    def make_row(self, label: str, scores: list[AnyScore]) -> TableRow:
        """The best F1 is bold in an `EndToEnd` row, as that is the headline."""
        is_headline = get_row_key(scores[0]).category == END_TO_END and len(scores) > 1
        best = max(score.f1 for score in scores)
        cells = [Cell(format_gold_counts(scores))]
        for score in scores:
            texts = self._format_score(score)
            is_best = is_headline and 0 < score.f1 == best
            cells += [Cell(texts[name], bold=is_best and name == "F1") for name in self._names]
        return TableRow(label, cells)

    def _format_score(self, score: AnyScore) -> dict[str, str]:
        notation = self._notation
        crisp = score if isinstance(score, Score) else self._evaluation.score(score.system)
        texts = {
            "Predicted": f"{crisp.predicted:,}" if crisp is score else "",
            "Correct": f"{crisp.correct:,}" if crisp is score else "",
            "P": notation.format_ratio(score.precision, crisp.predicted),
            "R": notation.format_ratio(score.recall, score.gold),
            "F1": notation.format_ratio(score.f1, score.gold),
            "F1 95%": "–",
            "R 95%": "–",
        }
        if score.gold and (interval := self._intervals.get((score.system, get_row_key(score)))):
            texts["F1 95%"] = notation.format_range(interval.f1_low, interval.f1_high)
            texts["R 95%"] = notation.format_range(interval.recall_low, interval.recall_high)
        return texts


def make_main_table(evaluation: Evaluation, notation: Notation) -> Table:
    columns = _Columns(evaluation, notation, index_intervals(evaluation))
    sections = [
        Section(title, [columns.make_row(label, scores) for label, scores in rows.items()])
        for title, rows in arrange_rows(evaluation).items()
    ]
    return Table("Category", columns.list_groups(), sections, explain_rows(evaluation))


def make_slice_table(evaluation: Evaluation, notation: Notation) -> Table:
    """The overall rows of each slice. Its category rows are in the formats for machines."""
    columns, sections = _Columns(evaluation, notation, {}), []
    for category in (ALL, END_TO_END):
        by_slice: dict[str, dict[str, Score]] = {}
        for score in evaluation.slices:
            if score.category == category:
                by_slice.setdefault(score.slice, {})[score.system] = score
        rows = [(name, _fill_gaps(found, evaluation.systems)) for name, found in by_slice.items()]
        if evaluation.settings.by in ("type", "combination"):
            rows.sort(key=lambda row: (-row[1][0].gold, row[0]))
        if rows:
            sections.append(Section(category, [columns.make_row(*row) for row in rows]))
    return Table(f"By {evaluation.settings.by}", columns.list_groups(), sections)


def _fill_gaps(found: Mapping[str, Score], systems: Sequence[str]) -> list[AnyScore]:
    """A system has no row where it has no gold mention, which parts can make so for just one."""
    category = next(iter(found.values())).category
    return [found.get(system) or Score.from_counts(system, category, 0, 0, 0) for system in systems]


def make_test_table(evaluation: Evaluation, notation: Notation) -> Table:
    by_pair: dict[str, dict[str, list[Cell]]] = {}
    for test in evaluation.tests:
        if test.category not in (ALL, END_TO_END, FUZZY):
            continue
        if test.category == FUZZY and not shows_fuzzy_rows(evaluation):
            continue
        if evaluation.settings.sweep and test.alpha not in (None, 0, 0.5, 1):
            continue
        cells = [
            Cell(notation.format_ratio(test.difference, sign="+")),
            Cell(format_p(test.p_adjusted), bold=test.p_adjusted < SIGNIFICANCE),
        ]
        label = RowKey(test.category, test.alpha).label
        by_pair.setdefault(f"{test.system} – {test.other}", {})[label] = cells
    groups = [Group(label, ("ΔF1", "p")) for label in next(iter(by_pair.values()))]
    rows = [
        TableRow(pair, [cell for cells in by_row.values() for cell in cells])
        for pair, by_row in by_pair.items()
    ]
    note = "p is from a paired randomisation test, with Holm's correction over the pairs."
    return Table("Difference", groups, [Section("", rows)], [note])
