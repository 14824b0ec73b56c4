"""Getting the whole answer from a server that may cut answers.

Virtuoso cuts at a row cap and says so in a header. Others cut or time out with no sign at all, so
every answer is held against a count of its rows.
"""

import json
from collections.abc import Sequence

from pyoxigraph import Store, Triple

from nifcat.rdf.terms import format_iri, format_literal
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import track_step
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer, Binding
from nifcat.sparql.protocol import QueryClient

_LEAST_CAP = 10
"""No server is taken to cut an answer with fewer triples than this."""


def fetch_all_solutions(client: QueryClient, query: str, graphs: Sequence[str]) -> Answer:
    """Run a SELECT or an ASK, and fetch the answer again in pages if it was cut."""
    answer = client.fetch_page(query, graphs)
    if answer.truth is not None:
        return answer
    parts = syntax.split_query(query)
    from_clauses, select = syntax.split_dataset(parts.body)
    columns = _format_variables(answer.variables)

    def select_from(subquery: str, projection: str, modifiers: str = "") -> Answer:
        where = f"WHERE {{ {{ {subquery}\n}} }}"
        outer = f"{parts.prologue}\nSELECT {projection} {from_clauses} {where} {modifiers}"
        return client.fetch_page(outer, graphs)

    def count_rows(subquery: str) -> int:
        rows = select_from(subquery, "(COUNT(*) AS ?_rows)").rows
        if not (rows and rows[0].get("_rows", "").isdecimal()):
            raise ServiceError(
                f"{client} gave no count by which to check that its answer is whole."
            )
        return int(rows[0]["_rows"])

    row_cap, total = len(answer.bindings), count_rows(select)
    if total <= row_cap:
        return answer
    if len((again := client.fetch_page(query, graphs)).bindings) >= total:
        return again  # Nothing was cut. The data changed between the query and its count.
    if not row_cap:
        raise ServiceError(f"{client} gave none of the {total:,} rows of an answer.")
    distinct = count_rows(f"SELECT DISTINCT {columns} WHERE {{ {{ {select}\n}} }}")
    bindings: list[Binding] = []
    with track_step("Paging", total) as step:
        for offset in range(0, total, row_cap):
            step.done = offset
            bindings += select_from(select, columns, f"OFFSET {offset} LIMIT {row_cap}").bindings
    # A server need not keep one order from page to page, so rows could be repeated or missed.
    if len(bindings) != total or _count_distinct(bindings) != distinct:
        raise ServiceError(
            f"{client} cuts answers at {row_cap:,} rows, and its pages do not add up to the "
            f"{total:,} rows of this one. Add an ORDER BY, or narrow the query."
        )
    return Answer(answer.variables, bindings)


def fetch_all_triples(client: QueryClient, query: str, graphs: Sequence[str]) -> list[Triple]:
    """Run a CONSTRUCT or a DESCRIBE. A CONSTRUCT that was cut is rebuilt from its solutions."""
    triples = client.fetch_triples(query, graphs)
    if not _may_be_cut(client, len(triples)):
        return triples
    parts = syntax.split_query(query)
    if parts.form == "DESCRIBE":
        raise ServiceError(f"{client} cut the answer short. Use CONSTRUCT, which can be paged.")
    template, selection = syntax.split_construct(parts.body)
    solutions = fetch_all_solutions(client, f"{parts.prologue}\nSELECT * {selection}", graphs)
    local_query = f"{parts.prologue}\nCONSTRUCT {template} WHERE {{ {_format_values(solutions)} }}"
    built = Answer.of(Store().query(local_query))
    return list(dict.fromkeys(built.triples or ()))


def _may_be_cut(client: QueryClient, triples: int) -> bool:
    """A graph cannot be counted. But if the server will give a few more rows, it was not cut."""
    if triples < _LEAST_CAP:
        return False
    wanted = triples + 2  # Virtuoso cuts a graph at one triple over its cap.
    digits = (f"VALUES ?d{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(len(str(wanted))))
    probe = f"SELECT ?d0 WHERE {{ {' '.join(digits)} }} LIMIT {wanted}"
    return len(client.fetch_page(probe).bindings) < wanted


def _count_distinct(bindings: list[Binding]) -> int:
    return len({json.dumps(binding, sort_keys=True) for binding in bindings})


def _format_variables(names: Sequence[str]) -> str:
    return " ".join(f"?{name}" for name in names)


def _format_values(solutions: Answer) -> str:
    """Write the solutions as a VALUES clause."""
    rows = []
    for binding in solutions.bindings:
        terms = " ".join(format_term(binding.get(name)) for name in solutions.variables)
        rows.append(f"({terms})\n")
    return f"VALUES ({_format_variables(solutions.variables)}) {{ {''.join(rows)} }}"


def format_term(term: dict[str, str] | None) -> str:
    if term is None:
        return "UNDEF"
    if term["type"] != "literal":
        # VALUES cannot hold a blank node. Virtuoso labels them with IRIs, which serve as well.
        return format_iri(term["value"])
    text = format_literal(term["value"], term.get("xml:lang"))
    return f"{text}^^{format_iri(term['datatype'])}" if "datatype" in term else text
