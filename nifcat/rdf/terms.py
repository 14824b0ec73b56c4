"""RDF terms as N-Triples strings, which are far smaller and quicker than objects."""

import json
import re
from decimal import Decimal
from json.encoder import encode_basestring
from urllib.parse import quote

from pyoxigraph import NamedNode

from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.errors import SettingError

Statement = tuple[str, str]
"""A predicate and an object."""

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# A character that an IRI cannot hold, or a % that starts no escape.
_NOT_IN_IRI = re.compile(
    r"[^\w\-.~:/?#@!$&'()*+,;=%\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U00010000-\U0001fffd]"
    r"|%(?![0-9A-Fa-f]{2})"
)


def is_iri(value: str) -> bool:
    try:
        NamedNode(value)
    except ValueError:
        return False
    return True


def format_iri(value: str) -> str:
    """Make a term of an IRI that a user gave. It is checked, so that it cannot change a query."""
    if not is_iri(value):
        raise SettingError(f"{value!r} is not an absolute IRI, such as https://example.org/data/")
    return f"<{value}>"


def escape_iri_part(text: str) -> str:
    """Percent-encode just what an IRI cannot hold."""
    return _NOT_IN_IRI.sub(lambda found: quote(found[0], safe=""), text)


def repair_iri(value: str) -> str:
    """Find the nearest well-formed IRI by trimming and escaping, without guessing a letter."""
    trimmed = value.strip()
    address, mark, fragment = escape_iri_part(trimmed).partition("#")
    repaired = address + mark + fragment.replace("#", "%23")
    if not _SCHEME.match(repaired):
        repaired = DOCUMENTS + repaired
    return repaired if is_iri(repaired) else DOCUMENTS + quote(trimmed, safe="")


def format_literal(text: str, language: str | None = None) -> str:
    # JSON's string escapes are a subset of Turtle's.
    return f"{encode_basestring(text)}@{language}" if language else encode_basestring(text)


def format_decimal(number: float) -> str:
    """Write a Turtle decimal. A store prints that in full, whereas it may round a double."""
    digits = format(Decimal(repr(number)), "f")
    return digits if "." in digits else digits + ".0"


def read_value(term: str) -> str:
    """Give the address of an IRI, the text of a literal or the label of a blank node."""
    if term[0] == '"':
        end = term.rindex('"')
        if "\\" in term:
            return str(json.loads(term[: end + 1], strict=False))
        return term[1:end]
    return term[1:-1] if term[0] == "<" else term


def read_language(term: str) -> str | None:
    suffix = term[term.rfind('"') + 1 :]
    return suffix[1:] if suffix.startswith("@") else None


def get_local_name(address: str) -> str:
    """Give the last part of an IRI, such as `ProForm`."""
    return re.split(r"[#/:]", address)[-1]
