"""The IRIs of things that files know only by a name: sets, documents and entity types."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, unquote

from nifcat.corpus.links import ADDRESS
from nifcat.rdf.namespaces import DOCUMENTS, SETS
from nifcat.rdf.terms import get_local_name, is_iri
from nifcat.runtime.errors import SettingError

TYPES = "urn:nifcat:type:"
"""The base of entity types that are not IRIs."""
BY_LINE = "urn:nifcat:line:"
"""The base of documents that their file gave no id, and that are known by their order alone."""
TEXTS = "urn:nifcat:text:"
"""The base of the IRIs that are minted for documents, when a publication has none of its own."""
DOCUMENT_FOLDER = "doc"
"""The step from a publication's base to its documents."""
_VERSION = "?version="
"""A static host ignores the query, so each version's IRI leads to the page of its set."""


def name_to_iri(name: str, base: str) -> str:
    return name if ADDRESS.match(name) and is_iri(name) else base + quote(name, safe="")


def iri_to_name(iri: str, base: str) -> str:
    """The shortest name that gives this IRI back."""
    if not iri.startswith(base):
        return iri
    name = unquote(iri.removeprefix(base))
    return name if name and name == name.strip() and name_to_iri(name, base) == iri else iri


def has_plain_id(document_iri: str) -> bool:
    """Whether this only stands in for an id, and is no address of the document."""
    return document_iri.startswith((DOCUMENTS, BY_LINE))


def make_type_base(base: str) -> str:
    return f"{base}#type="


def make_set_iri(name: str, base: str | None = None, version: str | None = None) -> str:
    # A leading dot is quoted too, so that ".." is never resolved to the parent.
    iri = (base or SETS) + re.sub(r"^\.", "%2E", quote(name, safe=""))
    return f"{iri}{_VERSION}{quote(version, safe='')}" if version else iri


def strip_version(set_iri: str) -> str:
    """The IRI that all the versions of a set have in common."""
    return set_iri.partition(_VERSION)[0]


def read_set_name(set_iri: str) -> str:
    """The name by which commands refer to a set.

    >>> read_set_name(make_set_iri("gold", version="1.1"))
    'gold@1.1'
    """
    return unquote(get_local_name(set_iri).replace(_VERSION, "@"))


def check_set_names(names: Sequence[str]) -> None:
    if not names:
        raise SettingError("give at least one set.")
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise SettingError(f"two sets are called {name}. Name them apart with NAME=PATH.")


def qualify_document_id(corpus: str | None, document_id: str) -> str:
    """The IRI of a document whose id is also used in another corpus of the same set."""
    return f"{DOCUMENTS}{quote(corpus or '', safe='')}/{quote(document_id, safe='')}"


def find_document_id(corpus: str | None, iri: str) -> str:
    """The id that a document has within its corpus."""
    if iri.startswith(DOCUMENTS) and "/" in iri:
        corpus_base = qualify_document_id(corpus, "")
        if iri.startswith(corpus_base):
            return unquote(iri.removeprefix(corpus_base))
    return iri_to_name(iri, DOCUMENTS)
