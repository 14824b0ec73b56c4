"""Turning a shape into one SPARQL query over all of its focus nodes at once."""

from collections.abc import Sequence

from nifcat.rdf.namespaces import expand_term
from nifcat.validation.rules import WHOLE_SET, Shape

_PATH = expand_term("sh:path")
_TARGET_NODE = expand_term("sh:targetNode")
_TARGET_PATTERNS = {
    expand_term("sh:targetSubjectsOf"): "$this {} ?_target",
    expand_term("sh:targetObjectsOf"): "?_target {} $this",
}
_DESCRIPTIVE = ("rdf:type", "rdfs:comment", "sh:severity", "sh:message", "sh:deactivated")
_FOR_NIFCAT = ("rule:remedy", "rule:absence", "rule:standIn")
_NOT_CONSTRAINTS = {_PATH, _TARGET_NODE, *_TARGET_PATTERNS}
_NOT_CONSTRAINTS.update(map(expand_term, _DESCRIPTIVE + _FOR_NIFCAT))


def compile_shape(shape: Shape, graphs: Sequence[str] = ()) -> str | None:
    """The shape's query, over the union of the `graphs` if any are given.

    It is None for a shape that needs more SHACL than nifcat's own do, which pySHACL then runs.
    """
    select, target_filter = _write_select(shape), _write_target_filter(shape)
    if select is None or target_filter is None:
        return None
    prologue = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in shape.prefixes.items())
    sources = "".join(f"FROM {graph} " for graph in graphs)
    return f"{prologue}SELECT DISTINCT * {sources}WHERE {{ {{ {select}\n}} {target_filter} }}"


def _write_select(shape: Shape) -> str | None:
    """A query for the nodes that break the shape's one constraint, whether targets or not."""
    constraints = [
        (predicate, value)
        for predicate, values in shape.properties.items()
        if predicate not in _NOT_CONSTRAINTS
        for value in values
    ]
    if len(constraints) != 1:
        return None
    predicate, value = constraints[0]
    if _PATH not in shape.properties:
        return shape.get("sh:select") if predicate == expand_term("sh:sparql") else None
    path = shape.properties[_PATH][0]
    if path.startswith("_:"):  # A blank node is a path of several steps.
        return None
    if predicate == expand_term("sh:maxCount"):
        return (
            f"SELECT $this WHERE {{ $this {path} ?value }} GROUP BY $this "
            f"HAVING (COUNT(?value) > {shape.get('sh:maxCount')})"
        )
    if predicate == expand_term("sh:nodeKind") and value == expand_term("sh:BlankNodeOrIRI"):
        return f"SELECT $this ?value WHERE {{ $this {path} ?value FILTER(isLiteral(?value)) }}"
    return None


def _write_target_filter(shape: Shape) -> str | None:
    """A filter that keeps the shape's targets.

    Testing the few nodes that break a rule is far quicker than starting from all of its targets.
    """
    tests = [
        f"EXISTS {{ {pattern.format(value)} }}"
        for predicate, pattern in _TARGET_PATTERNS.items()
        for value in shape.properties.get(predicate, [])
    ]
    target_nodes = shape.properties.get(_TARGET_NODE)
    if tests and not target_nodes:
        return f"FILTER({' || '.join(tests)})"
    if target_nodes == [f"<{WHOLE_SET}>"] and not tests:
        return ""  # The query leaves $this unbound, which stands for the whole set.
    return None
