"""The `.rq` files, and the filling in of their parameters."""

import re
from collections.abc import Callable
from functools import cache

from nifcat.rdf.namespaces import SETS
from nifcat.rdf.terms import format_iri
from nifcat.runtime.resources import PACKAGE

GOLD = SETS + "gold"
SYSTEM = SETS + "system"

Row = dict[str, str]
Select = Callable[[str], list[Row]]
"""Runs a SELECT query. A row has the plain value of each variable that is bound."""


@cache
def _text(name: str) -> str:
    return (PACKAGE / "scoring" / "queries" / f"{name}.rq").read_text("utf-8")


def count_query(name: str, gold: str = GOLD, system: str = SYSTEM, values: str = "") -> str:
    """A counting query over the graphs `gold` and `system`, with other rows for its VALUES."""
    graphs = {GOLD: format_iri(gold), SYSTEM: format_iri(system)}
    text = _text(name)
    if values:
        text = re.sub(r"(VALUES \(.*?\) \{)[^}]*", lambda head: f"{head[1]} {values} ", text)
    return re.sub(f"<({GOLD}|{SYSTEM})>", lambda name: graphs[name[1]], text)
