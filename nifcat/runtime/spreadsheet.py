"""CSV that spreadsheets show as it is written."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

# Apostrophes that are already there count too, so that escaping can always be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def escape_formula(cell: object) -> object:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def format_csv_lines(rows: Iterable[Sequence[object]], delimiter: str = ",") -> Iterator[str]:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    for row in rows:
        writer.writerow(map(escape_formula, row))
        yield out.getvalue()
        out.seek(0)
        out.truncate()


def format_csv(rows: Iterable[Sequence[object]]) -> str:
    return "".join(format_csv_lines(rows))
