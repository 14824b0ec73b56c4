"""Rows that come as mappings of typed values: from Python, from JSONL and from Parquet."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nifcat.formats.builder import Builder
from nifcat.formats.sheets.reading_rows import read_rows

Record = Mapping[str, Any]


def read_records(numbered: Sequence[tuple[int, Record]], builder: Builder) -> None:
    keys = list(dict.fromkeys(key for _, record in numbered for key in record))
    if keys:
        rows = ((n, [_format_cell(record.get(key)) for key in keys]) for n, record in numbered)
        read_rows([(0, list(map(str, keys))), *rows], builder)


def is_missing(value: object) -> bool:
    """pandas marks a missing value with NaN, NaT or NA, and the last is neither true nor false."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _format_cell(value: object) -> str:
    if type(value) is str:
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float):
        # A column of whole numbers holds floats if it has a missing value.
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return "|".join(map(_format_cell, value))
    return str(value)
