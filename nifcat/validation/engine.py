"""The fast engine: each shape's query, run on the embedded store a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pyoxigraph import RdfFormat, Store

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.rdf import namespaces as ns
from nifcat.runtime.feedback import track
from nifcat.sparql import embedded
from nifcat.sparql.answers import Answer
from nifcat.sparql.queries import Row
from nifcat.validation.background import write_background
from nifcat.validation.batch_terms import name_if_blank, restore_blank_node
from nifcat.validation.batches import Batch, make_batches
from nifcat.validation.findings import BLANK_VALUE, UnplacedFinding
from nifcat.validation.index.writing import Index, IndexBatch
from nifcat.validation.rules import WHOLE_SET, Shape
from nifcat.validation.stand_ins import StandIn, read_stand_in


class CompiledShape(NamedTuple):
    shape: Shape
    query: str


class BatchRows(NamedTuple):
    by_rule: dict[str, list[Row]]
    size: int
    """The size of the batch, for the progress display."""


def check_graph(
    graph: Graph, compiled: list[CompiledShape], vocabulary: Vocabulary
) -> set[UnplacedFinding]:
    found: dict[str, set[UnplacedFinding]] = {}
    for rows in run_queries(graph, compiled, vocabulary):
        for shape, _ in compiled:
            name = shape.rule.name
            in_batch = read_findings(shape, rows.by_rule[name])
            if name not in found:
                found[name] = in_batch
            elif shape.get("rule:absence"):
                found[name] &= in_batch  # The set lacks only what every batch lacks.
            else:
                found[name] |= in_batch
    return set().union(*found.values())


def check_index(index: Index, compiled: Sequence[CompiledShape]) -> set[UnplacedFinding]:
    def run_on(batch: IndexBatch) -> tuple[set[UnplacedFinding], int]:
        store = Store()
        store.load(batch.turtle, RdfFormat.TURTLE, lenient=True)
        found = [read_findings(shape, _select(store, q)) for shape, q in compiled]
        return set().union(*found), batch.size

    done = embedded.map_in_threads(run_on, index.write(name_if_blank))
    tracked = track("Checking names", done, index.size, size=lambda result: result[1])
    return set().union(*(found for found, _ in tracked))


def run_queries(
    graph: Graph, compiled: Sequence[CompiledShape], vocabulary: Vocabulary
) -> Iterator[BatchRows]:
    """Run every shape's query on each batch of the graph."""
    background = write_background(vocabulary, graph)
    # The rules that need the real contexts come first, since a swap is never undone. Overlap
    # groups come last, since they replace every context, whether it is real or a window.
    stages: dict[StandIn | None, dict[str, str]] = {stage: {} for stage in (None, *StandIn)}
    for shape, query in compiled:
        stages[read_stand_in(shape)][shape.rule.name] = query

    def run_on(batch: Batch) -> BatchRows:
        store = Store()
        store.load(background + batch.turtle, RdfFormat.TURTLE, lenient=True)
        store.extend(batch.texts)
        rows = {}
        for stand_in, queries in stages.items():
            if stand_in and queries and (swap := batch.swaps[stand_in]):
                store.update(swap.deletion)
                store.load(swap.turtle, RdfFormat.TURTLE, lenient=True)
                store.extend(swap.quads)
            for name, query in queries.items():
                rows[name] = _select(store, query)
        return BatchRows(by_rule=rows, size=batch.size)

    # The units that nifcat writes have nifcat:inSet, and are counted with their spans.
    total = sum(ns.IN_SET not in node.layout.present for node in graph.nodes.values())
    done = embedded.map_in_threads(run_on, make_batches(graph))
    return track("Checking", done, total, size=lambda rows: rows.size)


def _select(store: Store, query: str) -> list[Row]:
    answer = Answer.of(store.query(query))
    for value in (row["value"] for row in answer.bindings if "value" in row):
        if value["type"] == "bnode" or restore_blank_node(value["value"]) != value["value"]:
            value["value"] = BLANK_VALUE
    return answer.rows


def read_findings(shape: Shape, rows: Iterable[Row]) -> set[UnplacedFinding]:
    """The findings in the rows of a shape's query."""
    usual_path = shape.get("sh:path")
    return {
        UnplacedFinding(
            rule=shape.rule.name,
            node=restore_blank_node(row.get("this", WHOLE_SET)),
            message=shape.format_message(row),
            path=row.get("path", usual_path),
            value=row.get("value"),
        )
        for row in rows
    }
