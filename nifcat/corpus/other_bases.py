"""The ids of knowledge bases other than Wikipedia and Wikidata, such as `MESH:D003920`."""

import re
from urllib.parse import quote

_OBO = "http://purl.obolibrary.org/obo/"
_OBO_ONTOLOGIES = ("CHEBI", "CL", "DOID", "ENVO", "GO", "HP", "MONDO", "NCIT", "PR", "UBERON")
_ADDRESSES = {
    "mesh": "http://id.nlm.nih.gov/mesh/{}",
    "omim mim": "https://omim.org/entry/{}",
    "umls cui": "https://uts.nlm.nih.gov/uts/umls/concept/{}",
    "snomed snomedct sctid": "http://snomed.info/id/{}",
    "ncbigene gene entrez": "https://www.ncbi.nlm.nih.gov/gene/{}",
    "ncbitaxon taxon taxonomy species": _OBO + "NCBITaxon_{}",
    "uniprot uniprotkb": "http://purl.uniprot.org/uniprot/{}",
    "geonames": "https://sws.geonames.org/{}/",
    "gnd": "https://d-nb.info/gnd/{}",
    "viaf": "http://viaf.org/viaf/{}",
    "freebase": "http://rdf.freebase.com/ns/{}",
    **{name.lower(): f"{_OBO}{name}_{{}}" for name in _OBO_ONTOLOGIES},
}
KNOWN_BASES = {name: address for names, address in _ADDRESSES.items() for name in names.split()}
"""The address of an id, by each lower-case name of its knowledge base."""
UNKNOWN_BASES = "urn:nifcat:kb:"
"""What the ids of any other knowledge base start with, before its name."""

# Titles have colons too, as in "CS:GO" and "E:60", so an unknown prefix needs a long number.
_PREFIXED = re.compile(r"(?P<prefix>[A-Za-z][A-Za-z.]+):(?P<id>[^\s_]\S*)")
_NUMBERED = re.compile(r"[A-Za-z]{0,5}[_-]?\d{3,}[\w.-]*")
_FREEBASE = re.compile(r"/?(m|g)[/.](0\w+|1\w{7,})")
_BARE_ID = re.compile(r"[A-Za-z]{1,4}[_-]?\d{5,}|\d+(\.0)?")
_YEAR = re.compile(r"1\d{3}|20\d\d")


def parse_prefixed_id(written: str) -> str | None:
    """The IRI of an id that names its knowledge base.

    >>> parse_prefixed_id("MESH:D003920"), parse_prefixed_id("CS:GO")
    ('http://id.nlm.nih.gov/mesh/D003920', None)
    """
    found = _PREFIXED.fullmatch(written)
    if not found:
        return None
    kb, local = found["prefix"].lower(), found["id"]
    is_id = any(map(str.isdigit, local)) if kb in KNOWN_BASES else _NUMBERED.fullmatch(local)
    return make_id_link(local, kb) if is_id else None


def make_id_link(local: str, kb: str) -> str:
    """The IRI of a bare id. `kb` is a knowledge base's name, or what its IRIs start with."""
    # pandas writes 7 as 7.0 where its column has a missing value.
    local = re.sub(r"^(\d+)\.0$", r"\1", local)
    if kb == "freebase":
        local = _FREEBASE.sub(r"\1.\2", local)
    if kb in KNOWN_BASES:
        # OBO's ids are also written with an underscore, as in GO_0008150.
        local = re.sub(rf"(?i)^{kb}_", "", local)
        return KNOWN_BASES[kb].format(quote(local, safe=""))
    namespace = kb if ":" in kb else f"{UNKNOWN_BASES}{kb}/"
    return namespace + quote(local, safe="/:")


def looks_like_id(written: str) -> bool:
    """Whether a bare link is far more likely an id than the title of an article.

    >>> [looks_like_id(link) for link in ("D003920", "2988507.0", "1999", "A380")]
    [True, True, False, False]
    """
    is_numbered = _BARE_ID.fullmatch(written) and not _YEAR.fullmatch(written)
    return bool(is_numbered or _FREEBASE.fullmatch(written))
