"""Results in a notebook: shown as tables, and turned into pandas DataFrames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from html import escape
from typing import Any

from nifcat.runtime.extras import import_extra
from nifcat.runtime.tables import Cell, Group, Section, Table, TableRow

MOST_ROWS_SHOWN = 50


class Tabular:
    """A result that is, in the main, one list of rows."""

    def list_rows(self) -> Sequence[object]:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """Its rows as a DataFrame."""
        return make_frame(self.list_rows())

    def _repr_html_(self) -> str:
        rows = self.list_rows()
        records = list(map(_make_record, rows[:MOST_ROWS_SHOWN]))
        columns = list(dict.fromkeys(key for record in records for key in record))
        if not columns:
            return f"<p>{type(self).__name__} with no rows.</p>"
        cells = [[_format_value(record.get(key)) for key in columns] for record in records]
        body = Section("", [TableRow(first, list(map(Cell, rest))) for first, *rest in cells])
        table = Table(columns[0], [Group("", tuple(columns[1:]))], [body])
        if len(rows) > MOST_ROWS_SHOWN:
            table.notes.append(f"{MOST_ROWS_SHOWN} of {len(rows):,} rows. to_pandas() has all.")
        return draw_html(table)


def make_frame(rows: Iterable[object]) -> Any:
    return import_extra("pandas", "pandas").DataFrame(list(map(_make_record, rows)))


def _make_record(row: Any) -> Mapping[str, object]:
    if is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in fields(row)}
    record: Mapping[str, object] = row if isinstance(row, Mapping) else row._asdict()
    return record


def _format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def draw_html(table: Table) -> str:
    caption = f"<caption>{escape(table.heading)}</caption>" if table.heading else ""
    notes = filter(None, [*table.notes, table.signature])
    rows = "".join(f"<tr>{''.join(cells)}</tr>" for cells in _list_html_rows(table))
    paragraphs = "".join(f"<p><small>{escape(note)}</small></p>" for note in notes)
    return f"<table>{caption}{rows}</table>{paragraphs}"


def _list_html_rows(table: Table) -> Iterator[list[str]]:
    columns = [column for group in table.groups for column in group.columns]
    if any(group.title for group in table.groups):
        titles = (_draw_heading(group.title, len(group.columns)) for group in table.groups)
        yield [_draw_heading(""), *titles]
    yield list(map(_draw_heading, [table.corner, *columns]))
    for section in table.sections:
        if section.title:
            yield [_draw_heading(section.title, 1 + len(columns), "left")]
        for label, cells in section.rows:
            texts = (f"<b>{escape(text)}</b>" if bold else escape(text) for text, bold in cells)
            yield [f"<td>{text}</td>" for text in (escape(label), *texts)]


def _draw_heading(text: str, width: int = 1, align: str = "center") -> str:
    return f'<th colspan="{width}" style="text-align:{align}">{escape(text)}</th>'
