"""An evaluation in each output format."""

import json
from collections.abc import Sequence

from nifcat.display.cube import cube
from nifcat.display.tables import Cell, Group, Row, Section, Table, draw
from nifcat.scoring.scores import ALL, END_TO_END, Evaluation, FuzzyScore, Score
from nifcat.spreadsheet import csv_text

_COLUMNS = ("system", "category", "gold", "predicted", "correct", "precision", "recall", "f1")


def format_scores(evaluation: Evaluation, format: str = "table") -> str:
    """The scores as `table`, `json`, `csv`, `markdown`, `latex` or `turtle`, with the signature."""
    if format == "json":
        return json.dumps(evaluation.as_json(), indent=2, ensure_ascii=False) + "\n"
    if format == "turtle":
        return cube(evaluation)
    if format == "csv":
        return _csv(evaluation)
    return draw(_table(evaluation), format)


def _csv(evaluation: Evaluation) -> str:
    data = evaluation.as_json()
    rows = [*data["scores"], *({"category": "Fuzzy", **row} for row in data["fuzzy"])]
    columns = (*_COLUMNS, "alpha")
    body = ([*(row.get(column) for column in columns), evaluation.signature] for row in rows)
    return csv_text([(*columns, "signature"), *body])


def _table(evaluation: Evaluation) -> Table:
    alone = len(evaluation.systems) == 1
    by_category: dict[str, list[Score]] = {}
    for score in evaluation.scores:
        by_category.setdefault(score.category, []).append(score)
    by_alpha: dict[float | None, dict[str, FuzzyScore]] = {}
    for fuzzy in evaluation.fuzzy:
        by_alpha.setdefault(fuzzy.alpha, {})[fuzzy.system] = fuzzy
    answered = [bool(score.predicted) for score in by_category[END_TO_END]]

    def row(label: str, scores: Sequence[Score | FuzzyScore]) -> Row:
        best = max(score.f1 for score in scores)
        cells = [Cell(f"{scores[0].gold:,.0f}")]
        for score, any_answer in zip(scores, answered, strict=True):
            crisp = isinstance(score, Score)
            if alone:
                numbers = (score.predicted, score.correct) if isinstance(score, Score) else ()
                cells += [Cell(f"{n:,}") for n in numbers] if crisp else [Cell(""), Cell("")]
            has_precision = bool(score.predicted) if isinstance(score, Score) else any_answer
            cells.append(Cell(_figure(score.precision, has_precision)))
            cells.append(Cell(_figure(score.recall, bool(score.gold))))
            leads = not alone and 0 < score.f1 == best
            cells.append(Cell(_figure(score.f1, bool(score.gold)), leads))
        return Row(label, cells)

    sections = [
        Section(d.label, [row(c.label, by_category[c.name]) for c in d.categories])
        for d in evaluation.vocabulary.dimensions
        if d.categories[0].name in by_category
    ]
    notes = (
        [] if sections else [f"{evaluation.gold} has no categories, so these are all its scores."]
    )
    sections.append(
        Section("Overall", [row(name, by_category[name]) for name in (ALL, END_TO_END)])
    )
    rows = [
        row("Weighted" if alpha is None else f"α = {alpha:g}", list(scores.values()))
        for alpha, scores in by_alpha.items()
    ]
    sections.append(Section("Fuzzy (R*, F1*)", rows))
    notes += [
        "All and the category rows judge only the links on gold spans.",
        "EndToEnd and the fuzzy rows count every other link as wrong too.",
        f"Signature: {evaluation.signature}",
    ]
    columns = ("Predicted", "Correct") * alone + ("P", "R", "F1")
    groups = [Group("", ("Gold",)), *(Group(system, columns) for system in evaluation.systems)]
    return Table("Category", groups, sections, notes)


def _figure(value: float, defined: bool) -> str:
    return f"{value:.2f}" if defined else "–"
