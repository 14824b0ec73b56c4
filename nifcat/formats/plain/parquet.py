"""Sheets as Parquet files, which need the extra `parquet`."""

import io
from typing import IO, Any

from nifcat.corpus.model import Corpus
from nifcat.formats import traits
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format
from nifcat.formats.sheets.records import read_records
from nifcat.formats.sheets.writing_rows import list_columns
from nifcat.formats.source import Source
from nifcat.runtime.extras import import_extra


def _import_arrow() -> tuple[Any, Any]:
    arrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    return arrow, parquet


def _read(source: Source, builder: Builder) -> None:
    arrow, parquet = _import_arrow()
    content = source.content()
    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups), len(content))
        rows = file.read().to_pylist()
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise source.error(None, f"not a readable Parquet file ({error}). Save it again.") from None
    read_records(list(enumerate(rows, 1)), builder)


def _write(corpus: Corpus, out: IO[bytes]) -> None:
    arrow, parquet = _import_arrow()
    content = io.BytesIO()
    parquet.write_table(arrow.table(list_columns(corpus)), content)
    out.write(content.getvalue())


FORMATS = [
    Format(
        name="parquet",
        extensions=(".parquet",),
        read=_read,
        write=_write,
        holds=traits.ALL_BUT_RDF - {traits.TITLES},
    )
]
