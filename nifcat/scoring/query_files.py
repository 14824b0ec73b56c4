"""The `.rq` files that hold the counts. `INCLUDE name` in one stands for the file of that name."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from nifcat.rdf.namespaces import expand
from nifcat.rdf.terms import format_iri
from nifcat.sparql.syntax import add_prefixes

NO_SYSTEM = expand("nifcat:NoSystem")
NOTHING = ""
"""The replacement that leaves out each line which includes a file, or which needs a property."""

_FOLDER = Path(__file__).with_name("queries")
_GRAPH = re.compile(r"GRAPH \?(goldSet|systemSet)\b")
_NEEDS = re.compile(r"  # Needs (nifcat:\w+)\.$", re.MULTILINE)
_INCLUDE = re.compile(r"INCLUDE ([\w/-]+)")


@cache
def read_query_file(name: str) -> str:
    return (_FOLDER / f"{name}.rq").read_text("utf-8")


@cache
def list_needs() -> set[str]:
    """The properties that some line of the files ends by naming, as in `# Needs nifcat:excused.`"""
    texts = (file.read_text("utf-8") for file in _FOLDER.rglob("*.rq"))
    return {needed for text in texts for needed in _NEEDS.findall(text)}


def leave_out_needless(is_used: Callable[[str], bool]) -> dict[str, str]:
    """Replacements for the lines that can match nothing, as no set uses the property they need."""
    return {needed: NOTHING for needed in list_needs() if not is_used(needed)}


def expand_includes(text: str, replacements: Mapping[str, str] | None = None) -> str:
    """Plain SPARQL. `replacements` gives other text for some of the files, by their names."""
    replacements = replacements or {}
    lines = []
    for written in text.splitlines():
        needs = _NEEDS.search(written)
        if needs and needs[1] in replacements:
            continue
        line = _NEEDS.sub("", written)
        found = _INCLUDE.search(line)
        if not found:
            lines.append(line)
            continue
        name, before, after = found[1], line[: found.start()], line[found.end() :]
        included = replacements[name] if name in replacements else read_query_file(name)
        if included == NOTHING:
            continue
        indent = " " * (len(line) - len(line.lstrip()))
        body = expand_includes(included, replacements).rstrip()
        if before.strip():
            lines += [before.rstrip(), textwrap.indent(body, indent + "  "), indent + after.strip()]
        else:
            lines.append(textwrap.indent(body, indent))
    return "\n".join(lines) + "\n"


def build_query(
    name: str, gold: str, system: str = NO_SYSTEM, replacements: Mapping[str, str] | None = None
) -> str:
    """A counting query over the two graphs with these IRIs.

    As written, the files find their graphs by the names of the sets, so that a named query needs
    no IRIs. Here each `GRAPH ?goldSet` and `GRAPH ?systemSet` gets its IRI, which is quicker.
    """
    gold, system = format_iri(gold), format_iri(system)
    graphs = {
        "verdicts/gold-set": f"VALUES ?goldSet {{ {gold} }}",
        "verdicts/both-sets": f"VALUES (?goldSet ?systemSet) {{ ({gold} {system}) }}",
    }
    text = expand_includes(read_query_file(name), {**graphs, **(replacements or {})})
    iris = {"goldSet": gold, "systemSet": system}
    return add_prefixes(_GRAPH.sub(lambda found: f"GRAPH {iris[found[1]]}", text))


def build_verdict_queries(
    name: str, gold: str, systems: Sequence[str], top: int, replacements: Mapping[str, str]
) -> list[str]:
    """A query that includes the verdicts: once for `NO_SYSTEM`, and once for each system."""
    limit = {"verdicts/top": f"{top:d}"}
    unanswered = {**replacements, "verdicts/all": "INCLUDE verdicts/unanswered"}
    answered = {**replacements, **limit, "verdicts/all": "INCLUDE verdicts/answered"}
    return [
        build_query(name, gold, NO_SYSTEM, unanswered),
        *(build_query(name, gold, system, answered) for system in systems),
    ]
