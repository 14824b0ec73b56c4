"""What is recorded of a published dataset. The metadata and the index are both made from it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nifcat.publishing.roles import Role
from nifcat.runtime.feedback import pluralize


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
    ignored_rules: list[str] = field(default_factory=list)
    """The rules that the publisher left out of the validation."""
    broken_rules: list[str] = field(default_factory=list)
    """Each rule that it violates, with a count."""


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
    role: Role | None = None
    downloads: list[Download] = field(default_factory=list)

    def summarize(self) -> str:
        """Say in words what the dataset is."""
        if self.contents is None:
            return "Scores of entity linkers, as an RDF Data Cube."
        kind = {
            Role.GOLD: "A gold standard for entity linking, with",
            Role.SYSTEM: "The output of an entity linker, which may be wrong. It has",
            None: "Links from text to entities, with",
        }[self.role]
        mentions = pluralize(self.contents.mentions, "mention")
        return f"{kind} {mentions} in {pluralize(self.contents.documents, 'document')}."
