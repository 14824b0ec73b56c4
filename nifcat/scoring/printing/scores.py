"""An evaluation in each output format."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import Cell, Group, Row, Section, Table, draw_table
from nifcat.scoring.printing.cube import cube
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY, Evaluation, FuzzyScore, Interval, Score

SIGNIFICANCE = 0.05
_COLUMNS = (
    "system",
    "category",
    "gold",
    "predicted",
    "correct",
    "precision",
    "recall",
    "f1",
    "alpha",
)

AnyScore = Score | FuzzyScore
RowKey = tuple[str, float | None]
"""A category, and for a fuzzy row its α."""


def format_scores(evaluation: Evaluation, format: str = "table") -> str:
    """The scores as `table`, `json`, `csv`, `markdown`, `latex` or `turtle`, with the signature."""
    if format == "json":
        return format_json(evaluation.as_json())
    if format == "turtle":
        return cube(evaluation)
    if format == "csv":
        return _csv(evaluation)
    tables = [_main_table(evaluation), *_slice_tables(evaluation), *_test_tables(evaluation)]
    tables[-1].notes += [
        *ranking_notes(evaluation),
        *evaluation.notes,
        f"Signature: {evaluation.signature}",
    ]
    return "\n".join(draw_table(table, format) for table in tables)


def _csv(evaluation: Evaluation) -> str:
    data = evaluation.as_json()
    rows = [*data["scores"], *({"category": FUZZY, **row} for row in data["fuzzy"])]
    bounds = {(i["system"], i["category"], i["alpha"]): i for i in data.get("intervals", ())}
    rows = [
        row | bounds.get((row["system"], row["category"], row.get("alpha")), {}) for row in rows
    ]
    rows += data.get("slices", ())
    columns = list(dict.fromkeys([*_COLUMNS, *rows[0], *rows[-1]]))
    body = ([*(row.get(column) for column in columns), evaluation.signature] for row in rows)
    return format_csv([(*columns, "signature"), *body])


def key_of(score: AnyScore) -> RowKey:
    return (score.category, None) if isinstance(score, Score) else (FUZZY, score.alpha)


def intervals_by_row(evaluation: Evaluation) -> dict[tuple[str, RowKey], Interval]:
    return {(i.system, (i.category, i.alpha)): i for i in evaluation.intervals}


def row_label(category: str, alpha: float | None) -> str:
    return category if category != FUZZY else "Weighted" if alpha is None else f"α = {alpha:g}"


def rows_by_section(evaluation: Evaluation) -> dict[str, dict[str, list[AnyScore]]]:
    """The table's layout: by section and by row label, each system's score."""
    by_key: dict[RowKey, list[AnyScore]] = {}
    scores: list[AnyScore] = [*evaluation.scores, *evaluation.fuzzy]
    for score in scores:
        by_key.setdefault(key_of(score), []).append(score)
    categories = {c.name: c for c in evaluation.vocabulary.categories.values()}
    sections: dict[str, dict[str, list[AnyScore]]] = {}
    for (name, alpha), row in by_key.items():
        title, label = "Fuzzy (R*, F1*)" if name == FUZZY else "Overall", row_label(name, alpha)
        if name in categories:
            title, label = categories[name].dimension, categories[name].label
        sections.setdefault(title, {})[label] = row
    return sections


def _figure(value: float, defined: object) -> str:
    return f"{value:.2f}" if defined else "–"


def _row(
    evaluation: Evaluation,
    label: str,
    scores: Sequence[AnyScore],
    intervals: dict[tuple[str, RowKey], Interval],
) -> Row:
    best = max(score.f1 for score in scores)
    cells = [Cell(f"{scores[0].gold:,.0f}")]
    for score in scores:
        crisp = score if isinstance(score, Score) else evaluation.score(score.system)
        if len(scores) == 1:
            cells += [
                Cell(f"{n:,}" if crisp is score else "") for n in (crisp.predicted, crisp.correct)
            ]
        cells += [
            Cell(_figure(score.precision, crisp.predicted)),
            Cell(_figure(score.recall, score.gold)),
        ]
        cells.append(Cell(_figure(score.f1, score.gold), len(scores) > 1 and 0 < score.f1 == best))
        if interval := intervals.get((score.system, key_of(score))):
            cells.append(
                Cell(f"{interval.f1_low:.2f}–{interval.f1_high:.2f}" if score.gold else "–")
            )
    return Row(label, cells)


def _groups(evaluation: Evaluation, intervals: bool) -> list[Group]:
    counts = ("Predicted", "Correct") if len(evaluation.systems) == 1 else ()
    columns = (*counts, "P", "R", "F1", "F1 95%") if intervals else (*counts, "P", "R", "F1")
    return [Group("", ("Gold",)), *(Group(system, columns) for system in evaluation.systems)]


def _main_table(evaluation: Evaluation) -> Table:
    intervals = intervals_by_row(evaluation)
    layout = rows_by_section(evaluation)
    sections = [
        Section(
            title, [_row(evaluation, label, scores, intervals) for label, scores in rows.items()]
        )
        for title, rows in layout.items()
    ]
    notes = []
    if ALL in layout["Overall"]:
        if next(iter(layout)) == "Overall":
            notes.append(f"{evaluation.gold} has no categories. nifcat categorize suggests them.")
        notes.append("All and the category rows judge only the links on gold spans.")
        notes.append("EndToEnd and the fuzzy rows count every other link as wrong too.")
    return Table("Category", _groups(evaluation, bool(intervals)), sections, notes)


def _slice_tables(evaluation: Evaluation) -> Iterator[Table]:
    """The overall rows of each slice. Its category rows are in the formats for machines."""
    sections = []
    for name in (ALL, END_TO_END):
        scores = (score for score in evaluation.slices if score.category == name)
        rows = [list(row) for _, row in groupby(scores, lambda score: score.slice)]
        if evaluation.settings.by in ("type", "combination"):
            rows.sort(key=lambda row: (-row[0].gold, row[0].slice))
        if rows:
            sections.append(
                Section(name, [_row(evaluation, row[0].slice, row, {}) for row in rows])
            )
    if sections:
        yield Table(f"By {evaluation.settings.by}", _groups(evaluation, False), sections)


def _test_tables(evaluation: Evaluation) -> Iterator[Table]:
    by_pair: dict[str, dict[str, list[Cell]]] = {}
    for test in evaluation.tests:
        if not evaluation.settings.sweep or test.alpha in (None, 0, 0.5, 1):
            p = "<.001" if test.p_adjusted < 0.001 else f"{test.p_adjusted:.3f}"
            cells = [Cell(f"{test.difference:+.2f}"), Cell(p, test.p_adjusted < SIGNIFICANCE)]
            by_pair.setdefault(f"{test.system} – {test.other}", {})[
                row_label(test.category, test.alpha)
            ] = cells
    if by_pair:
        groups = [Group(label, ("ΔF1", "p")) for label in next(iter(by_pair.values()))]
        rows = [
            Row(pair, [c for cells in row.values() for c in cells]) for pair, row in by_pair.items()
        ]
        note = "p is from a paired randomisation test, with Holm's correction over the pairs."
        yield Table("Difference", groups, [Section("", rows)], [note])


def ranking_notes(evaluation: Evaluation) -> Iterator[str]:
    for ranking in evaluation.rankings if len(evaluation.systems) > 1 else ():
        where = f"From α = {ranking.alpha:g}" if len(evaluation.rankings) > 1 else "For every α"
        yield f"{where}: {' > '.join(ranking.systems)}"
