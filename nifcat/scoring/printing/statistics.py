"""The statistics of sets in each output format."""

from collections.abc import Sequence
from dataclasses import asdict

from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import Cell, Group, Row, Section, Table, draw_table
from nifcat.scoring.statistics import Statistics

_TOTALS = ("documents", "mentions", "annotations")


def format_stats(
    sets: Sequence[Statistics], format: str = "table", vocabulary: Vocabulary | None = None
) -> str:
    """The statistics as `table`, `json`, `csv`, `markdown` or `latex`."""
    if format == "json":
        return format_json({"sets": [asdict(s) for s in sets]})
    if format == "csv":
        names = list(dict.fromkeys(name for s in sets for name in s.categories))
        rows = (
            [s.name, *(getattr(s, t) for t in _TOTALS), *(s.categories.get(n, 0) for n in names)]
            for s in sets
        )
        return format_csv([("name", *_TOTALS, *names), *rows])

    def row(label: str, numbers: Sequence[int | None]) -> Row:
        return Row(label, [Cell("–" if number is None else f"{number:,}") for number in numbers])

    sections = [Section("", [row(t.capitalize(), [getattr(s, t) for s in sets]) for t in _TOTALS])]
    if any(s.categories for s in sets):
        sections += [
            Section(
                d.label,
                [row(c.label, [s.categories.get(c.name) for s in sets]) for c in d.categories],
            )
            for d in (vocabulary or load_default_vocabulary()).dimensions
        ]
    notes = ["A category counts the mentions with an alternative in it."] if sections[1:] else []
    return draw_table(Table("", [Group(s.name, ("",)) for s in sets], sections, notes), format)
