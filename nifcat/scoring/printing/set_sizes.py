"""The statistics of sets in each output format."""

from collections.abc import Sequence
from dataclasses import asdict

from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import (
    TABLE_FORMATS,
    Cell,
    Group,
    Section,
    Table,
    TableRow,
    check_format,
    draw_table,
)
from nifcat.scoring.statistics import Statistics

_TOTALS = ("documents", "mentions", "annotations")


def format_stats(
    sets: Sequence[Statistics],
    format: str = "table",
    vocabulary: Vocabulary | None = None,
    *,
    color: bool = False,
) -> str:
    """The statistics as `table`, `markdown`, `latex`, `json` or `csv`."""
    check_format(format, (*TABLE_FORMATS, "json", "csv"))
    if format == "json":
        return format_json({"sets": list(map(asdict, sets))})
    if format == "csv":
        return _format_as_csv(sets)
    return draw_table(
        _make_table(sets, vocabulary or load_default_vocabulary()), format, color=color
    )


def _format_as_csv(sets: Sequence[Statistics]) -> str:
    categories = list(dict.fromkeys(name for one in sets for name in one.categories))
    rows: list[Sequence[object]] = [("name", *_TOTALS, *categories)]
    for one in sets:
        totals = [getattr(one, total) for total in _TOTALS]
        rows.append([one.name, *totals, *(one.categories.get(name, 0) for name in categories)])
    return format_csv(rows)


def _make_table(sets: Sequence[Statistics], vocabulary: Vocabulary) -> Table:
    def make_row(label: str, numbers: Sequence[int | None]) -> TableRow:
        return TableRow(
            label, [Cell("–" if number is None else f"{number:,}") for number in numbers]
        )

    totals = [
        make_row(total.capitalize(), [getattr(one, total) for one in sets]) for total in _TOTALS
    ]
    table = Table("", [Group(one.name, ("",)) for one in sets], [Section("", totals)])
    if any(one.categories for one in sets):
        for dimension in vocabulary.dimensions:
            rows = [
                make_row(category.label, [one.categories.get(category.name) for one in sets])
                for category in dimension.categories
            ]
            table.sections.append(Section(dimension.label, rows))
        # The sets may have been counted with a larger vocabulary than this one.
        known = {category.name for category in vocabulary.categories.values()}
        others = dict.fromkeys(name for one in sets for name in one.categories if name not in known)
        if others:
            rows = [make_row(name, [one.categories.get(name) for one in sets]) for name in others]
            table.sections.append(Section("Other categories", rows))
        table.notes.append("A category counts the mentions with an alternative in it.")
    return table
