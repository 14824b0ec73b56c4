"""A publication in the terms of schema.org, which search engines for datasets read."""

from collections.abc import Sequence
from urllib.parse import quote

from nifcat.publishing.identifiers import ORCID, Creator
from nifcat.publishing.publication import Publication
from nifcat.publishing.records import Download, Record

Thing = dict[str, object]

UNTITLED = "Entity-linking datasets"


def describe_for_search(publication: Publication, records: Sequence[Record]) -> Thing:
    parts = [_describe_part(record, publication) for record in records]
    summary = " ".join(f"{record.name}: {record.summarize()}" for record in records)
    return _drop_unknown(
        {
            "@context": {"@vocab": "https://schema.org/"},
            "@type": "Dataset",
            "@id": publication.base,
            "url": publication.base,
            "name": publication.title or UNTITLED,
            "description": publication.description or summary,
            "creator": list(map(_describe_creator, publication.creators)),
            "license": publication.license_address or publication.license,
            "version": publication.version,
            "datePublished": publication.date,
            "identifier": publication.doi_address,
            "creditText": publication.format_citation(),
            "isBasedOn": publication.source,
            "inLanguage": list(publication.languages),
            "keywords": ["entity linking", "NIF"],
            "distribution": [
                _describe_download(download, publication)
                for record in records
                for download in record.downloads
            ],
            "hasPart": parts,
        }
    )


def _describe_part(record: Record, publication: Publication) -> Thing:
    return _drop_unknown(
        {
            "@type": "Dataset",
            "@id": record.iri,
            "name": record.name,
            "description": record.summarize(),
            "license": publication.license_address or publication.license,
        }
    )


def _describe_creator(creator: Creator) -> Thing:
    # Nothing tells a person from an organisation, except an ORCID.
    kind = "Person" if (creator.address or "").startswith(ORCID) else None
    return _drop_unknown({"@type": kind, "@id": creator.address, "name": creator.name})


def _describe_download(download: Download, publication: Publication) -> Thing:
    is_packed = download.file.endswith(".gz")
    return {
        "@type": "DataDownload",
        "contentUrl": (publication.base or "") + quote(download.file),
        "encodingFormat": "application/gzip" if is_packed else download.media_type,
        "sha256": download.sha256,
    }


def _drop_unknown(thing: Thing) -> Thing:
    return {key: value for key, value in thing.items() if value}
