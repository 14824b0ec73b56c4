"""Reading the rules from the files in `shapes/`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from pyoxigraph import RdfFormat, parse

from nifcat.rdf.namespaces import expand, expand_term
from nifcat.rdf.terms import get_local_name, read_value
from nifcat.runtime.resources import SHAPES

WHOLE_SET = expand("rule:data")
"""The IRI of the focus node of the rules that speak of a set as a whole."""
SEVERITIES = ("violation", "warning", "info")

Properties = dict[str, list[str]]
"""The objects of one subject, by predicate. Both are N-Triples terms."""

SPARQL_COMPONENT = expand("sh:SPARQLConstraintComponent")
_CORE_COMPONENTS = {
    expand_term("sh:maxCount"): expand("sh:MaxCountConstraintComponent"),
    expand_term("sh:nodeKind"): expand("sh:NodeKindConstraintComponent"),
}


@dataclass(frozen=True, kw_only=True)
class Rule:
    """What a user is told about a rule."""

    name: str
    severity: str
    summary: str = ""
    remedy: str = ""
    iri: str = ""
    component: str = SPARQL_COMPONENT
    """The kind of SHACL constraint, which a W3C validation report has to name."""


@dataclass(frozen=True, kw_only=True)
class Shape:
    """The SHACL statements of one of nifcat's rules."""

    rule: Rule
    topic: str
    """The name of the file that it is in, without `.ttl`."""
    properties: Properties
    constraint: Properties
    """The properties of its `sh:sparql` constraint, if it has one."""
    prefixes: Mapping[str, str]
    """The namespace of each prefix that its query may use."""

    @property
    def has_target(self) -> bool:
        """A shape with no target only names a fault that the reader finds."""
        return any("#target" in predicate for predicate in self.properties)

    def get(self, name: str) -> str | None:
        """The value of a property such as `sh:message`, on the shape or on its constraint."""
        term = expand_term(name)
        values = self.properties.get(term) or self.constraint.get(term)
        return read_value(values[0]) if values else None

    def format_message(self, values: Mapping[str, str]) -> str:
        """The shape's message, with each `{?variable}` filled in."""
        template = self.get("sh:message") or ""
        return re.sub(r"\{[?$](\w+)\}", lambda variable: values.get(variable[1], ""), template)


def read_shapes_text() -> str:
    """All the shapes as one Turtle document."""
    return "\n".join(file.read_text("utf-8") for file in sorted(SHAPES.glob("*.ttl")))


@cache
def load_shapes() -> dict[str, Shape]:
    """Every shape that has a severity or a remedy, by the name of its rule. It needs both."""
    nodes: dict[str, Properties] = defaultdict(dict)
    topics = {}
    for file in sorted(SHAPES.glob("*.ttl")):
        for quad in parse(path=file, format=RdfFormat.TURTLE):
            nodes[str(quad.subject)].setdefault(str(quad.predicate), []).append(str(quad.object))
            topics[str(quad.subject)] = file.stem
    prefixes = {
        _read_first(node, "sh:prefix"): _read_first(node, "sh:namespace")
        for node in nodes.values()
        if expand_term("sh:prefix") in node
    }
    shapes = {}
    for subject, properties in nodes.items():
        if expand_term("sh:severity") in properties or expand_term("rule:remedy") in properties:
            rule = _read_rule(subject, properties)
            constraints = properties.get(expand_term("sh:sparql"))
            shapes[rule.name] = Shape(
                rule=rule,
                topic=topics[subject],
                properties=properties,
                constraint=nodes[constraints[0]] if constraints else {},
                prefixes=prefixes,
            )
    return shapes


def _read_rule(subject: str, properties: Properties) -> Rule:
    iri = read_value(subject)
    for needed in ("sh:severity", "rdfs:comment", "rule:remedy"):
        if expand_term(needed) not in properties:
            raise ValueError(f"the shape {iri} lacks its {needed}")
    components = (kind for predicate, kind in _CORE_COMPONENTS.items() if predicate in properties)
    return Rule(
        name=get_local_name(iri),
        severity=get_local_name(_read_first(properties, "sh:severity")).lower(),
        summary=_read_first(properties, "rdfs:comment"),
        remedy=_read_first(properties, "rule:remedy"),
        iri=iri,
        component=next(components, SPARQL_COMPONENT),
    )


def _read_first(properties: Properties, name: str) -> str:
    return read_value(properties[expand_term(name)][0])
