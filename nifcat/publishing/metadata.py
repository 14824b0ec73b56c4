"""VoID, DCAT and provenance for what is published. It holds no time stamp and no local path."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from nifcat.corpus.naming import strip_version
from nifcat.publishing.identifiers import ORCID, Creator, is_web_address
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Contents, Download, Record
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import format_literal, get_local_name, is_iri
from nifcat.runtime.digests import digest

HEADER = turtle.format_prefixes([*turtle.NIF_PREFIXES, "dc", "dcat", "foaf", "spdx", "void"])
"""The prefixes that the Turtle of this module needs."""
CATALOGUE = "void.ttl"
MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"
NO_BASE = "urn:nifcat:"


class _Detail(NamedTuple):
    """A node that describes one aspect of a dataset, such as a download or a source file."""

    predicate: str
    """The property that leads from the dataset to the node."""
    fragment: str
    """The node's IRI is the dataset's, with this fragment."""
    clauses: list[str]


def name_metadata_graph(set_iri: str) -> str:
    """The graph that holds a set's metadata in a store."""
    return f"{set_iri}/metadata"


def describe_site(publication: Publication, records: Sequence[Record], endpoint: str | None) -> str:
    """Write the whole Turtle for a publication and its datasets."""
    datasets = (describe_dataset(record, publication, endpoint) for record in records)
    return HEADER + _describe_catalogue(publication, records) + "".join(datasets)


def _describe_catalogue(publication: Publication, datasets: Sequence[Record]) -> str:
    """Write the Turtle for the publication as a whole."""
    iri = f"{publication.base or NO_BASE}{CATALOGUE}"
    members = ", ".join(f"<{dataset.iri}>" for dataset in datasets)
    clauses = ["a dcat:Catalog, void:DatasetDescription"]
    if members:
        clauses += [f"dcat:dataset {members}", f"foaf:topic {members}"]
    if publication.title:
        clauses.append(f"dct:title {format_literal(publication.title)}")
    clauses += _state_publication(publication, iri)
    return turtle.format_block(f"<{iri}>", clauses) + _describe_creators(publication, iri)


def describe_dataset(dataset: Record, publication: Publication, endpoint: str | None = None) -> str:
    """Write the Turtle for one dataset: its counts, where to get it and where it came from."""
    iri, base = dataset.iri, publication.base or ""
    title = f"{publication.title}: {dataset.name}" if publication.title else dataset.name
    clauses = ["a void:Dataset, dcat:Dataset", f"dct:title {format_literal(title)}"]
    clauses += _state_publication(publication, iri)
    if dataset.role:
        clauses.append(f"dct:type {turtle.shorten(dataset.role.value)}")
    if (series := strip_version(iri)) != iri:
        clauses.append(f"dcat:isVersionOf <{series}>")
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
    blocks = [turtle.format_block(f"<{iri}>", clauses), _describe_creators(publication, iri)]
    blocks += [turtle.format_block(f"<{iri}#{d.fragment}>", d.clauses) for d in details]
    return "".join(blocks)


def format_licence(publication: Publication) -> str | None:
    """The term for its licence: an address if it has one, or else the publisher's words."""
    if address := publication.license_address:
        return f"<{address}>"
    return publication.license and format_literal(publication.license)


def _state_publication(publication: Publication, subject: str) -> Iterator[str]:
    """Give the clauses that hold alike for the whole publication and for each of its datasets."""
    for creator in publication.creators:
        yield f"dct:creator <{_name_creator(creator, subject)}>"
    if licence := format_licence(publication):
        yield f"dct:license {licence}"
    for predicate, text in (
        ("dct:description", publication.description),
        ("dcat:version", publication.version),
        ("dct:bibliographicCitation", publication.citation),
    ):
        if text:
            yield f"{predicate} {format_literal(text)}"
    if date := publication.date:
        kind = ("gYear", "gYearMonth", "date")[date.count("-")]
        yield f'dct:issued "{date}"^^xsd:{kind}'
    if address := publication.doi_address:
        yield f"dct:identifier {format_literal(address)}^^xsd:anyURI"
    if source := publication.source:
        yield f"dct:source {f'<{source}>' if is_web_address(source) else format_literal(source)}"
    for language in publication.languages:
        yield f"dc:language {format_literal(language)}"


def _name_creator(creator: Creator, subject: str) -> str:
    return creator.address or f"{subject}#creator-{digest(str(creator))}"


def _describe_creators(publication: Publication, subject: str) -> str:
    blocks = []
    for creator in publication.creators:
        if creator.name:
            kind = "foaf:Person" if (creator.address or "").startswith(ORCID) else "foaf:Agent"
            clauses = [f"a {kind}", f"foaf:name {format_literal(creator.name)}"]
            blocks.append(turtle.format_block(f"<{_name_creator(creator, subject)}>", clauses))
    return "".join(blocks)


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
    for rule in contents.ignored_rules:
        yield f"nifcat:ignoredRule {format_literal(rule)}"
    for rule in contents.broken_rules:
        yield f"nifcat:brokenRule {format_literal(rule)}"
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
    for download in downloads:
        clauses = [
            "a dcat:Distribution",
            f"dcat:downloadURL <{base}{quote(download.file)}>",
            f"dcat:mediaType <{MEDIA_TYPES}{download.media_type}>",
        ]
        if download.file.endswith(".gz"):
            clauses.append(f"dcat:compressFormat <{MEDIA_TYPES}application/gzip>")
        clauses += [f"dcat:byteSize {download.size}", _state_checksum(download.sha256)]
        yield _Detail("dcat:distribution", f"download-{quote(download.file)}", clauses)


def _describe_provenance(dataset: Record) -> Iterator[_Detail]:
    for name, sha256 in dict.fromkeys(dataset.sources):
        clauses = ["a prov:Entity", f"dct:title {format_literal(name)}", _state_checksum(sha256)]
        yield _Detail("prov:wasDerivedFrom", f"source-{digest(name + sha256)}", clauses)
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
