"""The services that answer in NIF: any that speaks GERBIL's protocol, and FREME NER."""

import re
from collections.abc import Mapping
from typing import Any

from pyoxigraph import RdfFormat, parse

from nifcat.corpus.vocabulary import load_default_vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.nif.writer import format_offsets
from nifcat.formats.policy import Reading
from nifcat.linking.service import Failure, Found, Passage, Service
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_literal
from nifcat.runtime.digests import digest

_ACCEPT = "text/turtle, application/x-turtle;q=0.9"


def _ask_nif(passage: Passage, parameters: Mapping[str, str]) -> dict[str, Any]:
    # GERBIL's libraries expect an http IRI that ends in the offsets, and typed nodes.
    text, stem = passage.text, f"<http://example.org/nifcat/{digest(passage.text, 8)}#char="
    context = f"{stem}0,{len(text)}>"
    clauses = [
        "a nif:RFC5147String, nif:String, nif:Context",
        f"nif:isString {format_literal(text)}",
    ]
    body = turtle.format_prefixes(["nif", "xsd"]) + turtle.format_block(
        context, [*clauses, format_offsets(0, len(text))]
    )
    for begin, end in passage.spans or ():
        clauses = ["a nif:RFC5147String, nif:String, nif:Phrase", f"nif:referenceContext {context}"]
        clauses += [f"nif:anchorOf {format_literal(text[begin:end])}", format_offsets(begin, end)]
        body += turtle.format_block(f"{stem}{begin},{end}>", clauses)
    query = dict(parameters)
    headers = {
        "Content-Type": f"{query.pop('content-type', 'text/turtle')}; charset=UTF-8",
        "Accept": _ACCEPT,
    }
    return {"data": body.encode(), "params": query, "headers": headers}


def _read_nif(body: bytes, passage: Passage) -> list[Found]:
    graph = Graph.from_quads(parse(body.decode("utf-8-sig"), RdfFormat.TURTLE, lenient=True))
    documents = read_graph(graph, "reply", Reading(load_default_vocabulary())).documents
    # An empty reply is valid Turtle, and must not pass for a text with no entities.
    if len(documents) != 1 or documents[0].text not in (passage.text, None):
        raise Failure("its reply does not repeat the text that was sent")
    return [
        Found(a.begin, a.end, a.link, a.confidence, a.anchor, a.types)
        for a in documents[0].annotations
    ]


def _ask_freme(passage: Passage, parameters: Mapping[str, str]) -> dict[str, Any]:
    headers = {"Content-Type": "text/plain; charset=UTF-8", "Accept": _ACCEPT}
    return {
        "data": passage.text.encode(),
        "params": {"language": passage.language, **parameters},
        "headers": headers,
    }


def _read_freme(body: bytes, passage: Passage) -> list[Found]:
    """FREME sometimes percent-encodes its links twice."""
    return [
        f._replace(link=re.sub("%25(?=[0-9A-Fa-f]{2})", "%", f.link))
        for f in _read_nif(body, passage)
    ]


SERVICES = {
    "nif": Service(
        request=_ask_nif, read=_read_nif, longest=100_000, takes_spans=True, counts_utf16=False
    ),
    "freme": Service(
        request=_ask_freme,
        read=_read_freme,
        parameters={"dataset": "dbpedia", "mode": "all"},
        counts_utf16=False,
    ),
}
