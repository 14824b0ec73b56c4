"""VoID, DCAT and provenance for what is published. It holds no time stamp and no local path."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Contents, Download, Record
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import format_literal, get_local_name, is_iri

HEADER = turtle.format_prefixes([*turtle.NIF_PREFIXES, "dcat", "foaf", "spdx", "void"])
"""The prefixes that the Turtle of this module needs."""
CATALOGUE = "void.ttl"
MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"


class _Detail(NamedTuple):
    """A node that describes one aspect of a dataset, such as a download or a source file."""

    predicate: str
    """The property that leads from the dataset to the node."""
    fragment: str
    """The node's IRI is the dataset's, with this fragment."""
    clauses: list[str]


def describe_catalogue(publication: Publication, datasets: Sequence[Record]) -> str:
    """Write the Turtle for the publication as a whole."""
    iri = f"{publication.base or 'urn:nifcat:'}{CATALOGUE}"
    members = ", ".join(f"<{dataset.iri}>" for dataset in datasets)
    clauses = ["a dcat:Catalog, void:DatasetDescription"]
    if members:
        clauses += [f"dcat:dataset {members}", f"foaf:topic {members}"]
    if publication.title:
        clauses.append(f"dct:title {format_literal(publication.title)}")
    if publication.description:
        clauses.append(f"dct:description {format_literal(publication.description)}")
    clauses += _state_rights(publication, iri)
    return turtle.format_block(f"<{iri}>", clauses) + _describe_creator(publication, iri)


def describe_dataset(dataset: Record, publication: Publication, endpoint: str | None = None) -> str:
    """Write the Turtle for one dataset: its counts, where to get it and where it came from."""
    iri, base = dataset.iri, publication.base or ""
    title = f"{publication.title}: {dataset.name}" if publication.title else dataset.name
    clauses = ["a void:Dataset, dcat:Dataset", f"dct:title {format_literal(title)}"]
    clauses += _state_rights(publication, iri)
    if publication.description:
        clauses.append(f"dct:description {format_literal(publication.description)}")
    clauses.append(f"void:triples {dataset.triples}")
    if endpoint and is_iri(endpoint):
        clauses.append(f"void:sparqlEndpoint <{endpoint}>")
    details = [
        *(_describe_partitions(dataset.contents) if dataset.contents else ()),
        *_describe_downloads(dataset.downloads, base),
        *_describe_provenance(dataset),
    ]
    clauses += [f"{detail.predicate} <{iri}#{detail.fragment}>" for detail in details]
    clauses += [f"void:dataDump <{base}{quote(download.file)}>" for download in dataset.downloads]
    clauses += _state_contents(dataset.contents) if dataset.contents else ()
    blocks = [turtle.format_block(f"<{iri}>", clauses), _describe_creator(publication, iri)]
    blocks += [turtle.format_block(f"<{iri}#{d.fragment}>", d.clauses) for d in details]
    return "".join(blocks)


def _is_web_address(text: str) -> bool:
    return text.startswith("http") and is_iri(text)


def _state_rights(publication: Publication, subject: str) -> Iterator[str]:
    """Give the clauses for the creator and the licence. Each may be an address or a name."""
    if creator := publication.creator:
        agent = creator if _is_web_address(creator) else f"{subject}#creator"
        yield f"dct:creator <{agent}>"
    if licence := publication.license:
        term = f"<{licence}>" if _is_web_address(licence) else format_literal(licence)
        yield f"dct:license {term}"


def _describe_creator(publication: Publication, subject: str) -> str:
    """A creator who is given by name needs a node that carries the name."""
    if not publication.creator or _is_web_address(publication.creator):
        return ""
    clauses = ["a foaf:Agent", f"foaf:name {format_literal(publication.creator)}"]
    return turtle.format_block(f"<{subject}#creator>", clauses)


def _state_contents(contents: Contents) -> Iterator[str]:
    """Give the clauses that only an annotation set has."""
    for prefix in ("nif", "itsrdf", "fel", "nifcat"):
        yield f"void:vocabulary <{PREFIXES[prefix]}>"
    if contents.violations is not None:
        yield f"nifcat:violations {contents.violations}"
    if contents.suggestions:
        yield f"nifcat:suggestions {contents.suggestions}"
    if contents.violations:
        yield 'rdfs:comment "Published by force, although it fails validation."@en'
    yield f"nifcat:documents {contents.documents}"
    yield f"nifcat:mentions {contents.mentions}"


def _describe_partitions(contents: Contents) -> Iterator[_Detail]:
    """Count the annotations, and the mentions of each category."""
    clauses = ["void:class nifcat:Annotation", f"void:entities {contents.annotations}"]
    yield _Detail("void:classPartition", "annotations", clauses)
    for category, mentions in contents.categories.items():
        clauses = [f"void:class {turtle.shorten(f'<{category}>')}", f"nifcat:mentions {mentions}"]
        yield _Detail("void:classPartition", quote(get_local_name(category)), clauses)


def _describe_downloads(downloads: Sequence[Download], base: str) -> Iterator[_Detail]:
    for number, download in enumerate(downloads, 1):
        clauses = [
            "a dcat:Distribution",
            f"dcat:downloadURL <{base}{quote(download.file)}>",
            f"dcat:mediaType <{MEDIA_TYPES}{download.media_type}>",
        ]
        if download.file.endswith(".gz"):
            clauses.append(f"dcat:compressFormat <{MEDIA_TYPES}application/gzip>")
        clauses += [f"dcat:byteSize {download.size}", _state_checksum(download.sha256)]
        yield _Detail("dcat:distribution", f"download-{number}", clauses)


def _describe_provenance(dataset: Record) -> Iterator[_Detail]:
    for number, (name, sha256) in enumerate(dataset.sources, 1):
        clauses = ["a prov:Entity", f"dct:title {format_literal(name)}", _state_checksum(sha256)]
        yield _Detail("prov:wasDerivedFrom", f"source-{number}", clauses)
    clauses = ["a prov:Activity", f"rdfs:label {format_literal(dataset.conversion)}"]
    clauses += [f"nifcat:repair {format_literal(repair)}" for repair in dataset.repairs]
    yield _Detail("prov:wasGeneratedBy", "conversion", clauses)


def _state_checksum(sha256: str) -> str:
    return (
        "spdx:checksum [\n"
        "        a spdx:Checksum ;\n"
        "        spdx:algorithm spdx:checksumAlgorithm_sha256 ;\n"
        f'        spdx:checksumValue "{sha256}"^^xsd:hexBinary\n'
        "    ]"
    )
