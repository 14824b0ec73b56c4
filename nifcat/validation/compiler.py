"""Turning a shape into one SPARQL query over all of its focus nodes at once."""

import re

from nifcat.rdf.namespaces import TYPE, expand_term
from nifcat.validation.rules import WHOLE_SET, Shape

_TARGETS = {
    expand_term("sh:targetSubjectsOf"): "?this {} ?_target",
    expand_term("sh:targetObjectsOf"): "?_target {} ?this",
}
_PATH, _MAX_COUNT, _NODE_KIND, _SPARQL, _TARGET_NODE = (
    expand_term(f"sh:{name}") for name in ("path", "maxCount", "nodeKind", "sparql", "targetNode")
)
_NOT_CHECKS = {TYPE, _TARGET_NODE, _PATH, *_TARGETS}
_NOT_CHECKS |= {expand_term(f"sh:{name}") for name in ("severity", "message", "deactivated")}
_NOT_CHECKS |= {
    expand_term("rdfs:comment"),
    expand_term("rule:remedy"),
    expand_term("rule:absence"),
}


def has_target(shape: Shape) -> bool:
    return any("#target" in predicate for predicate in shape.properties)


def compile_shape(shape: Shape, graphs: tuple[str, ...] = ()) -> str | None:
    """The query, over the union of the `graphs` if any are given.

    It is None for a shape that needs more SHACL than nifcat's own do, which pySHACL then runs.
    """
    properties = shape.properties
    checks = [(p, v) for p in properties.keys() - _NOT_CHECKS for v in properties[p]]
    path = properties.get(_PATH, [""])[0]
    if len(checks) != 1 or path.startswith("_"):
        return None
    predicate, value = checks[0]
    if predicate == _SPARQL and not path:
        body = re.sub(r"\$this\b", "?this", shape.first("sh:select") or "")
    elif predicate == _MAX_COUNT and path:
        body = (
            f"SELECT ?this WHERE {{ ?this {path} ?value }} GROUP BY ?this "
            f"HAVING (COUNT(?value) > {shape.first('sh:maxCount')})"
        )
    elif predicate == _NODE_KIND and path and value == expand_term("sh:BlankNodeOrIRI"):
        body = f"SELECT ?this ?value WHERE {{ ?this {path} ?value FILTER(isLiteral(?value)) }}"
    else:
        return None

    targets = [pattern.format(v) for p, pattern in _TARGETS.items() for v in properties.get(p, [])]
    if properties.get(_TARGET_NODE) == [WHOLE_SET] and not targets:
        # Such a query only hands $this back, so the engine fills it in.
        body = body.replace("SELECT ?this", "SELECT (1 AS ?_found)").replace("?this", "")
        keep = ""
    elif targets and _TARGET_NODE not in properties:
        # Testing the few results for being targets is far quicker than starting from the targets.
        keep = f"FILTER({' || '.join(f'EXISTS {{ {target} }}' for target in targets)})"
    else:
        return None
    sources = "".join(f"FROM {graph} " for graph in graphs)
    return f"{shape.prologue}SELECT DISTINCT * {sources}WHERE {{ {{ {body}\n}} {keep} }}"
