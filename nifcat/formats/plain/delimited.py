"""Sheets as CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from nifcat.corpus.model import Corpus
from nifcat.formats import traits
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, encode_lines
from nifcat.formats.sheets.columns import Columns
from nifcat.formats.sheets.reading_rows import NO_HEADER, NumberedCells, read_rows
from nifcat.formats.sheets.writing_rows import choose_columns, list_flat_rows
from nifcat.formats.source import Source
from nifcat.runtime.spreadsheet import format_csv_lines, unescape_formula

# A cell that starts with a quote, and is not a well-formed quoted cell on one line.
_STRAY_QUOTE = re.compile(r'(?m)(^|\t)"(?!([^"\t\n]|"")*+"(\t|\r?$))')


def _read(source: Source, builder: Builder) -> None:
    read_rows(_split_rows(source.text, builder), builder)


def _split_rows(text: str, builder: Builder) -> Iterator[NumberedCells]:
    found = Columns(builder.reading.vocabulary).find_header_line(text)
    if found is None:
        raise builder.make_error(
            None, f"{NO_HEADER} If it is no sheet, name its format with --from."
        )
    titles, header = found
    # The header alone shows the separator: the rows hold text, with commas of its own.
    try:
        dialect = csv.Sniffer().sniff(header.strip("\r\n").replace('"', ""), ",;\t|")
    except csv.Error:
        raise builder.make_error(titles + 1, "cannot tell what separates the columns.") from None
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(
        islice(io.StringIO(text, newline=""), titles, None),
        delimiter=dialect.delimiter,
        skipinitialspace=dialect.skipinitialspace,
        strict=True,
        quoting=csv.QUOTE_NONE if _is_bare_tsv(text, header) else csv.QUOTE_MINIMAL,
    )
    line = titles + 1
    try:
        for cells in reader:
            yield line, [unescape_formula(cell) if cell[:1] == "'" else cell for cell in cells]
            line = titles + reader.line_num + 1
    except csv.Error as error:
        raise builder.make_error(line, f"a quoted cell is not closed properly ({error}).") from None


def _is_bare_tsv(text: str, header: str) -> bool:
    """Whether cells were just joined with tabs, so that a quote is an ordinary character."""
    tabs = header.count("\t")
    if not tabs or not _STRAY_QUOTE.search(text):
        return False
    rows = text[text.index(header) :].split("\n")
    return all(row.count("\t") == tabs for row in rows if row.strip())


def _format_lines(corpus: Corpus, delimiter: str) -> Iterator[str]:
    rows = list_flat_rows(corpus)
    columns = choose_columns(rows, corpus)
    # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
    yield "\ufeff"
    yield from format_csv_lines([columns], delimiter)
    yield from format_csv_lines(([row.get(c) for c in columns] for row in rows), delimiter)


def _declare(name: str, delimiter: str, *extensions: str) -> Format:
    return Format(
        name=name,
        extensions=extensions,
        read=_read,
        write=encode_lines(partial(_format_lines, delimiter=delimiter)),
        holds=traits.ALL_BUT_RDF - {traits.TITLES},
    )


FORMATS = [_declare("csv", ",", ".csv"), _declare("tsv", "\t", ".tsv", ".tab")]
