"""A validation as text for people, or as JSON, Turtle or SARIF."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.json_text import format_json
from nifcat.runtime.terminal import apply_style, strip_controls
from nifcat.validation.findings import Excerpt, Finding, Validation
from nifcat.validation.rules import Rule
from nifcat.validation.sarif import format_sarif
from nifcat.validation.w3c_report import format_w3c_report

_BOLD, _FAINT, _GREEN, _RED = "1", "2", "1;32", "1;31"
_SEVERITY_STYLES = {"violation": _RED, "warning": "1;33", "info": "1;36"}
_LONGEST_MESSAGE = 300
_LONGEST_SPAN = 40
_EXCERPT_WIDTH = 70

_Style = Callable[[str, str], str]
"""Takes a text and an ANSI code, and returns the text with or without that styling."""


def format_findings(
    validation: Validation, format: str = "text", limit: int = 3, *, color: bool = False
) -> str:
    """The findings as `text`, `json`, `turtle` (a W3C validation report) or `sarif`.

    The text shows the first `limit` findings of each rule, or all of them if that is 0.
    It has ANSI codes for a terminal only if `color` is true.
    """
    if format == "text":
        return _format_text(validation, limit, apply_style if color else lambda text, _: text)
    formatters = {"json": _format_as_json, "turtle": format_w3c_report, "sarif": format_sarif}
    if format not in formatters:
        raise SettingError(f"unknown format {format!r}. Choose from text, {', '.join(formatters)}.")
    return formatters[format](validation)


def _format_as_json(validation: Validation) -> str:
    findings: list[dict[str, Any]] = [
        {
            "id": finding.id,
            "rule": finding.rule,
            "severity": finding.severity,
            "file": finding.file,
            "line": finding.line,
            "node": finding.node,
            "message": finding.message,
            "remedy": validation.rules[finding.rule].remedy,
        }
        for finding in validation.findings
    ]
    return format_json({"conforms": validation.conforms, "findings": findings})


def _format_text(validation: Validation, limit: int, style: _Style) -> str:
    lines: list[str] = []
    for name, group in groupby(validation.findings, lambda finding: finding.rule):
        findings, rule = list(group), validation.rules[name]
        title = style(f"{rule.severity} {strip_controls(name)}", _SEVERITY_STYLES[rule.severity])
        lines.append(f"{title} ({len(findings):,})")
        for finding in findings[: limit or None]:
            lines += _describe_finding(finding, rule, style)
        if 0 < limit < len(findings):
            lines.append(f"  … and {len(findings) - limit:,} more (--limit 0 shows all)")
        if rule.remedy:
            lines.append(f"  Remedy: {rule.remedy}")
        lines.append("")
    if any(finding.severity != "violation" for finding in validation.findings):
        lines.append("If a warning or a note is fine, --accept with its [id] keeps it quiet.")
    if validation.accepted:
        lines.append(f"Not shown: {pluralize(len(validation.accepted), 'accepted finding')}.")
    lines.append(_summarize(validation, style))
    return "\n".join(lines) + "\n"


def _describe_finding(finding: Finding, rule: Rule, style: _Style) -> Iterator[str]:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    message = _cut_middle(strip_controls(finding.message), _LONGEST_MESSAGE)
    its_id = "" if finding.severity == "violation" else " " + style(f"[{finding.id}]", _FAINT)
    yield f"  {style(strip_controls(place), _BOLD)}: {message}{its_id}"
    if finding.excerpt:
        before, span, after = _fit_on_line(finding.excerpt)
        underline = style("^" * max(1, cell_len(span)), _SEVERITY_STYLES[rule.severity])
        yield f"    | {before}{span}{after}"
        yield f"    | {' ' * cell_len(before)}{underline}"
    elif finding.node:
        yield f"      in {strip_controls(finding.node)}"


def _summarize(validation: Validation, style: _Style) -> str:
    nouns = {"violation": "violation", "warning": "warning", "info": "note"}
    counts = [pluralize(validation.count(severity), noun) for severity, noun in nouns.items()]
    verdict = style("Passed", _GREEN) if validation.conforms else style("Failed", _RED)
    return f"{verdict}: {', '.join(counts)} in {pluralize(validation.checked, 'annotation')}."


def _fit_on_line(excerpt: Excerpt) -> Excerpt:
    before, span, after = map(strip_controls, excerpt)
    span = _cut_middle(span, _LONGEST_SPAN)
    room = (_EXCERPT_WIDTH - len(span)) // 2
    return Excerpt(before[-room:], span, after[:room])


def _cut_middle(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-length // 2 + 1 :]}"
