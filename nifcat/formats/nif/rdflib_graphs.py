"""Handing graphs to rdflib, which is slow to import and so has a module of its own."""

from functools import cache

import rdflib

from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.nodes import read_datatype
from nifcat.rdf.namespaces import DERIVED
from nifcat.rdf.terms import read_language, read_value


def to_rdflib_graph(*graphs: Graph) -> rdflib.Graph:
    """The union of the graphs, without the properties that nifcat's writer derives."""
    convert = cache(_convert_term)
    union = rdflib.Graph()
    for graph in graphs:
        for node in graph.nodes.values():
            for predicate, value in node.others(DERIVED):
                union.add((convert(node.subject), convert(predicate), convert(value)))
    return union


def _convert_term(term: str) -> rdflib.term.Node:
    if term[0] == "<":
        return rdflib.URIRef(read_value(term))
    if term[0] == "_":
        return rdflib.BNode(term.removeprefix("_:"))
    # A literal is left as it was written, since the rules check how it is written.
    return rdflib.Literal(
        read_value(term), lang=read_language(term), datatype=read_datatype(term), normalize=False
    )
