"""CSV that spreadsheets show as it is written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(out: IO[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    csv.writer(out, delimiter=delimiter).writerows(map(as_text, row) for row in rows)


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    write_csv(out, rows)
    return out.getvalue()
