"""What validation found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nifcat.validation.rules import SEVERITIES, Rule


class Excerpt(NamedTuple):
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
    message: str
    path: str | None = None
    """The property at fault."""
    excerpt: Excerpt | None = None


@dataclass
class Validation:
    """The findings on some sets, worst first."""

    findings: list[Finding]
    rules: dict[str, Rule] = field(repr=False)
    checked: int
    """How many annotations were checked."""
    strict: bool = False

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def conforms(self) -> bool:
        """No violation, and in strict mode no warning either."""
        return not self.count("violation") and not (self.strict and self.count("warning"))


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(
        dict.fromkeys(findings),
        key=lambda f: (SEVERITIES.index(f.severity), f.rule, f.file, f.line or 0, f.message),
    )
