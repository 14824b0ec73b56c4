"""The little of SPARQL's syntax that paging and prefixes need. Stores do the real parsing."""

import re
from typing import NamedTuple

from nifcat.rdf.namespaces import PREFIXES

_GAP = r"(?:\s|#[^\n]*+)*+"
_PROLOGUE = re.compile(rf"(?:{_GAP}(?:BASE|PREFIX{_GAP}[^\s:]*:){_GAP}<[^>]*>)*+{_GAP}", re.I)
_OPAQUE = re.compile(
    r'"""(?:\\.|[^\\])*?"""' r"|'''(?:\\.|[^\\])*?'''" r'|"(?:\\.|[^"\\\n])*+"'
    r"|'(?:\\.|[^'\\\n])*+'" r'|<[^<>"{}|^`\s]*+>|#[^\n]*'
)  # fmt: skip


class Parts(NamedTuple):
    prologue: str
    form: str
    """`SELECT`, `CONSTRUCT`, `ASK`, `DESCRIBE`, or whatever word the text starts with."""
    body: str

    @property
    def gives_triples(self) -> bool:
        return self.form in ("CONSTRUCT", "DESCRIBE")


def split_query(query: str) -> Parts:
    prologue = _PROLOGUE.match(query)
    body = query[prologue.end() if prologue else 0 :]
    word = re.match(r"[A-Za-z]*", body)
    return Parts(query.removesuffix(body), word[0].upper() if word else "", body)


def mask_literals(query: str) -> str:
    """The text with its strings, IRIs and comments blanked out."""
    return _OPAQUE.sub(lambda token: " " * len(token[0]), query)


def names_graphs(query: str) -> bool:
    return bool(re.search(r"(?<![?$:])\b(GRAPH|FROM)\b", mask_literals(query), re.IGNORECASE))


def add_prefixes(query: str) -> str:
    """Declare the usual prefixes that the query uses, on its first line."""
    code = mask_literals(query)
    used = set(re.findall(r"(?<![\w:])([a-z]+):", code)) - set(
        re.findall(r"(?i:PREFIX)\s*(\w+):", code)
    )
    return "".join(f"PREFIX {p}: <{PREFIXES[p]}> " for p in sorted(used & PREFIXES.keys())) + query


def split_construct(body: str) -> tuple[str, str]:
    """The template of a CONSTRUCT query, with its braces, and what selects its solutions."""
    code = mask_literals(body)
    start, end = code.index("{"), code.index("}") + 1
    short_form = "WHERE" in code[:start].upper()
    return body[start:end], body[len("CONSTRUCT") if short_form else end :]


def split_dataset(body: str) -> tuple[str, str]:
    """A query's FROM clauses, which a subquery may not have, and the query without them."""
    head = mask_literals(body).find("{")
    clause = re.compile(r"(?<![\w?$])FROM\s+(?:NAMED\s+)?(?:<[^>]*>|[^\s{]+)", re.I)
    return " ".join(clause.findall(body[:head])), clause.sub(" ", body[:head]) + body[head:]
