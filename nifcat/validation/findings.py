"""What validation found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from nifcat.validation.rules import SEVERITIES, Rule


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


@dataclass
class Validation:
    """The findings on some sets, worst first."""

    findings: list[Finding]
    rules: dict[str, Rule] = field(repr=False)
    """The rules that were checked, by name."""
    checked: int
    """How many annotations were checked."""
    strict: bool = False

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
