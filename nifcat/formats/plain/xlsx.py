"""Sheets as Excel workbooks. The code is in `sheets.workbooks`, whose libraries load slowly."""

from typing import IO

from nifcat.corpus.model import Corpus
from nifcat.formats import traits
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format
from nifcat.formats.source import Source


def _read(source: Source, builder: Builder) -> None:
    from nifcat.formats.sheets.workbooks import read_workbook

    read_workbook(source, builder)


def _write(corpus: Corpus, out: IO[bytes]) -> None:
    from nifcat.formats.sheets.workbooks import write_workbook

    write_workbook(corpus, out)


FORMATS = [
    Format(
        name="xlsx",
        extensions=(".xlsx",),
        read=_read,
        write=_write,
        holds=traits.ALL_BUT_RDF - {traits.TITLES},
    )
]
