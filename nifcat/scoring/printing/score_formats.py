"""An evaluation in each output format. Each has the protocol, the caveats and the signature."""

from collections.abc import Iterator

from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import TABLE_FORMATS, Table, check_format, draw_table
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.printing.benchmark_tables import make_benchmark_table, make_leader_table
from nifcat.scoring.printing.category_tables import (
    make_main_table,
    make_slice_table,
    make_test_table,
)
from nifcat.scoring.printing.cube import format_cube
from nifcat.scoring.printing.layout import AnyScore, Notation, describe_rankings, get_row_key
from nifcat.scoring.scores import FUZZY

AVERAGE = "Average"
_CSV_COLUMNS = ("system", "category", "gold", "predicted", "correct", "precision", "recall", "f1")


def format_scores(
    evaluation: Evaluation, format: str = "table", *, percent: bool = False, color: bool = False
) -> str:
    """The scores as `table`, `markdown`, `latex`, `json`, `csv` or `turtle`.

    In the first three, `percent` writes 57.1 for 0.57. `color` allows ANSI codes in a `table`.
    """
    check_format(format, (*TABLE_FORMATS, "json", "csv", "turtle"))
    if format == "json":
        return format_json(evaluation.as_json())
    if format == "turtle":
        return format_cube(evaluation)
    if format == "csv":
        return _format_as_csv(evaluation)
    tables = make_tables(evaluation, percent, are_apart=format != "table")
    return "\n".join(draw_table(table, format, color=color) for table in tables)


def make_tables(
    evaluation: Evaluation, percent: bool = False, are_apart: bool = False
) -> list[Table]:
    """The last table has the caveats. If they `are_apart`, as in a paper, each one has them."""
    tables = list(_make_tables(evaluation, Notation(percent)))
    for table in tables:
        table.heading = f"{evaluation.gold}. {evaluation.protocol}"
    for table in tables if are_apart else tables[-1:]:
        table.notes += [*describe_rankings(evaluation), *evaluation.notes]
        table.signature = f"Signature: {evaluation.signature}"
    return tables


def _make_tables(evaluation: Evaluation, notation: Notation) -> Iterator[Table]:
    has_benchmarks = evaluation.has_benchmarks
    if has_benchmarks:
        yield make_benchmark_table(evaluation, notation)
        if evaluation.slice_tests:
            yield make_leader_table(evaluation, notation)
    # A sum over benchmarks says little, unless it is the only place for the categories.
    shows_whole = evaluation.has_categories or not has_benchmarks
    if shows_whole:
        yield make_main_table(evaluation, notation)
    if evaluation.slices and (not has_benchmarks or len(evaluation.systems) == 1):
        yield make_slice_table(evaluation, notation)
    if evaluation.tests and shows_whole:
        yield make_test_table(evaluation, notation)


def _format_as_csv(evaluation: Evaluation) -> str:
    bounds = {
        (interval.system, interval.category, interval.alpha, vars(interval).get("slice")): interval
        for interval in [*evaluation.intervals, *evaluation.slice_intervals]
    }
    rows = []
    scores: list[AnyScore] = [*evaluation.scores, *evaluation.fuzzy, *evaluation.slices]
    for score in scores:
        row = {"category": FUZZY, **vars(score)}
        interval = bounds.get((score.system, *get_row_key(score), row.get("slice")))
        rows.append(row | vars(interval) if interval else row)
    rows += [{"category": AVERAGE, **vars(average)} for average in evaluation.averages]
    columns = list(dict.fromkeys([*_CSV_COLUMNS, "alpha", *(key for row in rows for key in row)]))
    about = evaluation.signature, evaluation.protocol, " ".join(evaluation.notes)
    body = ([*map(row.get, columns), *about] for row in rows)
    return format_csv([(*columns, "signature", "protocol", "notes"), *body])
