"""Sheets as Excel workbooks: one worksheet of annotations, and one of documents."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import IO, Any

import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook

from nifcat.corpus.model import Corpus
from nifcat.formats import sheet
from nifcat.formats.builder import Builder
from nifcat.formats.columns import Columns
from nifcat.formats.source import Source
from nifcat.runtime.errors import OutputError
from nifcat.runtime.feedback import track

MOST_ROWS = 1_048_575
CELL = 16_000
"""Characters of text in one cell. Excel's limit is 32,767 UTF-16 units."""
_DOCUMENTS = "Documents"
_WIDTHS = {
    "document": 14,
    "begin": 7,
    "end": 7,
    "before": 36,
    "mention": 24,
    "after": 36,
    "link": 46,
    "text": 120,
}


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def read(source: Source, builder: Builder) -> None:
    content = io.BytesIO(source.content())
    try:
        source.check_size(
            sum(part.file_size for part in zipfile.ZipFile(content).infolist()),
            len(content.getvalue()),
        )
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        sheets = {
            name: [
                list(map(_text, row))
                for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            ]
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise builder.error(
            None, f"not a readable xlsx workbook ({error}). Save it again."
        ) from None
    columns = Columns(builder.reading.vocabulary)
    found = [name for name, rows in sheets.items() if any(map(columns.is_header, rows[:100]))]
    if len(found) != 1:
        several = f"the worksheets {' and '.join(found)} each hold annotations. Keep one in a file."
        raise builder.error(None, several if found else sheet.NO_HEADER)
    if found != [_DOCUMENTS]:
        _read_documents(sheets.get(_DOCUMENTS, []), columns, builder)
    sheet.read_rows(enumerate(sheets[found[0]], 1), builder)


def _read_documents(rows: list[list[str]], columns: Columns, builder: Builder) -> None:
    """A long text goes on in the next cells of its row, so sorting the rows does no harm."""
    places = {
        column: found[0] for column, found in columns.indexes(rows[0] if rows else []).items()
    }
    for number, cells in enumerate(rows[1:], 2):
        row = {column: cells[index] for column, index in places.items() if cells[index]}
        if "text" in row:
            row["text"] += "".join(cells[len([name for name in rows[0] if name]) :])
        if row:
            sheet.read_document(row, number, builder)


def write(corpus: Corpus, out: IO[bytes]) -> None:
    if max(corpus.size, len(corpus.documents)) > MOST_ROWS:
        raise OutputError(f"a worksheet holds {MOST_ROWS:,} rows at most. Write CSV instead.")
    rows = sheet.annotation_rows(corpus)
    columns = [c for c in sheet.used_columns(rows, corpus) if c not in sheet.DOCUMENT_COLUMNS]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same corpus gives the same bytes.
        book.set_properties({"title": corpus.name, "created": datetime(2000, 1, 1)})
        cells = (
            [row.get(column) for column in columns] for row in track("Writing", rows, len(rows))
        )
        annotations = _worksheet(book, "Annotations", columns, cells)
        annotations.autofilter(0, 0, len(rows), len(columns) - 1)
        _worksheet(book, _DOCUMENTS, ["document", *sheet.DOCUMENT_COLUMNS], _documents(corpus))
        dimensions = corpus.vocabulary.dimensions
        longest = max(len(dimension.categories) for dimension in dimensions)
        labels = (
            [d.categories[i].label if i < len(d.categories) else None for d in dimensions]
            for i in range(longest)
        )
        _worksheet(book, "Categories", [dimension.label for dimension in dimensions], labels)
        for index, dimension in enumerate(dimensions):
            column = columns.index(dimension.label.lower())
            letter = xlsxwriter.utility.xl_col_to_name(index, True)
            choices = f"=Categories!{letter}$2:{letter}${len(dimension.categories) + 1}"
            annotations.data_validation(
                1, column, MOST_ROWS, column, {"validate": "list", "source": choices}
            )
    out.write(content.getvalue())


def _documents(corpus: Corpus) -> Iterator[Sequence[object]]:
    for document in corpus.documents:
        text = document.text or ""
        about = list(sheet.document_row(document).values())[:-1]
        yield [*about, *(text[at : at + CELL] for at in range(0, len(text), CELL))]


def _worksheet(
    book: Any, name: str, columns: Sequence[str], rows: Iterator[Sequence[object]]
) -> Any:
    worksheet = book.add_worksheet(name)
    text = {"num_format": "@"}
    styles = {"before": text | {"align": "right", "font_color": "#566173"}}
    styles |= {"after": text | {"font_color": "#566173"}, "mention": text | {"bold": "1"}}
    for index, column in enumerate(columns):
        numeric = column in ("begin", "end", "confidence", "degree", "certainty")
        style = book.add_format({} if numeric else styles.get(column, text))
        worksheet.set_column(index, index, _WIDTHS.get(column, 15), style)
    worksheet.write_row(0, 0, columns, book.add_format({"bold": True, "bg_color": "#e1ecf9"}))
    worksheet.freeze_panes(1, 0)
    for number, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            # Never the general `write`, which would make a formula of a cell that starts with =.
            if isinstance(cell, int | float):
                worksheet.write_number(number, index, cell)
            elif cell and worksheet.write_string(number, index, cell):
                raise OutputError(
                    f"row {number + 1} has a cell that is too long for Excel. Write CSV."
                )
    return worksheet
