"""Getting a published set back from a store, to do here what cannot be done there."""

from collections.abc import Sequence

from pyoxigraph import RdfFormat, parse

from nifcat.corpus.model import Corpus
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.rdf.namespaces import DERIVED
from nifcat.rdf.terms import format_iri
from nifcat.runtime.feedback import track_step
from nifcat.sparql.endpoint import Endpoint, connect
from nifcat.sparql.paging import format_term
from nifcat.sparql.queries import Row


def fetch_triples(endpoint: Endpoint, graph: str, condition: str) -> str:
    """The triples `?s ?p ?o` of a graph that meet a SPARQL condition, as sorted N-Triples."""
    pattern = f"GRAPH {format_iri(graph)} {{ ?s ?p ?o }} FILTER({condition})"
    found = endpoint.query(f"SELECT ?s ?p ?o WHERE {{ {pattern} }}")
    lines = (" ".join(format_term(row[name]) for name in "spo") for row in found.bindings)
    return "".join(f"{line} .\n" for line in sorted(lines))


def fetch_graph(endpoint: Endpoint, published: Row) -> Graph:
    """The triples of a set, given its row among the `Endpoint.sets`."""
    with track_step(f"Fetching {published['name']}"):
        unwanted = ", ".join(sorted(DERIVED))
        triples = fetch_triples(endpoint, published["graph"], f"?p NOT IN ({unwanted})")
        return Graph.from_quads(parse(triples, RdfFormat.N_TRIPLES, lenient=True))


def fetch_corpus(endpoint: Endpoint, published: Row, options: ReadOptions) -> Corpus:
    reading = start_reading(options)
    corpus = read_graph(fetch_graph(endpoint, published), published["name"], reading)
    corpus.arguments = (published["name"], "--endpoint", str(endpoint))
    return reading.complete(corpus)


def fetch_named(
    endpoint: Endpoint | str, names: Sequence[str], options: ReadOptions
) -> list[Corpus]:
    """The published sets with these names or IRIs."""
    store = connect(endpoint)
    published = store.find(names, start_reading(options).vocabulary.graphs())
    return [fetch_corpus(store, about, options) for about in published]
