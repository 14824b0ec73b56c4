"""Choosing the format of a response by the request's Accept header."""

from collections.abc import Collection, Iterable

from flask import Response, request
from pyoxigraph import QueryResultsFormat, RdfFormat, Triple, parse
from werkzeug.datastructures import MIMEAccept
from werkzeug.exceptions import NotAcceptable

from nifcat.rdf import turtle

RESULTS_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
RDF_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
}


def choose_media_type(offers: Collection[str]) -> str:
    """Pick the offer that the client likes best. A browser gets the first."""
    # A parameter such as charset changes nothing here, and would keep a type from matching.
    accepted = MIMEAccept([(name.partition(";")[0], q) for name, q in request.accept_mimetypes])
    if not accepted or accepted.best == "text/html":
        return next(iter(offers))
    chosen = accepted.best_match(offers)
    if chosen is None:
        raise NotAcceptable(f"This answer comes as {', '.join(offers)}.")
    return chosen


def wants_page() -> bool:
    """Whether the client prefers HTML to RDF."""
    return request.accept_mimetypes.best_match([*RDF_FORMATS, "text/html"]) == "text/html"


def respond_with_triples(triples: Iterable[Triple]) -> Response:
    media_type = choose_media_type(RDF_FORMATS)
    prefixes = (*turtle.NIF_PREFIXES, "sd", "void")
    content = turtle.serialize_triples(list(triples), prefixes, RDF_FORMATS[media_type])
    return Response(content, mimetype=media_type)


def respond_with_turtle(text: str) -> Response:
    """Respond with the triples of this Turtle, in whichever syntax the client likes best."""
    return respond_with_triples([quad.triple for quad in parse(text, RdfFormat.TURTLE)])
