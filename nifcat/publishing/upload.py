"""Replacing named graphs on an endpoint, so that a failure leaves the old ones whole.

Each graph is first uploaded to a staging graph and counted there. Only when all of them are whole
is each moved into place.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pyoxigraph import RdfFormat, Store

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import expand_term
from nifcat.rdf.terms import format_iri
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import track, track_step
from nifcat.sparql.endpoint import Endpoint

PIECE = 2_000_000
"""Bytes in one request. Virtuoso can hang on a body of 20 MB."""

# A graph that nifcat published says of itself that it is one of these.
_ANNOTATION_SET = expand_term("nifcat:AnnotationSet")
_PUBLISHED_GRAPH = expand_term("nifcat:PublishedGraph")


class _Upload(NamedTuple):
    """One named graph, ready to send."""

    iri: str
    pieces: list[str]
    """A Turtle document for each request."""
    triples: int
    staging_prefix: str
    """What its staging graph's IRI starts with in every run, so that leftovers can be found."""


def upload(
    datasets: Sequence[Dataset],
    endpoint: Endpoint,
    publication: Publication,
    vocabulary: Vocabulary,
) -> None:
    """Replace the graphs of the vocabulary, of the datasets and of their metadata."""
    graphs = list(_prepare_vocabulary(vocabulary, datasets[0]))
    for dataset in datasets:
        graphs += _prepare_dataset(dataset, publication, endpoint)
    for graph in graphs:
        _check_ownership(endpoint, graph.iri)

    staging: dict[str, str] = {}
    try:
        for graph in graphs:
            _drop_leftovers(endpoint, graph)
            staging[graph.iri] = graph.staging_prefix + secrets.token_hex(8)
            for piece in track(f"Uploading {graph.iri}", graph.pieces, len(graph.pieces)):
                endpoint.append(staging[graph.iri], piece.encode())
            _check_count(endpoint, graph, staging[graph.iri])
        for graph in track("Swapping graphs in", graphs, len(graphs)):
            if not endpoint.query(f"ASK {{ GRAPH <{staging[graph.iri]}> {{ ?s ?p ?o }} }}").truth:
                raise ServiceError(f"another run is publishing {graph.iri} too. Let it finish.")
            # A MOVE whose reply is lost may still be running. To repeat it, or to drop its source
            # below, could then leave the graph empty.
            source = staging.pop(graph.iri)
            endpoint.update(f"MOVE <{source}> TO {format_iri(graph.iri)}", retry=False)
    finally:
        with suppress(ServiceError), track_step("Cleaning up"):
            for unmoved in staging.values():
                endpoint.update(f"DROP SILENT GRAPH <{unmoved}>", retry=False)


def _prepare_vocabulary(vocabulary: Vocabulary, first: Dataset) -> Iterator[_Upload]:
    # Every run uploads the vocabulary. Staging it under the name of the run's first set keeps
    # runs for different sets from taking each other's staging graphs for leftovers.
    for iri, text in vocabulary.graphs().items():
        yield _prepare_text(iri, text, _make_staging_prefix(iri + first.iri))


def _prepare_dataset(
    dataset: Dataset, publication: Publication, endpoint: Endpoint
) -> Iterator[_Upload]:
    # A blank node's label means nothing beyond one request, so each gets an IRI.
    blocks = list(dataset.turtle(name_blanks=True))
    triples = turtle.count_triples(blocks)
    yield _Upload(
        dataset.iri, list(_join_blocks(blocks)), triples, _make_staging_prefix(dataset.iri)
    )
    about = metadata.describe_dataset(dataset, publication, triples=triples, endpoint=str(endpoint))
    iri = f"{dataset.iri}/metadata"
    yield _prepare_text(iri, metadata.HEADER + about, _make_staging_prefix(iri))


def _prepare_text(iri: str, text: str, staging_prefix: str) -> _Upload:
    """Make a small graph of Turtle, and mark it as nifcat's."""
    pieces = [f"{text}\n{format_iri(iri)} a {_PUBLISHED_GRAPH} .\n"]
    return _Upload(iri, pieces, turtle.count_triples(pieces), staging_prefix)


def _make_staging_prefix(name: str) -> str:
    return f"urn:nifcat:staging:{digest(name, 8)}:"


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
        if row["g"].startswith(graph.staging_prefix):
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
