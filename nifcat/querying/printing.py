"""The answer to a query in each output format."""

import io
import shutil
from contextlib import suppress

from pyoxigraph import RdfFormat, serialize
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nifcat.rdf.namespaces import PREFIXES, abbreviate
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.spreadsheet import format_csv
from nifcat.runtime.tables import strip_controls
from nifcat.sparql.answers import Answer, Binding

TABLE_ROWS = 1000


def format_answer(answer: Answer, format: str = "table") -> str:
    """The answer as `table`, `csv`, `json` (SPARQL results) or, for triples, `turtle`."""
    if answer.triples is not None and format in ("table", "turtle"):
        triples = sorted(answer.triples, key=str)
        text = "".join(map(str, triples))
        prefixes = {prefix: iri for prefix, iri in PREFIXES.items() if iri in text}
        return (serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes) or b"").decode()
    if format == "turtle":
        raise SettingError("only a CONSTRUCT or DESCRIBE query gives Turtle.")
    answer = answer.as_solutions()
    if format == "json":
        return format_json(answer.as_json())
    if answer.truth is not None:
        return f"{str(answer.truth).lower()}\n"
    if format == "csv":
        return format_csv(
            [answer.variables, *([r.get(v) for v in answer.variables] for r in answer.rows)]
        )
    return _table(answer)


def cell(binding: Binding, variable: str) -> str:
    """A value for people: IRIs by their prefixes, and ratios to three places."""
    term = binding.get(variable, {"type": "", "value": ""})
    if term.get("datatype", "").endswith(("#double", "#float")):
        with suppress(ValueError):
            return f"{float(term['value']):.3f}"
    return abbreviate(term["value"]) if term["type"] == "uri" else term["value"]


def _table(answer: Answer) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    shown = answer.bindings[:TABLE_ROWS]
    for variable in answer.variables:
        numeric = all("datatype" in row[variable] for row in shown if variable in row)
        table.add_column(variable, justify="right" if numeric else "left", overflow="fold")
    for binding in shown:
        table.add_row(*(Text(strip_controls(cell(binding, v))) for v in answer.variables))
    out = io.StringIO()
    Console(file=out, width=shutil.get_terminal_size().columns).print(table)
    rest = f"; the first {TABLE_ROWS:,} are shown, and --format csv gives all"
    rest = rest if len(shown) < len(answer.bindings) else ""
    lines = [line.rstrip() for line in out.getvalue().splitlines()]
    return "\n".join([*lines, f"({pluralize(len(answer.bindings), 'row')}{rest})\n"])
