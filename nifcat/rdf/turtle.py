"""Writing Turtle, and turning it into the other RDF syntaxes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import IO, cast

from pyoxigraph import NamedNode, Quad, RdfFormat, Triple, parse, serialize

from nifcat.rdf.namespaces import PREFIXES, TYPE
from nifcat.rdf.terms import Statement
from nifcat.runtime.errors import OutputError

NIF_PREFIXES = ("dct", "fel", "itsrdf", "nif", "nifcat", "owl", "prov", "rdfs", "xsd")
_SHORTENABLE = re.compile(r"<(.*[#/])([A-Za-z][A-Za-z0-9]*)>")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENDS_IN_XML_NAME = re.compile(r"[^\W\d][\w.-]*$")
_PREFIX_OF = {PREFIXES[prefix]: prefix for prefix in NIF_PREFIXES}


def format_prefixes(prefixes: Iterable[str] = NIF_PREFIXES) -> str:
    return "".join(f"@prefix {prefix}: <{PREFIXES[prefix]}> .\n" for prefix in sorted(prefixes))


@lru_cache(maxsize=4096)
def shorten(term: str) -> str:
    """Give the term as a prefixed name, if it is in one of the `NIF_PREFIXES`."""
    found = _SHORTENABLE.fullmatch(term)
    return f"{_PREFIX_OF[found[1]]}:{found[2]}" if found and found[1] in _PREFIX_OF else term


def format_properties(statements: Iterable[Statement]) -> list[str]:
    """Write one `predicate object, object` clause for each run of a predicate."""
    return [
        f"{'a' if predicate == TYPE else shorten(predicate)} "
        + ", ".join(shorten(value) if value[0] == "<" else value for _, value in run)
        for predicate, run in groupby(statements, itemgetter(0))
    ]


def format_block(subject: str, clauses: Iterable[str]) -> str:
    """Write all that is said of one subject, with a clause on each line."""
    return f"\n{subject} " + " ;\n    ".join(clauses) + " .\n"


class _PieceStream:
    """Pieces of text as the stream that pyoxigraph's parser reads."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = filter(None, pieces)
        self._piece = ""
        self._at = 0

    def read(self, size: int) -> str:
        if self._at >= len(self._piece):
            self._piece, self._at = next(self._pieces, ""), 0
        start, self._at = self._at, self._at + size
        return self._piece[start : self._at]


def open_stream(pieces: Iterable[str]) -> IO[str]:
    """Let pieces of text be read as one file, without joining them in memory."""
    return cast(IO[str], _PieceStream(pieces))


def parse_quads(turtle: Iterable[str], graph: str | None = None) -> Iterator[Quad]:
    """Parse pieces of Turtle, and put the triples in the named `graph` if one is given."""
    triples = parse(open_stream(turtle), RdfFormat.TURTLE)
    if graph is None:
        return triples
    name = NamedNode(graph)
    return (Quad(subject, predicate, value, name) for subject, predicate, value, _ in triples)


def write(turtle: Iterable[str], out: IO[bytes], syntax: RdfFormat, graph: str) -> None:
    """Write Turtle text in `syntax`. N-Quads and TriG put it in the named `graph`."""
    if syntax == RdfFormat.TURTLE:
        out.writelines(piece.encode() for piece in turtle)
        return
    named = syntax in (RdfFormat.N_QUADS, RdfFormat.TRIG)
    prefixes = {prefix: PREFIXES[prefix] for prefix in NIF_PREFIXES}
    statements = parse_quads(turtle, graph if named else None)
    if syntax == RdfFormat.RDF_XML:
        statements = map(_check_for_xml, statements)
        out = cast(IO[bytes], _XmlStream(out))
    serialize(statements, out, syntax, prefixes=prefixes)


def serialize_triples(
    triples: Sequence[Triple], prefixes: Iterable[str], syntax: RdfFormat = RdfFormat.TURTLE
) -> str:
    """Write triples with those of the `prefixes` that they use."""
    text = "".join(map(str, triples))
    usable = {
        prefix: iri
        for prefix in prefixes
        # A name that ends in a full stop is valid Turtle when escaped, but rdflib cannot read it.
        if (iri := PREFIXES[prefix]) in text and not re.search(rf"<{re.escape(iri)}[^>]*\.>", text)
    }
    return (serialize(triples, format=syntax, prefixes=usable) or b"").decode()


def escape_carriage_returns(xml: bytes) -> bytes:
    """An XML parser drops a carriage return that is not escaped, which would shift every offset."""
    return xml.replace(b"\r", b"&#13;")


class _XmlStream:
    """Escapes the carriage returns in what is written to it."""

    def __init__(self, out: IO[bytes]) -> None:
        self._out = out
        self.flush = out.flush

    def write(self, content: bytes) -> int:
        self._out.write(escape_carriage_returns(content))
        return len(content)


def _check_for_xml(quad: Quad) -> Quad:
    if _NOT_IN_XML.search(getattr(quad.object, "value", "")):
        raise OutputError(
            f"XML cannot hold a control character in {quad.subject}. Write Turtle instead."
        )
    # RDF/XML writes a property as an element, so the IRI must end in a name that XML allows.
    if not _ENDS_IN_XML_NAME.search(quad.predicate.value.partition(":")[2]):
        raise OutputError(
            f"RDF/XML cannot name the property {quad.predicate}. Write Turtle instead."
        )
    return quad


def count_triples(turtle: Iterable[str]) -> int:
    return sum(1 for _ in parse(open_stream(turtle), RdfFormat.TURTLE, lenient=True))
