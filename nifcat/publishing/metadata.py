"""VoID, DCAT and provenance for what is published. It holds no time stamp and no local path."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from nifcat.formats.policy import describe_repairs
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import format_literal, is_iri
from nifcat.runtime.digests import hash_file
from nifcat.runtime.version import __version__

HEADER = turtle.format_prefixes([*turtle.NIF_PREFIXES, "dcat", "foaf", "spdx", "void"])
"""The prefixes that the Turtle of this module needs."""
_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"


class Download(NamedTuple):
    """One dump of a dataset on a site."""

    file: str
    media_type: str
    size: int
    sha256: str


class _Detail(NamedTuple):
    """A node that describes one aspect of a dataset, such as a download or a source file."""

    predicate: str
    """The property that leads from the dataset to the node."""
    fragment: str
    """The node's IRI is the dataset's, with this fragment."""
    clauses: list[str]


def describe_catalogue(publication: Publication, datasets: Sequence[Dataset]) -> str:
    """Write the Turtle for the publication as a whole."""
    iri = f"{publication.base or 'urn:nifcat:'}void.ttl"
    members = ", ".join(f"<{dataset.iri}>" for dataset in datasets)
    clauses = [
        "a dcat:Catalog, void:DatasetDescription",
        f"dcat:dataset {members}",
        f"foaf:topic {members}",
    ]
    if publication.title:
        clauses.append(f"dct:title {format_literal(publication.title)}")
    if publication.description:
        clauses.append(f"dct:description {format_literal(publication.description)}")
    clauses += _state_rights(publication, iri)
    return turtle.format_block(f"<{iri}>", clauses) + _describe_creator(publication, iri)


def describe_dataset(
    dataset: Dataset,
    publication: Publication,
    *,
    triples: int,
    downloads: Sequence[Download] = (),
    endpoint: str | None = None,
) -> str:
    """Write the Turtle for one dataset: its counts, where to get it and where it came from."""
    iri, base = dataset.iri, publication.base or ""
    title = f"{publication.title}: {dataset.name}" if publication.title else dataset.name
    clauses = ["a void:Dataset, dcat:Dataset", f"dct:title {format_literal(title)}"]
    clauses += _state_rights(publication, iri)
    if publication.description:
        clauses.append(f"dct:description {format_literal(publication.description)}")
    clauses.append(f"void:triples {triples}")
    if endpoint and is_iri(endpoint):
        clauses.append(f"void:sparqlEndpoint <{endpoint}>")
    details = [
        *_describe_partitions(dataset),
        *_describe_downloads(downloads, base),
        *_describe_provenance(dataset),
    ]
    clauses += [f"{detail.predicate} <{iri}#{detail.fragment}>" for detail in details]
    clauses += [f"void:dataDump <{base}{quote(download.file)}>" for download in downloads]
    clauses += _state_contents(dataset)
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


def _state_contents(dataset: Dataset) -> Iterator[str]:
    """Give the clauses that only an annotation set has."""
    if not dataset.statistics:
        return
    for prefix in ("nif", "itsrdf", "fel", "nifcat"):
        yield f"void:vocabulary <{PREFIXES[prefix]}>"
    if dataset.violations is not None:
        yield f"nifcat:violations {dataset.violations}"
    if dataset.corpus and (suggestions := dataset.corpus.suggestions):
        yield f"nifcat:suggestions {suggestions}"
    if dataset.violations:
        yield 'rdfs:comment "Published by force, although it fails validation."@en'
    yield f"nifcat:documents {dataset.statistics.documents}"
    yield f"nifcat:mentions {dataset.statistics.mentions}"


def _describe_partitions(dataset: Dataset) -> Iterator[_Detail]:
    """Count the annotations, and the mentions of each category."""
    if not (dataset.statistics and dataset.corpus):
        return
    clauses = ["void:class nifcat:Annotation", f"void:entities {dataset.statistics.annotations}"]
    yield _Detail("void:classPartition", "annotations", clauses)
    for category in dataset.corpus.vocabulary.categories.values():
        if mentions := dataset.statistics.categories.get(category.name):
            term = turtle.shorten(f"<{category.iri}>")
            clauses = [f"void:class {term}", f"nifcat:mentions {mentions}"]
            yield _Detail("void:classPartition", quote(category.name), clauses)


def _describe_downloads(downloads: Sequence[Download], base: str) -> Iterator[_Detail]:
    for number, download in enumerate(downloads, 1):
        clauses = [
            "a dcat:Distribution",
            f"dcat:downloadURL <{base}{quote(download.file)}>",
            f"dcat:mediaType <{_MEDIA_TYPES}{download.media_type}>",
        ]
        if download.file.endswith(".gz"):
            clauses.append(f"dcat:compressFormat <{_MEDIA_TYPES}application/gzip>")
        clauses += [f"dcat:byteSize {download.size}", _state_checksum(download.sha256)]
        yield _Detail("dcat:distribution", f"download-{number}", clauses)


def _describe_provenance(dataset: Dataset) -> Iterator[_Detail]:
    for number, file in enumerate(dataset.files, 1):
        clauses = [
            "a prov:Entity",
            f"dct:title {format_literal(file.name)}",
            _state_checksum(hash_file(file)),
        ]
        yield _Detail("prov:wasDerivedFrom", f"source-{number}", clauses)
    repairs = describe_repairs(dataset.corpus.repairs) if dataset.corpus else []
    clauses = ["a prov:Activity", f'rdfs:label "Conversion by nifcat {__version__}"']
    clauses += [f"nifcat:repair {format_literal(repair)}" for repair in sorted(repairs)]
    yield _Detail("prov:wasGeneratedBy", "conversion", clauses)


def _state_checksum(sha256: str) -> str:
    return (
        "spdx:checksum [\n"
        "        a spdx:Checksum ;\n"
        "        spdx:algorithm spdx:checksumAlgorithm_sha256 ;\n"
        f'        spdx:checksumValue "{sha256}"^^xsd:hexBinary\n'
        "    ]"
    )
