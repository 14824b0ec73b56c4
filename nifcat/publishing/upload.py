"""Replacing named graphs on an endpoint, so that a failure leaves the old ones whole."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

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
_STAGING = "urn:nifcat:staging:"
_MARKS = expand_term("nifcat:AnnotationSet"), expand_term("nifcat:PublishedGraph")


def metadata_graph(dataset: Dataset) -> str:
    return f"{dataset.iri}/metadata"


def upload(
    datasets: Sequence[Dataset],
    endpoint: Endpoint,
    publication: Publication,
    vocabulary: Vocabulary,
) -> None:
    """Stage and count every graph, and only then swap them in."""
    graphs = {name: [_marked(name, text)] for name, text in vocabulary.graphs().items()}
    sizes = {name: turtle.count_triples(pieces) for name, pieces in graphs.items()}
    for dataset in datasets:
        # A blank node's label means nothing beyond one request, so each gets an IRI.
        statements = list(dataset.turtle(name_blanks=True))
        sizes[dataset.iri] = turtle.count_triples(statements)
        graphs[dataset.iri] = list(_pieces(statements))
        about = metadata.HEADER + metadata.describe(
            dataset, publication, sizes[dataset.iri], (), str(endpoint)
        )
        name = metadata_graph(dataset)
        graphs[name] = [_marked(name, about)]
        sizes[name] = turtle.count_triples(graphs[name])
    for name in graphs:
        _check_ownership(endpoint, name)

    # Every run stages the vocabulary, so staging graphs go by the run's first set too.
    staged: dict[str, str] = {}
    try:
        for name, pieces in graphs.items():
            shared = datasets[0].iri if name in vocabulary.graphs() else ""
            prefix = f"{_STAGING}{digest(name + shared, 8)}:"
            _drop_leftovers(endpoint, name, prefix)
            staged[name] = prefix + secrets.token_hex(8)
            for piece in track(f"Uploading {name}", pieces, len(pieces)):
                endpoint.append(staged[name], piece.encode())
            _check_count(endpoint, staged[name], name, pieces, sizes[name])
        for name in track("Swapping graphs in", graphs, len(graphs)):
            if not endpoint.query(
                f"ASK {{ GRAPH {format_iri(staged[name])} {{ ?s ?p ?o }} }}"
            ).truth:
                raise ServiceError(f"another run is publishing {name} too. Let it finish.")
            # Neither repeated nor cleaned up after: either could empty a graph that was moved.
            endpoint.update(
                f"MOVE {format_iri(staged.pop(name))} TO {format_iri(name)}", retry=False
            )
    finally:
        with suppress(ServiceError), track_step("Cleaning up"):
            for staging in staged.values():
                endpoint.update(f"DROP SILENT GRAPH {format_iri(staging)}", retry=False)


def _marked(name: str, text: str) -> str:
    return f"{text}\n{format_iri(name)} a {_MARKS[1]} .\n"


def _pieces(statements: list[str]) -> Iterator[str]:
    header, *rest = statements
    piece, size = [header], 0
    for statement in rest:
        if size > PIECE:
            yield "".join(piece)
            piece, size = [header], 0
        piece.append(statement)
        size += len(statement)
    yield "".join(piece)


def _check_ownership(endpoint: Endpoint, name: str) -> None:
    def holds(pattern: str) -> bool:
        return bool(
            endpoint.select(
                f"SELECT * WHERE {{ GRAPH {format_iri(name)} {{ {pattern} }} }} LIMIT 1"
            )
        )

    mark = f"{format_iri(name)} a ?mark FILTER(?mark IN ({', '.join(_MARKS)}))"
    if holds("?s ?p ?o") and not holds(mark):
        raise ServiceError(
            f"{endpoint} already has a graph {name} that nifcat did not publish. Nothing was "
            "changed. Choose another set name or --base."
        )


def _drop_leftovers(endpoint: Endpoint, name: str, prefix: str) -> None:
    """A run that was killed leaves its staging graph behind."""
    for row in endpoint.select(
        f"SELECT DISTINCT ?g WHERE {{ GRAPH ?g {{ {format_iri(name)} a ?mark }} }}"
    ):
        if row["g"].startswith(prefix):
            endpoint.update(f"DROP SILENT GRAPH {format_iri(row['g'])}")


def _check_count(
    endpoint: Endpoint, staging: str, name: str, pieces: Iterable[str], sent: int
) -> None:
    rows = endpoint.select(
        f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH {format_iri(staging)} {{ ?s ?p ?o }} }}"
    )
    stored = int(rows[0]["n"]) if rows else 0
    if stored == sent:
        return
    # A store may merge literals of equal value, such as 0.5 and 0.50, as the embedded one does.
    merged = Store()
    for piece in pieces:
        merged.load(piece, RdfFormat.TURTLE)
    if not len(merged) <= stored <= sent:
        raise ServiceError(
            f"{endpoint} stored {stored:,} of the {sent:,} triples of {name}. Nothing was changed."
        )
