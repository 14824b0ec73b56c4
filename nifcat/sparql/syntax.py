"""The little of SPARQL's syntax that paging and prefixes need. Stores do the real parsing."""

import re
from typing import NamedTuple

from nifcat.rdf.namespaces import PREFIXES

_GAP = r"(?:\s|#[^\n]*+)*+"
"""Any run of white space and comments."""
_DECLARATION = rf"(?:BASE|PREFIX{_GAP}[^\s:]*:){_GAP}<[^>]*>"
_PROLOGUE = re.compile(rf"(?:{_GAP}{_DECLARATION})*+{_GAP}", re.IGNORECASE)
_FROM_CLAUSE = re.compile(r"(?<![\w?$])FROM\s+(?:NAMED\s+)?(?:<[^>]*>|[^\s{]+)", re.IGNORECASE)
_FROM_ADDRESS = re.compile(r"FROM\s*(NAMED\s*)?<([a-z][\w+.-]*:[^>]*)>", re.IGNORECASE)
_NOT_CODE = re.compile(
    "|".join(
        [
            r'"""(?:\\.|[^\\])*?"""',  # The four ways to quote a string
            r"'''(?:\\.|[^\\])*?'''",
            r'"(?:\\.|[^"\\\n])*+"',
            r"'(?:\\.|[^'\\\n])*+'",
            r'<[^<>"{}|^`\s]*+>',  # An IRI
            r"#[^\n]*",  # A comment
        ]
    )
)


class QueryParts(NamedTuple):
    prologue: str
    """The BASE and PREFIX declarations."""
    form: str
    """`SELECT`, `CONSTRUCT`, `ASK`, `DESCRIBE`, or whatever word the body starts with."""
    body: str

    @property
    def gives_triples(self) -> bool:
        return self.form in ("CONSTRUCT", "DESCRIBE")


def split_query(query: str) -> QueryParts:
    prologue = _PROLOGUE.match(query)
    start = prologue.end() if prologue else 0
    first_word = re.match(r"[A-Za-z]+", query[start:])
    form = first_word[0].upper() if first_word else ""
    return QueryParts(query[:start], form, query[start:])


def mask_literals(query: str) -> str:
    """Blank out strings, IRIs and comments, so that a search finds only the query's own words."""
    return _NOT_CODE.sub(lambda token: " " * len(token[0]), query)


def names_graphs(query: str) -> bool:
    """Whether the query chooses graphs itself, with GRAPH or FROM."""
    return bool(re.search(r"(?<![?$:])\b(GRAPH|FROM)\b", mask_literals(query), re.IGNORECASE))


def add_prefixes(query: str) -> str:
    """Declare the usual prefixes that the query uses, on its first line to keep line numbers."""
    code = mask_literals(query)
    used = set(re.findall(r"(?<![\w:])([a-z]+):", code))
    declared = set(re.findall(r"(?i:PREFIX)\s*(\w+):", code))
    missing = sorted((used - declared) & PREFIXES.keys())
    return "".join(f"PREFIX {prefix}: <{PREFIXES[prefix]}> " for prefix in missing) + query


def split_construct(body: str) -> tuple[str, str]:
    """Split a CONSTRUCT query into its template, with the braces, and what selects solutions."""
    code = mask_literals(body)
    start, end = code.index("{"), code.index("}") + 1
    template = body[start:end]
    # In the short form, CONSTRUCT WHERE { … }, the template is the pattern too.
    if "WHERE" in code[:start].upper():
        return template, body[len("CONSTRUCT") :]
    return template, body[end:]


def split_dataset(body: str) -> tuple[str, str]:
    """Split a query into its FROM clauses, which a subquery may not have, and the rest."""
    brace = mask_literals(body).find("{")
    head, pattern = body[:brace], body[brace:]
    return " ".join(_FROM_CLAUSE.findall(head)), _FROM_CLAUSE.sub(" ", head) + pattern


def list_dataset(query: str) -> list[tuple[str, str]]:
    """The FROM clauses as parameters of the protocol, if they all give absolute IRIs."""
    code, parameters = mask_literals(query), []
    for keyword in re.finditer(r"(?<![\w?$:])FROM(?![\w:])", code, re.IGNORECASE):
        clause = _FROM_ADDRESS.match(query, keyword.start())
        if not clause:
            return []
        parameters.append(("named-graph-uri" if clause[1] else "default-graph-uri", clause[2]))
    return parameters
