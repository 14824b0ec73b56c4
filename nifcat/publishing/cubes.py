"""Scores, as `evaluate --format turtle` wrote them, among the sets that are published."""

import re
from collections.abc import Iterator

from nifcat.formats.files import SetFiles
from nifcat.formats.nif.graph import Graph
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.scoring.printing.cube import SCORES

_CUBE = ns.expand_term("qb:DataSet")
_PUBLISHED_GRAPH = ns.expand_term("nifcat:PublishedGraph")
_MINTED = re.compile(rf"^<(?:{SCORES}|[^#]*#scores=)")


def read_cube(files: SetFiles) -> Graph | None:
    """The triples of these files, if they hold scores and no annotations."""
    # A look at the prefixes saves parsing every ordinary set twice.
    if not files.is_rdf or ns.PREFIXES["qb"] not in next(files.files[0].source.pieces(), ""):
        return None
    graph = files.parse_graph()
    nodes = graph.nodes.values()
    if any(node[ns.LINK] for node in nodes) or not any(_CUBE in node[ns.TYPE] for node in nodes):
        return None
    return graph


def format_published_cube(
    cube: Graph, iri: str, licence: str | None, *, rename: bool
) -> Iterator[str]:
    """The cube as the dataset `iri`. With `rename`, its nodes become fragments of that IRI."""

    def name(term: str) -> str:
        return _MINTED.sub(lambda _: f"<{iri}#scores=", term) if rename else term

    yield turtle.format_prefixes()
    rights = [f"dct:license {licence}"] if licence else []
    yield turtle.format_block(f"<{iri}>", ["a nifcat:PublishedGraph", *rights])
    for subject, node in sorted(cube.nodes.items()):
        if _PUBLISHED_GRAPH not in node[ns.TYPE]:
            statements = sorted({(p, name(value)) for p, value in node.others(frozenset())})
            yield turtle.format_block(name(subject), turtle.format_properties(statements))
