"""Any service that speaks GERBIL's protocol, in which both the request and the reply are NIF."""

from collections.abc import Mapping

from pyoxigraph import RdfFormat, parse

from nifcat.linking.service import FoundLink, Passage, PassageError, Request, Service
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_literal
from nifcat.runtime.digests import digest

ACCEPT_TURTLE = "text/turtle, application/x-turtle;q=0.9"


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    query = dict(parameters)
    content_type = query.pop("content-type", "text/turtle")
    headers = {"Content-Type": f"{content_type}; charset=UTF-8", "Accept": ACCEPT_TURTLE}
    return {"data": _format_passage(passage).encode(), "params": query, "headers": headers}


def read_reply(body: bytes, passage: Passage) -> list[FoundLink]:
    # `nifcat link --help` loads every adapter, and should not wait for the NIF reader.
    from nifcat.corpus.vocabulary import load_default_vocabulary
    from nifcat.formats.nif.graph import Graph
    from nifcat.formats.nif.reader import read_graph
    from nifcat.formats.policy import Reading

    graph = Graph.from_quads(parse(body.decode("utf-8-sig"), RdfFormat.TURTLE, lenient=True))
    documents = read_graph(graph, "reply", Reading(load_default_vocabulary())).documents
    # An empty reply is valid Turtle, and must not pass for a text with no entities.
    if len(documents) != 1 or documents[0].text not in (passage.text, None):
        raise PassageError("its reply does not repeat the text that was sent")
    return [
        FoundLink(
            begin=annotation.begin,
            end=annotation.end,
            link=annotation.link,
            confidence=annotation.confidence,
            anchor=annotation.anchor,
            types=annotation.types,
        )
        for annotation in documents[0].annotations
    ]


def _format_passage(passage: Passage) -> str:
    """GERBIL's libraries expect typed nodes, each with an http IRI that ends in its offsets."""
    from nifcat.formats.nif.units import format_offsets

    text = passage.text
    address = f"http://example.org/nifcat/{digest(text, 8)}"
    context = f"<{address}#char=0,{len(text)}>"
    clauses = [
        "a nif:RFC5147String, nif:String, nif:Context",
        f"nif:isString {format_literal(text)}",
        format_offsets(0, len(text)),
    ]
    blocks = [turtle.format_prefixes(["nif", "xsd"]), turtle.format_block(context, clauses)]
    for begin, end in passage.spans or ():
        clauses = [
            "a nif:RFC5147String, nif:String, nif:Phrase",
            f"nif:referenceContext {context}",
            f"nif:anchorOf {format_literal(text[begin:end])}",
            format_offsets(begin, end),
        ]
        blocks.append(turtle.format_block(f"<{address}#char={begin},{end}>", clauses))
    return "".join(blocks)


SERVICES = [
    Service(
        name="nif",
        make_request=make_request,
        read_reply=read_reply,
        longest=100_000,
        shakes_hands=True,
        takes_spans=True,
        counts_utf16=False,
    )
]
