"""The answer to a query in each output format."""

from contextlib import suppress
from typing import Literal

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from nifcat.rdf.namespaces import PREFIXES, abbreviate
from nifcat.rdf.turtle import serialize_triples
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import check_format
from nifcat.runtime.terminal import get_terminal_width, render_for_terminal, strip_controls
from nifcat.sparql.answers import Answer, Binding

TABLE_ROWS = 1000
"""How many rows a table for people shows."""
_LONGEST_WHOLE_WORD = 40
_GAP = 3


def format_answer(answer: Answer, format: str = "table") -> str:
    """The answer as `table`, `csv`, `json` (SPARQL results) or, for triples, `turtle`."""
    check_format(format, ("table", "csv", "json", "turtle"))
    if answer.triples is not None and format in ("table", "turtle"):
        return serialize_triples(sorted(answer.triples, key=str), PREFIXES)
    if format == "turtle":
        raise SettingError("only a CONSTRUCT or DESCRIBE query gives Turtle.")
    answer = answer.as_solutions()
    if format == "json":
        return format_json(answer.as_json())
    if answer.truth is not None:
        return f"{str(answer.truth).lower()}\n"
    if format == "csv":
        rows = (list(map(row.get, answer.variables)) for row in answer.rows)
        return format_csv([answer.variables, *rows])
    return _draw_solutions(answer)


def format_value(binding: Binding, variable: str) -> str:
    """A value for people: IRIs by their prefixes, and ratios to three places."""
    term = binding.get(variable, {"type": "", "value": ""})
    if term.get("datatype", "").endswith(("#double", "#float")):
        with suppress(ValueError):
            return f"{float(term['value']):.3f}"
    return abbreviate(term["value"]) if term["type"] == "uri" else term["value"]


def _format_cell(answer: Answer, row: Binding, variable: str) -> str:
    term, text = row.get(variable, {}), format_value(row, variable)
    name = answer.names.get(term["value"]) if term.get("type") == "uri" else None
    return strip_controls(f"{name} ({text})" if name else text)


def _draw_solutions(answer: Answer) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    shown = answer.bindings[:TABLE_ROWS]
    needed_width = 0
    texts = {v: [_format_cell(answer, row, v) for row in shown] for v in answer.variables}
    for variable, column in texts.items():
        is_numeric = all("datatype" in row[variable] for row in shown if variable in row)
        words = (word for text in [variable, *column] for word in text.split())
        least = min(_LONGEST_WHOLE_WORD, max(map(cell_len, words)))
        justify: Literal["left", "right"] = "right" if is_numeric else "left"
        table.add_column(variable, justify=justify, overflow="fold", min_width=least)
        needed_width += least + _GAP
    for row in zip(*texts.values(), strict=True):
        table.add_row(*map(Text, row))
    size = pluralize(len(answer.bindings), "row")
    if len(shown) < len(answer.bindings):
        size += f"; the first {TABLE_ROWS:,} are shown, and --format csv gives all"
    # A line that is too long for the terminal is easier to read than words that are cut in two.
    width = max(get_terminal_width(), needed_width - _GAP)
    return render_for_terminal(table, color=False, width=width) + f"({size})\n"
