"""A validation in each output format."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rich.cells import cell_len

from nifcat.rdf import turtle
from nifcat.rdf.terms import format_literal, is_iri
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.tables import strip_controls, styled
from nifcat.runtime.version import __version__
from nifcat.validation.findings import Excerpt, Finding, Validation
from nifcat.validation.rules import WHOLE_SET

_COLOURS = {"violation": "1;31", "warning": "1;33", "info": "1;36"}
_SARIF_LEVELS = {"violation": "error", "warning": "warning", "info": "note"}
_FIELDS = ("rule", "severity", "file", "line", "node", "message")


def format_findings(validation: Validation, format: str = "text", limit: int = 3) -> str:
    """The findings as `text`, `json`, `turtle` (a W3C validation report) or `sarif`.

    The text shows the first `limit` findings of each rule, or all of them if that is 0.
    """
    if format == "text":
        return "\n".join(_text(validation, limit)) + "\n"
    if format == "turtle":
        return "".join(_w3c_report(validation))
    data = _sarif(validation) if format == "sarif" else _json(validation)
    return format_json(data)


def _json(validation: Validation) -> dict[str, Any]:
    findings = [
        {name: getattr(f, name) for name in _FIELDS} | {"remedy": validation.rules[f.rule].remedy}
        for f in validation.findings
    ]
    return {"conforms": validation.conforms, "findings": findings}


def _text(validation: Validation, limit: int) -> Iterator[str]:
    for name, group in groupby(validation.findings, lambda finding: finding.rule):
        findings, rule = list(group), validation.rules[name]
        title = styled(f"{rule.severity} {strip_controls(name)}", _COLOURS[rule.severity])
        yield f"{title} ({len(findings):,})"
        for finding in findings[: limit or None]:
            place = f"{finding.file}:{finding.line}" if finding.line else finding.file
            message = _cut(strip_controls(finding.message), 300)
            yield f"  {styled(strip_controls(place), '1')}: {message}"
            if finding.excerpt:
                yield from _underlined(finding.excerpt, _COLOURS[rule.severity])
            elif finding.node:
                yield f"      in {strip_controls(finding.node)}"
        if 0 < limit < len(findings):
            yield f"  … and {len(findings) - limit:,} more (--limit 0 shows all)"
        if rule.remedy:
            yield f"  Remedy: {rule.remedy}"
        yield ""
    yield summary(validation)


def summary(validation: Validation) -> str:
    counts = [
        pluralize(validation.count(severity), noun)
        for severity, noun in (("violation",) * 2, ("warning",) * 2, ("info", "note"))
    ]
    verdict = styled("Passed", "1;32") if validation.conforms else styled("Failed", "1;31")
    return f"{verdict}: {', '.join(counts)} in {pluralize(validation.checked, 'annotation')}."


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-length // 2 + 1 :]}"


def _underlined(excerpt: Excerpt, colour: str) -> Iterator[str]:
    before, span, after = map(strip_controls, excerpt)
    span = _cut(span, 40)
    room = (70 - len(span)) // 2
    before, after = before[-room:], after[:room]
    yield f"    | {before}{span}{after}"
    yield f"    | {' ' * cell_len(before)}{styled('^' * max(1, cell_len(span)), colour)}"


def _w3c_report(validation: Validation) -> Iterator[str]:
    yield turtle.format_prefixes(["sh", "prov"])
    # SHACL calls data conformant only if there is no result of any severity.
    clauses = ["a sh:ValidationReport", f"sh:conforms {str(not validation.findings).lower()}"]
    for finding in validation.findings:
        rule, node = validation.rules[finding.rule], finding.node
        focus = WHOLE_SET if node is None else node if node.startswith("_:") else f"<{node}>"
        parts = [
            "a sh:ValidationResult",
            f"sh:focusNode {focus}",
            f"sh:resultSeverity sh:{finding.severity.capitalize()}",
            f"sh:resultMessage {format_literal(finding.message)}",
            f"sh:sourceConstraintComponent <{rule.component}>",
            f"prov:atLocation {format_literal(f'{finding.file}:{finding.line or 1}')}",
        ]
        for name, address in (("sourceShape", rule.iri), ("resultPath", finding.path)):
            if address:
                parts.append(f"sh:{name} <{address}>")
        clauses.append("sh:result [\n        " + " ;\n        ".join(parts) + "\n    ]")
    yield turtle.format_block("[]", clauses)


def _sarif(validation: Validation) -> dict[str, Any]:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary or name},
            "help": {"text": rule.remedy or name},
            "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        }
        for name, rule in validation.rules.items()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _SARIF_LEVELS[finding.severity],
            "message": {"text": finding.message},
            "locations": [{"physicalLocation": _sarif_location(finding)}],
        }
        for finding in validation.findings
    ]
    driver = {"name": "nifcat", "version": __version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _sarif_location(finding: Finding) -> dict[str, Any]:
    file = Path(finding.file)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix())
    location = {
        "artifactLocation": {
            "uri": finding.file if "://" in finding.file and is_iri(finding.file) else uri
        }
    }
    return location | ({"region": {"startLine": finding.line}} if finding.line else {})
