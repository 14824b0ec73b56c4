"""The fast engine: each shape's query, on the embedded store."""

from collections.abc import Iterable, Mapping

from pyoxigraph import Literal, NamedNode

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.feedback import track
from nifcat.sparql import embedded
from nifcat.sparql.queries import Row
from nifcat.validation.batches import BLANK, HOME, NEAR, Batch, batches
from nifcat.validation.rules import WHOLE_SET, Result, Shape

_SUBSTR, _STRLEN = NamedNode("urn:nifcat:substr"), NamedNode("urn:nifcat:strlen")


def vocabulary_triples(vocabulary: Vocabulary, graph: Graph) -> str:
    """What the rules need of the vocabulary, with the tags that this graph spells its own way."""
    classes = {(n[ns.TYPE], n[ns.CLASS]) for n in graph.nodes.values()}
    terms = {term for pair in classes for group in pair for term in group if term[0] == "<"}
    spellings = {(vocabulary.as_category(term[1:-1]), term) for term in terms}
    spelling = ns.expand_term("nifcat:spelling")
    return vocabulary.turtle() + "".join(
        f"<{category}> {spelling} {term} .\n"
        for category, term in spellings
        if category in vocabulary.categories
    )


def run_queries(
    graph: Graph, queries: Mapping[str, str], vocabulary: Vocabulary
) -> Iterable[dict[str, list[Row]]]:
    """For each batch of the graph, the rows of each query."""
    # The header again, in case a module gave one of its prefixes another meaning.
    background = vocabulary_triples(vocabulary, graph) + turtle.format_prefixes()
    paired = {name: _within_groups(query) for name, query in queries.items()}

    def job(batch: Batch) -> tuple[dict[str, list[Row]], int]:
        if not batch.long_texts:
            select = embedded.load({"": background + batch.turtle})
            return {name: select(query) for name, query in paired.items()}, batch.nodes
        select = embedded.load({"": background + batch.turtle}, _text_functions(batch.long_texts))
        return {name: select(_outside(query)) for name, query in paired.items()}, batch.nodes

    total = sum(ns.IN_SET not in node.layout.present for node in graph.nodes.values())
    done = embedded.map_in_threads(job, batches(graph))
    return (rows for rows, _ in track("Checking", done, total, lambda result: result[1]))


def _within_groups(query: str) -> str:
    for span, predicate in (("?this", HOME), ("?other", NEAR)):
        query = query.replace(
            f"{span} nif:referenceContext ?sharedContext", f"{span} {predicate} ?sharedContext"
        )
    return query


def _outside(query: str) -> str:
    query = query.replace("SUBSTR(STR(?text)", f"{_SUBSTR}(STR(?text)")
    return query.replace("STRLEN(STR(?text)", f"{_STRLEN}(STR(?text)")


def _text_functions(long_texts: dict[str, str]) -> embedded.Functions:
    """SUBSTR and STRLEN for texts that the store holds only a stand-in for."""

    def substr(text: Literal, start: Literal, length: Literal) -> Literal | None:
        first, size = int(start.value) - 1, int(length.value)
        if first < 0 or size < 0:
            return None
        return Literal(long_texts.get(text.value, text.value)[first : first + size])

    def strlen(text: Literal) -> Literal:
        return Literal(len(long_texts.get(text.value, text.value)))

    return {_SUBSTR: substr, _STRLEN: strlen}


def results_of(shape: Shape, rows: Iterable[Row]) -> set[Result]:
    def restored(value: str) -> str:
        return "_:" + value.removeprefix(BLANK) if value.startswith(BLANK) else value

    return {
        Result(
            shape.rule.name,
            restored(row.get("this", WHOLE_SET[1:-1])),
            shape.message(row),
            row.get("path", shape.first("sh:path")),
            row.get("value"),
        )
        for row in rows
    }


def check(graph: Graph, compiled: list[tuple[Shape, str]], vocabulary: Vocabulary) -> set[Result]:
    queries = {shape.rule.name: query for shape, query in compiled}
    found: dict[str, set[Result]] = {}
    for rows in run_queries(graph, queries, vocabulary):
        for shape, _ in compiled:
            results = results_of(shape, rows[shape.rule.name])
            so_far = found.setdefault(shape.rule.name, results)
            if shape.first("rule:absence"):
                so_far &= results
            else:
                so_far |= results
    return set().union(*found.values())
