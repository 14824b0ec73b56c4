"""What validation found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from nifcat.corpus.links import normalize_link
from nifcat.rdf.terms import format_literal, is_iri, read_value
from nifcat.runtime.digests import digest
from nifcat.runtime.notebooks import Tabular
from nifcat.validation.rules import SEVERITIES, Rule

ID_LENGTH = 10
BLANK_VALUE = "[]"
"""Stands for any value that is a blank node, whose label differs from run to run."""


class UnplacedFinding(NamedTuple):
    """What an engine reports: a finding that has no file or line yet."""

    rule: str
    node: str
    """The IRI or the blank node label of the focus node, which may be `WHOLE_SET`."""
    message: str
    path: str | None = None
    """The property at fault."""
    value: str | None = None
    """The value at fault."""

    def guess_value_term(self) -> str | None:
        """The value as a term, where the graph is not at hand to show what kind it was."""
        if self.value is None or self.value == BLANK_VALUE:
            return self.value
        return f"<{self.value}>" if is_iri(self.value) else format_literal(self.value)


class Excerpt(NamedTuple):
    """A span, with some of the text on each side."""

    before: str
    span: str
    after: str


@dataclass(frozen=True, slots=True)
class Finding:
    """One place where the data breaks one rule."""

    rule: str
    severity: str
    """`violation`, `warning` or `info`."""
    file: str
    line: int | None
    node: str | None
    """The node at fault, or None if the finding is about the set as a whole."""
    message: str
    path: str | None = None
    """The property at fault."""
    excerpt: Excerpt | None = None
    value: str | None = None
    """The value at fault, as an N-Triples term."""

    @property
    def id(self) -> str:
        """A digest of its rule, its value and the text around it, by which it can be accepted.

        It leaves out files, lines and offsets, so that it outlasts edits elsewhere.
        """
        place = "|".join(self.excerpt) if self.excerpt else self.node or self.message
        value = normalize_link(read_value(self.value)) if self.value else ""
        return digest(f"{self.rule}\n{value}\n{' '.join(place.split())}", ID_LENGTH // 2)


@dataclass
class Validation(Tabular):
    """The findings on some sets, worst first."""

    findings: list[Finding]
    rules: dict[str, Rule] = field(repr=False)
    """The rules that were checked, by name."""
    checked: int
    """How many annotations were checked."""
    strict: bool = False
    accepted: list[Finding] = field(default_factory=list)
    """The warnings and notes that were judged fine, which are not among the `findings`."""

    def list_rows(self) -> list[Finding]:
        return self.findings

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def conforms(self) -> bool:
        """No violation, and in strict mode no warning either."""
        return not self.count("violation") and not (self.strict and self.count("warning"))


def sort_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Each distinct finding once: worst first, and then by rule and place."""
    return sorted(
        dict.fromkeys(findings),
        key=lambda f: (SEVERITIES.index(f.severity), f.rule, f.file, f.line or 0, f.message),
    )
