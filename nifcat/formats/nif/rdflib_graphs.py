"""Graphs to and from rdflib, which is slow to import and so has a module of its own."""

from functools import cache

import rdflib
from rdflib.term import Node

from nifcat.formats.nif.graph import Graph
from nifcat.rdf.namespaces import DERIVED
from nifcat.rdf.terms import read_language, read_value


def _node(term: str) -> Node:
    if term[0] == "<":
        return rdflib.URIRef(term[1:-1])
    if term[0] == "_":
        return rdflib.BNode(term[2:])
    datatype = term[term.rindex('"') + 4 : -1] if term[-1] == ">" else None
    return rdflib.Literal(read_value(term), read_language(term), datatype, normalize=False)


def to_rdflib_graph(*graphs: Graph) -> rdflib.Graph:
    node_for = cache(_node)
    result = rdflib.Graph()
    for graph in graphs:
        for node in graph.nodes.values():
            for predicate, value in node.others(DERIVED):
                result.add((node_for(node.subject), node_for(predicate), node_for(value)))
    return result
