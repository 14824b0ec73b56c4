"""How a graph's terms are written in a batch."""

from pyoxigraph import Literal, NamedNode

from nifcat.formats.nif.nodes import read_datatype
from nifcat.rdf.terms import read_language, read_value

_BLANK = "urn:nifcat:blank:"


def name_if_blank(term: str) -> str:
    """An IRI in place of a blank node, which a store would rename. Other terms stay as they are."""
    return f"<{_BLANK}{term[2:]}>" if term[0] == "_" else term


def restore_blank_node(iri: str) -> str:
    """The label of the blank node that an IRI in a batch stands for, or else the IRI itself."""
    return "_:" + iri.removeprefix(_BLANK) if iri.startswith(_BLANK) else iri


def to_store_iri(term: str) -> NamedNode:
    return NamedNode(read_value(name_if_blank(term)))


def to_store_value(term: str) -> NamedNode | Literal:
    if term[0] != '"':
        return to_store_iri(term)
    if datatype := read_datatype(term):
        return Literal(read_value(term), datatype=NamedNode(datatype))
    # A tag may end in a direction of writing, as in ar--rtl, which is no part of the language.
    language = (read_language(term) or "").partition("--")[0]
    return Literal(read_value(term), language=language or None)
