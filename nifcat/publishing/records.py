"""What is recorded of a published dataset. The metadata and the index are both made from it."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Download(NamedTuple):
    """One dump of a dataset on a site."""

    file: str
    media_type: str
    size: int
    sha256: str


class SourceFile(NamedTuple):
    name: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The counts of an annotation set."""

    documents: int
    mentions: int
    annotations: int
    categories: dict[str, int]
    """The mentions of each category that has any, by its IRI."""
    suggestions: int
    violations: int | None
    """None if it was not validated."""


@dataclass(frozen=True, kw_only=True)
class Record:
    name: str
    iri: str
    triples: int
    contents: Contents | None
    """None for a cube of scores."""
    sources: list[SourceFile]
    conversion: str
    """What converted the sources, in words."""
    repairs: list[str]
    downloads: list[Download] = field(default_factory=list)
