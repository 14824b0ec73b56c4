"""A validation as a W3C SHACL validation report, in Turtle."""

from nifcat.rdf import turtle
from nifcat.rdf.terms import format_literal
from nifcat.validation.findings import Finding, Validation
from nifcat.validation.rules import SPARQL_COMPONENT, WHOLE_SET, Rule


def format_w3c_report(validation: Validation) -> str:
    # SHACL calls data conformant only if there is no result of any severity.
    conforms = "false" if validation.findings else "true"
    clauses = ["a sh:ValidationReport", f"sh:conforms {conforms}"]
    for finding in validation.findings:
        parts = _describe_result(finding, validation.rules[finding.rule])
        clauses.append("sh:result [\n        " + " ;\n        ".join(parts) + "\n    ]")
    return turtle.format_prefixes(["sh", "prov"]) + turtle.format_block("[]", clauses)


def _describe_result(finding: Finding, rule: Rule) -> list[str]:
    node = finding.node or WHOLE_SET
    focus = node if node.startswith("_:") else f"<{node}>"
    location = f"{finding.file}:{finding.line or 1}"
    clauses = [
        "a sh:ValidationResult",
        f"sh:focusNode {focus}",
        f"sh:resultSeverity sh:{finding.severity.capitalize()}",
        f"sh:resultMessage {format_literal(finding.message)}",
        f"sh:sourceConstraintComponent <{rule.component}>",
        f"prov:atLocation {format_literal(location)}",
    ]
    if rule.iri:
        clauses.append(f"sh:sourceShape <{rule.iri}>")
    if finding.path:
        clauses.append(f"sh:resultPath <{finding.path}>")
    # SHACL gives no value where a property is counted. Otherwise the default is the focus node.
    if finding.value or not finding.path or rule.component == SPARQL_COMPONENT:
        clauses.append(f"sh:value {finding.value or focus}")
    return clauses
