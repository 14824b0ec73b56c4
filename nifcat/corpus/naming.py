"""The IRIs of things that files know only by a name: sets, documents and entity types."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, unquote

from nifcat.corpus.links import ADDRESS
from nifcat.rdf.namespaces import DOCUMENTS, SETS
from nifcat.rdf.terms import is_iri
from nifcat.runtime.errors import SettingError

TYPES = "urn:nifcat:type:"
"""The base of entity types that are not IRIs."""
BY_LINE = "urn:nifcat:line:"
"""The base of documents that their file gave no id, and that are known by their order alone."""


def name_to_iri(name: str, base: str) -> str:
    return name if ADDRESS.match(name) and is_iri(name) else base + quote(name, safe="")


def iri_to_name(iri: str, base: str) -> str:
    """The shortest name that gives this IRI back."""
    if not iri.startswith(base):
        return iri
    name = unquote(iri.removeprefix(base))
    return name if name and name == name.strip() and name_to_iri(name, base) == iri else iri


def make_set_iri(name: str, base: str | None = None) -> str:
    # A leading dot is quoted too, so that ".." is never resolved to the parent.
    return (base or SETS) + re.sub(r"^\.", "%2E", quote(name, safe=""))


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
