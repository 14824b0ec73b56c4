"""Replacing named graphs on an endpoint, so that a failure leaves the old ones whole.

Each graph is first uploaded to a staging graph and counted there. Only when all of them are whole
is each moved into place. The store is locked meanwhile, so that two runs take turns.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pyoxigraph import RdfFormat, Store

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.earlier_metadata import fetch_publication
from nifcat.publishing.publication import Publication
from nifcat.publishing.store_lock import Claim, lock_store
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import track, track_step
from nifcat.sparql.endpoint import Endpoint

PIECE = 2_000_000
"""Bytes in one request. Virtuoso can hang on a body of 20 MB."""
_STAGING = "urn:nifcat:staging:"

# A graph that nifcat published says of itself that it is one of these.
_ANNOTATION_SET = expand_term("nifcat:AnnotationSet")
_PUBLISHED_GRAPH = expand_term("nifcat:PublishedGraph")


class _Upload(NamedTuple):
    """One named graph, ready to send."""

    iri: str
    pieces: list[str]
    """A Turtle document for each request."""
    triples: int


def upload(
    datasets: Sequence[Dataset],
    endpoint: Endpoint,
    publication: Publication,
    vocabulary: Vocabulary,
) -> None:
    """Replace the graphs of the vocabulary, of the datasets and of their metadata."""
    graphs = [_prepare_text(iri, text) for iri, text in vocabulary.graphs().items()]
    for dataset in datasets:
        graphs += _prepare_dataset(dataset, publication, endpoint)
    for graph in graphs:
        _check_ownership(endpoint, graph.iri)
    with lock_store(endpoint) as claim:
        _replace_graphs(graphs, endpoint, claim)


def remove_sets(iris: Sequence[str], endpoint: Endpoint) -> None:
    """Drop the graphs of these published sets, and those of their metadata."""
    with lock_store(endpoint):
        for iri in iris:
            _check_ownership(endpoint, metadata.name_metadata_graph(iri))
            for graph in (iri, metadata.name_metadata_graph(iri)):
                endpoint.update(f"DROP SILENT GRAPH {format_iri(graph)}")


def _replace_graphs(graphs: Sequence[_Upload], endpoint: Endpoint, claim: Claim) -> None:
    staging: dict[str, str] = {}
    try:
        for graph in graphs:
            _drop_leftovers(endpoint, graph)
            staging[graph.iri] = _STAGING + secrets.token_hex(8)
            for piece in track(f"Uploading {graph.iri}", graph.pieces, len(graph.pieces)):
                endpoint.append(staging[graph.iri], piece.encode())
            _check_count(endpoint, graph, staging[graph.iri])
        for graph in track("Swapping graphs in", graphs, len(graphs)):
            claim.check()
            # A MOVE whose reply is lost may still be running. To repeat it, or to drop its source
            # below, could then leave the graph empty.
            source = staging.pop(graph.iri)
            endpoint.update(f"MOVE <{source}> TO {format_iri(graph.iri)}", retry=False)
    finally:
        with suppress(ServiceError), track_step("Cleaning up"):
            for unmoved in staging.values():
                endpoint.update(f"DROP SILENT GRAPH <{unmoved}>", retry=False)


def _prepare_dataset(
    dataset: Dataset, publication: Publication, endpoint: Endpoint
) -> Iterator[_Upload]:
    publication = fetch_publication(endpoint, dataset.iri, dataset.name).override_with(publication)
    # A blank node's label means nothing beyond one request, so each gets an IRI.
    blocks = list(dataset.turtle(publication, name_blanks=True))
    triples = turtle.count_triples(blocks)
    yield _Upload(dataset.iri, list(_join_blocks(blocks)), triples)
    about = metadata.describe_dataset(dataset.make_record(triples), publication, str(endpoint))
    yield _prepare_text(metadata.name_metadata_graph(dataset.iri), metadata.HEADER + about)


def _prepare_text(iri: str, text: str) -> _Upload:
    """Make a small graph of Turtle, and mark it as nifcat's."""
    pieces = [f"{text}\n{format_iri(iri)} a {_PUBLISHED_GRAPH} .\n"]
    return _Upload(iri, pieces, turtle.count_triples(pieces))


def _join_blocks(blocks: list[str]) -> Iterator[str]:
    """Join Turtle blocks into pieces of about `PIECE` bytes. Each repeats the prefixes."""
    prefixes, *statements = blocks
    piece, size = [prefixes], 0
    for statement in statements:
        if size > PIECE:
            yield "".join(piece)
            piece, size = [prefixes], 0
        piece.append(statement)
        size += len(statement)
    yield "".join(piece)


def _check_ownership(endpoint: Endpoint, iri: str) -> None:
    graph = format_iri(iri)

    def holds(pattern: str) -> bool:
        return bool(endpoint.select(f"SELECT * WHERE {{ GRAPH {graph} {{ {pattern} }} }} LIMIT 1"))

    mark = f"{graph} a ?mark FILTER(?mark IN ({_ANNOTATION_SET}, {_PUBLISHED_GRAPH}))"
    if holds("?s ?p ?o") and not holds(mark):
        raise ServiceError(
            f"{endpoint} already has a graph {iri} that nifcat did not publish. Nothing was "
            "changed. Choose another set name or --base."
        )


def _drop_leftovers(endpoint: Endpoint, graph: _Upload) -> None:
    """A run that was killed leaves its staging graph behind."""
    query = f"SELECT DISTINCT ?g WHERE {{ GRAPH ?g {{ {format_iri(graph.iri)} a ?mark }} }}"
    for row in endpoint.select(query):
        if row["g"].startswith(_STAGING):
            endpoint.update(f"DROP SILENT GRAPH {format_iri(row['g'])}")


def _check_count(endpoint: Endpoint, graph: _Upload, staging: str) -> None:
    rows = endpoint.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH <{staging}> {{ ?s ?p ?o }} }}")
    stored = int(rows[0]["n"]) if rows else 0
    if stored == graph.triples:
        return
    # A store may merge literals of equal value, such as 0.5 and 0.50, as the embedded one does.
    merged = Store()
    for piece in graph.pieces:
        merged.load(piece, RdfFormat.TURTLE)
    if not len(merged) <= stored <= graph.triples:
        raise ServiceError(
            f"{endpoint} stored {stored:,} of the {graph.triples:,} triples of {graph.iri}. "
            "Nothing was changed."
        )
