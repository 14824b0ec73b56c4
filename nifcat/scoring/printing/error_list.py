"""The list of outcomes as a file."""

import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from nifcat.runtime.errors import OutputError
from nifcat.runtime.output import ERROR_LIST, StrPath, open_output
from nifcat.runtime.spreadsheet import format_csv_lines
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.outcomes import Outcome, outcomes


def write_outcomes(evaluation: Evaluation, path: StrPath) -> None:
    """Write the evaluation's `outcomes` to a `.csv` or `.jsonl` file."""
    suffix, rows = Path(path).suffix.lower(), outcomes(evaluation)
    content: Iterable[str]
    if suffix == ".jsonl":
        content = (json.dumps(row._asdict(), ensure_ascii=False) + "\n" for row in rows)
    elif suffix == ".csv":
        cells = (list(map(_format_cell, Outcome._fields, row)) for row in rows)
        content = chain("\ufeff", format_csv_lines([Outcome._fields]), format_csv_lines(cells))
    else:
        raise OutputError(
            f"the name of the error list must end in .csv or .jsonl, and {path} does not."
        )
    with open_output(path, evaluation.inputs, ERROR_LIST) as out:
        out.writelines(line.encode() for line in content)


def _format_cell(column: str, value: object) -> object:
    # Names have spaces of their own, and links and categories have none.
    separator = " | " if column.endswith("_names") else " "
    return separator.join(value) if isinstance(value, list) else value
