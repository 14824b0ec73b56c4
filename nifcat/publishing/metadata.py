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
_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"


class Download(NamedTuple):
    file: str
    media_type: str
    size: int
    sha256: str


def _stated(publication: Publication, about: str) -> tuple[list[str], str]:
    """The clauses for the creator and the licence, and the creator's own description."""
    clauses, agent = [], ""
    if creator := publication.creator:
        name = (
            f"<{creator}>"
            if creator.startswith("http") and is_iri(creator)
            else f"<{about}#creator>"
        )
        clauses.append(f"dct:creator {name}")
        if name != f"<{creator}>":
            agent = turtle.format_block(
                name, ["a foaf:Agent", f"foaf:name {format_literal(creator)}"]
            )
    if licence := publication.license:
        address = licence.startswith("http") and is_iri(licence)
        clauses.append(f"dct:license {f'<{licence}>' if address else format_literal(licence)}")
    return clauses, agent


def catalogue(publication: Publication, datasets: Sequence[Dataset]) -> str:
    iri = f"{publication.base or 'urn:nifcat:'}void.ttl"
    members = ", ".join(f"<{dataset.iri}>" for dataset in datasets)
    clauses = ["a dcat:Catalog, void:DatasetDescription", f"dcat:dataset {members}"]
    clauses.append(f"foaf:topic {members}")
    for predicate, text in (("title", publication.title), ("description", publication.description)):
        clauses += [f"dct:{predicate} {format_literal(text)}"] if text else []
    stated, agent = _stated(publication, iri)
    return turtle.format_block(f"<{iri}>", clauses + stated) + agent


def describe(
    dataset: Dataset,
    publication: Publication,
    triples: int,
    downloads: Sequence[Download] = (),
    endpoint: str | None = None,
) -> str:
    iri = dataset.iri
    title = f"{publication.title}: {dataset.name}" if publication.title else dataset.name
    stated, agent = _stated(publication, iri)
    clauses = ["a void:Dataset, dcat:Dataset", f"dct:title {format_literal(title)}", *stated]
    clauses += [
        f"dct:description {format_literal(text)}" for text in [publication.description] if text
    ]
    clauses.append(f"void:triples {triples}")
    clauses += [f"void:sparqlEndpoint <{endpoint}>"] if endpoint and is_iri(endpoint) else []
    parts = [agent]
    for predicate, name, part in (
        *_contents(dataset),
        *_distributions(downloads, publication.base or ""),
        *_provenance(dataset),
    ):
        clauses.append(f"{predicate} <{iri}#{name}>")
        parts.append(turtle.format_block(f"<{iri}#{name}>", part))
    clauses += [f"void:dataDump <{publication.base or ''}{quote(d.file)}>" for d in downloads]
    if counted := dataset.statistics:
        clauses += [f"void:vocabulary <{PREFIXES[p]}>" for p in ("nif", "itsrdf", "fel", "nifcat")]
        if dataset.violations is not None:
            clauses.append(f"nifcat:violations {dataset.violations}")
        if dataset.corpus and (suggestions := dataset.corpus.suggestions):
            clauses.append(f"nifcat:suggestions {suggestions}")
        if dataset.violations:
            clauses.append('rdfs:comment "Published by force, although it fails validation."@en')
        clauses += [f"nifcat:documents {counted.documents}", f"nifcat:mentions {counted.mentions}"]
    return turtle.format_block(f"<{iri}>", clauses) + "".join(parts)


Part = tuple[str, str, list[str]]
"""The property that leads from the dataset to a node, the node's fragment, and its clauses."""


def _contents(dataset: Dataset) -> Iterator[Part]:
    if not (counted := dataset.statistics) or not dataset.corpus:
        return
    entities = f"void:entities {counted.annotations}"
    yield "void:classPartition", "annotations", ["void:class nifcat:Annotation", entities]
    for category in dataset.corpus.vocabulary.categories.values():
        if mentions := counted.categories.get(category.name):
            clauses = [
                f"void:class {turtle.shorten(f'<{category.iri}>')}",
                f"nifcat:mentions {mentions}",
            ]
            yield "void:classPartition", quote(category.name), clauses


def _checksum(sha256: str) -> str:
    return (
        "spdx:checksum [\n        a spdx:Checksum ;\n"
        "        spdx:algorithm spdx:checksumAlgorithm_sha256 ;\n"
        f'        spdx:checksumValue "{sha256}"^^xsd:hexBinary\n    ]'
    )


def _distributions(downloads: Sequence[Download], base: str) -> Iterator[Part]:
    for number, download in enumerate(downloads, 1):
        clauses = ["a dcat:Distribution", f"dcat:downloadURL <{base}{quote(download.file)}>"]
        clauses.append(f"dcat:mediaType <{_MEDIA_TYPES}{download.media_type}>")
        if download.file.endswith(".gz"):
            clauses.append(f"dcat:compressFormat <{_MEDIA_TYPES}application/gzip>")
        clauses += [f"dcat:byteSize {download.size}", _checksum(download.sha256)]
        yield "dcat:distribution", f"download-{number}", clauses


def _provenance(dataset: Dataset) -> Iterator[Part]:
    for number, file in enumerate(dataset.files, 1):
        clauses = [
            "a prov:Entity",
            f"dct:title {format_literal(file.name)}",
            _checksum(hash_file(file)),
        ]
        yield "prov:wasDerivedFrom", f"source-{number}", clauses
    repairs = describe_repairs(dataset.corpus.repairs) if dataset.corpus else []
    clauses = ["a prov:Activity", f'rdfs:label "Conversion by nifcat {__version__}"']
    clauses += [f"nifcat:repair {format_literal(repair)}" for repair in sorted(repairs)]
    yield "prov:wasGeneratedBy", "conversion", clauses
