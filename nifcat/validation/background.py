"""The triples that every engine needs beside the data."""

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import read_value

_SPELLING = ns.expand_term("nifcat:spelling")


def write_background(vocabulary: Vocabulary, graph: Graph) -> str:
    """The vocabulary as Turtle, with a `nifcat:spelling` for each category as the graph spells it.

    Files put the older `el:` tags in namespaces of their own, which the ontology cannot list.
    """
    combinations = {node[ns.TYPE] + node[ns.CLASS] for node in graph.nodes.values()}
    classes = {term for combination in combinations for term in combination if term[0] == "<"}
    lines = [vocabulary.turtle()]
    for term in classes:
        category = vocabulary.as_category(read_value(term))
        if category in vocabulary.categories:
            lines.append(f"<{category}> {_SPELLING} {term} .")
    return "\n".join(lines) + "\n"
