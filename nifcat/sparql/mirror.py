"""Running queries here, on a copy of the triples that they need from a store.

The queries that judge answers nest aggregates several deep. Virtuoso 7 fails to compile some of
them, and gives wrong rows for others. So from Virtuoso nifcat asks only for triples.
"""

import re
from collections.abc import Sequence

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import format_iri
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.paging import format_term


def run_nested_queries(
    endpoint: Endpoint, queries: Sequence[str], graphs: Sequence[str]
) -> list[Answer]:
    """Answer nifcat's own queries, which name their terms by prefix and use only these graphs."""
    if not endpoint.is_virtuoso:
        return [endpoint.query(query, graphs) for query in queries]
    terms = ", ".join(sorted({term for query in queries for term in _list_terms(query)}))
    store = Store()
    for graph in graphs:
        pattern = f"GRAPH {format_iri(graph)} {{ ?s ?p ?o }} FILTER(?p IN ({terms}))"
        found = endpoint.query(syntax.add_prefixes(f"SELECT ?s ?p ?o WHERE {{ {pattern} }}"))
        lines = (" ".join(format_term(row[name]) for name in "spo") for row in found.bindings)
        text = "".join(f"{line} .\n" for line in lines)
        store.load(text, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph), lenient=True)
    return [Answer.of(store.query(query)) for query in queries]


def _list_terms(query: str) -> set[str]:
    """The prefixed names in a query, among which are all the properties that it reads."""
    code = syntax.mask_literals(query)
    names = {found[0] for found in re.finditer(r"\b(\w+):\w+", code) if found[1] in PREFIXES}
    return names | ({"rdf:type"} if re.search(r"\sa\s", code) else set())
