"""Sheets as CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from nifcat.corpus.model import Corpus
from nifcat.formats import sheet
from nifcat.formats.builder import Builder
from nifcat.formats.columns import Columns
from nifcat.runtime.spreadsheet import format_csv_lines, unescape_formula

TITLE_LINES = 100


def header_line(text: str, builder: Builder) -> tuple[int, str] | None:
    columns = Columns(builder.reading.vocabulary)
    lines = islice(enumerate(io.StringIO(text[:1_000_000], newline="")), TITLE_LINES)
    return next(((number, line) for number, line in lines if columns.is_header_line(line)), None)


def read(text: str, builder: Builder) -> None:
    found = header_line(text, builder)
    if found is None:
        raise builder.error(None, sheet.NO_HEADER)
    titles, header = found
    # The header alone shows the separator: the rows hold text, with commas of its own.
    try:
        dialect = csv.Sniffer().sniff(header.strip("\r\n").replace('"', ""), ",;\t|")
    except csv.Error:
        raise builder.error(titles + 1, "cannot tell what separates the columns.") from None
    csv.field_size_limit(2**31 - 1)
    lines = islice(io.StringIO(text, newline=""), titles, None)
    reader = csv.reader(
        lines,
        delimiter=dialect.delimiter,
        skipinitialspace=dialect.skipinitialspace,
        strict=True,
        quoting=csv.QUOTE_NONE if _is_bare_tsv(text, header) else csv.QUOTE_MINIMAL,
    )

    def rows() -> Iterator[tuple[int, Sequence[str]]]:
        line = titles + 1
        try:
            for cells in reader:
                yield line, [unescape_formula(cell) if cell[:1] == "'" else cell for cell in cells]
                line = titles + reader.line_num + 1
        except csv.Error as error:
            raise builder.error(line, f"a quoted cell is not closed properly ({error}).") from None

    sheet.read_rows(rows(), builder)


def _is_bare_tsv(text: str, header: str) -> bool:
    """Whether cells were just joined with tabs, so that a quote is an ordinary character."""
    tabs = header.count("\t")
    if not tabs or not re.search(r'(?m)(^|\t)"(?!([^"\t\n]|"")*+"(\t|\r?$))', text):
        return False
    rows = text[text.index(header) :].split("\n")
    return all(row.count("\t") == tabs for row in rows if row.strip())


def write(corpus: Corpus, delimiter: str) -> Iterator[str]:
    rows = sheet.flat_rows(corpus)
    columns = sheet.used_columns(rows, corpus)
    # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
    yield "\ufeff"
    yield from format_csv_lines([columns], delimiter)
    yield from format_csv_lines(([row.get(c) for c in columns] for row in rows), delimiter)
