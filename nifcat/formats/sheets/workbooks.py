"""Excel workbooks, with one worksheet of annotations, one of documents and one of categories."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise, zip_longest
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Dimension
from nifcat.formats.builder import Builder
from nifcat.formats.sheets.columns import DOCUMENT_COLUMNS, TITLE_ROWS, Columns
from nifcat.formats.sheets.reading_rows import NO_HEADER, SheetRow, read_rows
from nifcat.formats.sheets.writing_rows import (
    choose_columns,
    describe_document,
    list_annotation_rows,
)
from nifcat.formats.source import Source
from nifcat.runtime.errors import OutputError
from nifcat.runtime.feedback import track

MOST_ROWS = 1_048_575
LONGEST_CELL = 16_000
"""Characters of text in one cell. Excel's limit is 32,767 UTF-16 units."""
_DOCUMENTS = "Documents"
_CONTINUED = re.compile(r"(?i)text (\d+)")
"""A long text goes on in its row, under "text 2" and so on, so sorting the rows does no harm."""
_NUMERIC_COLUMNS = ("begin", "end", "confidence", "rank", "degree", "certainty", "unplaced")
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
_AS_TEXT = {"num_format": "@"}
_STYLES = {
    "before": _AS_TEXT | {"align": "right", "font_color": "#566173"},
    "mention": _AS_TEXT | {"bold": "1"},
    "after": _AS_TEXT | {"font_color": "#566173"},
}

Grid = list[list[str]]


def read_workbook(source: Source, builder: Builder) -> None:
    grids = _load_grids(source)
    columns = Columns(builder.reading.vocabulary)
    names = [name for name, grid in grids.items() if any(map(columns.is_header, grid[:TITLE_ROWS]))]
    if not names:
        raise builder.make_error(None, NO_HEADER)
    if len(names) > 1:
        cause = f"the worksheets {' and '.join(names)} each hold annotations. Keep one in a file."
        raise builder.make_error(None, cause)
    annotations = grids.pop(names[0])
    documents = list(_read_document_rows(grids.get(_DOCUMENTS, []), columns))
    read_rows(enumerate(annotations, 1), builder, documents)


def _load_grids(source: Source) -> dict[str, Grid]:
    """The cells of each worksheet as text."""
    content = source.content()
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        source.check_size(unpacked, len(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {}
        for name in book.sheet_names:
            worksheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = worksheet.to_python(skip_empty_area=False)
            grids[name] = [list(map(_format_cell, row)) for row in rows]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        cause = f"not a readable xlsx workbook ({error}). Save it again."
        raise source.error(None, cause) from None
    return grids


def _format_cell(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _read_document_rows(grid: Grid, columns: Columns) -> Iterator[SheetRow]:
    if not grid:
        return
    indexes = {column: found[0] for column, found in columns.find_indexes(grid[0]).items()}
    numbered = (_CONTINUED.fullmatch(heading.strip()) for heading in grid[0])
    continued = [i for _, i in sorted((int(n[1]), i) for i, n in enumerate(numbered) if n)]
    for line, cells in enumerate(grid[1:], 2):
        named = {column: cells[index] for column, index in indexes.items() if cells[index]}
        if "text" in named:
            pieces = [cells[index] for index in continued]
            named["text"] += "".join(pieces or _list_unheaded_pieces(cells[indexes["text"] :]))
        if named:
            yield SheetRow(line, named)


def _list_unheaded_pieces(cells: list[str]) -> Iterator[str]:
    """Format version 1 gave the further pieces no heading. Only a full cell has one after it."""
    for cell, following in pairwise(cells):
        if len(cell) < LONGEST_CELL:
            return
        yield following


def write_workbook(corpus: Corpus, out: IO[bytes]) -> None:
    if max(corpus.size, len(corpus.documents)) > MOST_ROWS:
        raise OutputError(f"a worksheet holds {MOST_ROWS:,} rows at most. Write CSV instead.")
    rows = list_annotation_rows(corpus)
    columns = choose_columns(rows, corpus)
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # The date is fixed, so that the same corpus gives the same bytes.
        book.set_properties({"title": corpus.name, "created": datetime(2000, 1, 1)})
        cells = ([row.get(c) for c in columns] for row in track("Writing", rows, len(rows)))
        annotations = _add_worksheet(book, "Annotations", columns, cells)
        annotations.autofilter(0, 0, len(rows), len(columns) - 1)
        documents = list(_list_documents(corpus))
        _add_worksheet(book, _DOCUMENTS, _name_document_columns(documents), documents)
        _add_category_lists(book, annotations, columns, corpus.vocabulary.dimensions)
    out.write(content.getvalue())


def _list_documents(corpus: Corpus) -> Iterator[Sequence[object]]:
    for document in corpus.documents:
        values, text = describe_document(document), document.text or ""
        about = [values[column] for column in ("document", *DOCUMENT_COLUMNS) if column != "text"]
        yield [*about, *_cut_into_cells(text)]


def _cut_into_cells(text: str) -> Iterator[str]:
    begin = 0
    while begin < len(text):
        end = begin + LONGEST_CELL
        # When pandas saves the workbook again, it makes a formula of a cell that starts with =.
        while text.startswith("=", end) and end < begin + LONGEST_CELL + 100:
            end += 1
        yield text[begin:end]
        begin = end


def _name_document_columns(rows: list[Sequence[object]]) -> list[str]:
    columns = ["document", *DOCUMENT_COLUMNS]
    further = max(map(len, rows), default=0) - len(columns)
    if any(len(str(row[-1])) >= LONGEST_CELL for row in rows):
        # With no heading, a note beside a full cell would be taken for more of its text.
        further = max(further, 1)
    return columns + [f"text {number}" for number in range(2, 2 + further)]


def _add_category_lists(
    book: Workbook, annotations: Worksheet, columns: list[str], dimensions: Sequence[Dimension]
) -> None:
    """Give each dimension's column a drop-down list, whose choices are on a worksheet too."""
    labels = ([category.label for category in dimension.categories] for dimension in dimensions)
    _add_worksheet(book, "Categories", [d.label for d in dimensions], zip_longest(*labels))
    for index, dimension in enumerate(dimensions):
        column, letter = columns.index(dimension.label.lower()), xl_col_to_name(index, True)
        choices = f"=Categories!{letter}$2:{letter}${len(dimension.categories) + 1}"
        rule = {"validate": "list", "source": choices}
        annotations.data_validation(1, column, MOST_ROWS, column, rule)


def _add_worksheet(
    book: Workbook, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> Worksheet:
    worksheet = book.add_worksheet(name)
    for index, column in enumerate(columns):
        style = {} if column in _NUMERIC_COLUMNS else _STYLES.get(column, _AS_TEXT)
        worksheet.set_column(index, index, _WIDTHS.get(column, 15), book.add_format(style))
    worksheet.write_row(0, 0, columns, book.add_format({"bold": True, "bg_color": "#e1ecf9"}))
    worksheet.freeze_panes(1, 0)
    for number, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            # The general `write` would make a formula of a cell that starts with =.
            if isinstance(cell, int | float):
                worksheet.write_number(number, index, cell)
            elif cell and worksheet.write_string(number, index, cell):
                cause = f"row {number + 1} has a cell that is too long for Excel. Write CSV."
                raise OutputError(cause)
    return worksheet
