"""The rules, as the shapes state them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from nifcat.rdf.namespaces import PREFIXES, expand_term
from nifcat.rdf.terms import get_local_name, read_value
from nifcat.runtime.resources import SHAPES

WHOLE_SET = expand_term("rule:data")
"""The focus node of the rules that speak of a set as a whole."""
SEVERITIES = ("violation", "warning", "info")

Description = dict[str, list[str]]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: str
    summary: str = ""
    remedy: str = ""
    iri: str = ""
    component: str = PREFIXES["sh"] + "SPARQLConstraintComponent"


class Result(NamedTuple):
    """What an engine reports: a finding that has no place in a file yet."""

    rule: str
    node: str
    message: str
    path: str | None = None
    value: str | None = None


@dataclass(frozen=True)
class Shape:
    """One of nifcat's shapes, with its SPARQL constraint if it has one."""

    rule: Rule
    topic: str
    properties: Description
    constraint: Description
    prologue: str

    def first(self, name: str) -> str | None:
        values = self.properties.get(expand_term(name)) or self.constraint.get(expand_term(name))
        return read_value(values[0]) if values else None

    def message(self, bindings: Mapping[str, str]) -> str:
        template = self.first("sh:message") or ""
        return re.sub(r"\{[?$](\w+)\}", lambda name: bindings.get(name[1], ""), template)


def shapes_text() -> str:
    """All the shapes as one Turtle document."""
    return "\n".join(file.read_text("utf-8") for file in sorted(SHAPES.glob("*.ttl")))


@cache
def bundled_shapes() -> dict[str, Shape]:
    nodes: dict[str, Description] = defaultdict(lambda: defaultdict(list))
    topics = {}
    for file in sorted(SHAPES.glob("*.ttl")):
        for quad in parse(path=file, format=RdfFormat.TURTLE):
            nodes[str(quad.subject)][str(quad.predicate)].append(str(quad.object))
            topics[str(quad.subject)] = file.stem
    prologue = "".join(
        f"PREFIX {read_value(node[expand_term('sh:prefix')][0])}: "
        f"<{read_value(node[expand_term('sh:namespace')][0])}>\n"
        for node in nodes.values()
        if expand_term("sh:prefix") in node
    )
    shapes = {}
    for subject, node in nodes.items():
        if expand_term("rule:remedy") not in node:
            continue
        severity, summary, remedy = (
            read_value(node[expand_term(p)][0])
            for p in ("sh:severity", "rdfs:comment", "rule:remedy")
        )
        core = [
            p for p in ("MaxCount", "NodeKind") if expand_term(f"sh:{p[0].lower()}{p[1:]}") in node
        ]
        component = f"{PREFIXES['sh']}{core[0] if core else 'SPARQL'}ConstraintComponent"
        iri = read_value(subject)
        rule = Rule(
            get_local_name(iri), get_local_name(severity).lower(), summary, remedy, iri, component
        )
        constraints = [nodes[name] for name in node.get(expand_term("sh:sparql"), [])]
        constraint = dict(constraints[0]) if constraints else {}
        shapes[rule.name] = Shape(rule, topics[subject], dict(node), constraint, prologue)
    return shapes
