from collections import defaultdict

from pyoxigraph import RdfFormat, parse

import nifcat


def load_quads(file, store):
    """Put what an earlier release had published into the store with this query URL."""
    triples = defaultdict(list)
    for quad in parse(path=file, format=RdfFormat.N_QUADS):
        triples[quad.graph_name.value].append(f"{quad.triple} .\n")
    endpoint = nifcat.Endpoint(store)
    for graph, lines in triples.items():
        endpoint.append(graph, "".join(lines).encode())
