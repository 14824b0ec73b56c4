"""The RDF syntaxes that NIF is read from and written in."""

from typing import IO

from pyoxigraph import RdfFormat

from nifcat.corpus.model import Corpus
from nifcat.formats.declaration import Format
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.traits import EVERYTHING
from nifcat.rdf import turtle


def _declare(name: str, syntax: RdfFormat, *extensions: str) -> Format:
    def write(corpus: Corpus, out: IO[bytes]) -> None:
        turtle.write(to_turtle(corpus), out, syntax, corpus.iri)

    return Format(name=name, extensions=extensions, syntax=syntax, write=write, holds=EVERYTHING)


FORMATS = [
    _declare("turtle", RdfFormat.TURTLE, ".ttl", ".nif", ".n3", ".turtle"),
    _declare("ntriples", RdfFormat.N_TRIPLES, ".nt"),
    _declare("nquads", RdfFormat.N_QUADS, ".nq"),
    _declare("trig", RdfFormat.TRIG, ".trig"),
    _declare("rdfxml", RdfFormat.RDF_XML, ".rdf", ".xml", ".owl"),
    _declare("jsonld", RdfFormat.JSON_LD, ".jsonld", ".json"),
]
