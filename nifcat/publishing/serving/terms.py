"""RDF terms as the server's pages show them."""

from urllib.parse import urlencode

from nifcat.corpus.links import NIL, normalize_link
from nifcat.pages.links import Link
from nifcat.publishing.serving.served_sets import ServedSets
from nifcat.rdf.namespaces import abbreviate
from nifcat.rdf.terms import is_iri

_LONGEST_ANCHOR = 80


def show_iri(served: ServedSets, iri: str, set_name: str | None = None) -> Link:
    """An entity appears by its name, and a span or an annotation as its words."""
    if normalize_link(iri) == NIL:
        return Link(NIL)
    if not is_iri(iri):
        return Link(iri)
    if iri in served.entities:
        label = served.entities[iri].name
    elif anchor := served.find_anchor(iri):
        label = f"“{anchor[:_LONGEST_ANCHOR]}”"
    else:
        label = abbreviate(iri)
    in_set = {"set": set_name} if set_name else {}
    return Link(label, f"/resource?{urlencode({'iri': iri, **in_set})}")
