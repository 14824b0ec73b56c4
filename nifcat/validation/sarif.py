"""A validation as SARIF 2.1, which editors and code hosts show beside the lines at fault."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from nifcat.rdf.terms import is_iri
from nifcat.runtime.json_text import format_json
from nifcat.runtime.version import __version__
from nifcat.validation.findings import Finding, Validation

_LEVELS = {"violation": "error", "warning": "warning", "info": "note"}


def format_sarif(validation: Validation) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary or name},
            "help": {"text": rule.remedy or name},
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for name, rule in validation.rules.items()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _LEVELS[finding.severity],
            "message": {"text": finding.message},
            "partialFingerprints": {"nifcat/v1": finding.id},
            "locations": [{"physicalLocation": _describe_location(finding)}],
        }
        for finding in validation.findings
    ]
    driver = {"name": "nifcat", "version": __version__, "rules": rules}
    return format_json(
        {
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results}],
        }
    )


def _describe_location(finding: Finding) -> dict[str, Any]:
    # Code hosts drop a result with no region, so one about a whole file goes on its first line.
    region = {"startLine": finding.line or 1}
    return {"artifactLocation": {"uri": _to_uri(finding.file)}, "region": region}


def _to_uri(file: str) -> str:
    if "://" in file and is_iri(file):  # A finding on an endpoint has its graph as its file.
        return file
    path = Path(file)
    return path.as_uri() if path.is_absolute() else quote(path.as_posix())
