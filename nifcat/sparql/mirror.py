"""Running queries here, on a copy of the triples that they need from a store.

The queries that judge answers nest aggregates several deep. Virtuoso 7 fails to compile some of
them, and gives wrong rows for others. So from Virtuoso nifcat asks only for triples.
"""

import re
from collections.abc import Sequence

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.rdf.namespaces import PREFIXES, expand_term
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.fetching import fetch_triples


def run_nested_queries(
    endpoint: Endpoint, queries: Sequence[str], graphs: Sequence[str]
) -> list[Answer]:
    """Answer nifcat's own queries, which name their terms by prefix and use only these graphs."""
    if not endpoint.is_virtuoso:
        return [endpoint.query(query, graphs) for query in queries]
    terms = ", ".join(sorted({term for query in queries for term in _list_terms(query)}))
    store = Store()
    for graph in graphs:
        triples = fetch_triples(endpoint, graph, f"?p IN ({terms})")
        store.load(triples, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph), lenient=True)
    return [Answer.of(store.query(query)) for query in queries]


def _list_terms(query: str) -> set[str]:
    """The terms that a query names by a prefix. All the properties that it reads are among them."""
    code = syntax.mask_literals(query)
    names = {found[0] for found in re.finditer(r"\b(\w+):\w+", code) if found[1] in PREFIXES}
    return set(map(expand_term, names | ({"rdf:type"} if re.search(r"\sa\s", code) else set())))
