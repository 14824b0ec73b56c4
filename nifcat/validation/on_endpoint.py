"""Validating sets where they are published: the shapes' queries, run on an endpoint."""

from collections.abc import Iterator, Sequence

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import ServiceError, SettingError
from nifcat.runtime.feedback import track
from nifcat.scoring.statistics import count_on
from nifcat.sparql.endpoint import Endpoint
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape
from nifcat.validation.engine import read_findings
from nifcat.validation.findings import Finding, Validation, sort_findings
from nifcat.validation.rules import WHOLE_SET, Shape
from nifcat.validation.typos import add_guess


def validate_on_endpoint(
    endpoint: Endpoint, names: Sequence[str], checks: Checks, vocabulary: Vocabulary
) -> Validation:
    if checks.shapes or checks.engine != "sparql":
        raise SettingError("pySHACL cannot run on an endpoint. Validate the set's dump instead.")
    sets = endpoint.find(names, vocabulary.graphs())
    for graph in vocabulary.graphs():
        if not endpoint.query(f"ASK {{ GRAPH {format_iri(graph)} {{ ?s ?p ?o }} }}").truth:
            raise ServiceError(f"{endpoint} lacks the vocabulary. Publish a set with it again.")
    shapes = [shape for shape in checks.select_shapes() if shape.has_target]
    findings: list[Finding] = []
    for published in sets:
        for shape in track(f"Checking {published['name']}", shapes, len(shapes)):
            findings += _run_shape(endpoint, shape, published["graph"], vocabulary)
    return Validation(
        findings=sort_findings(findings),
        rules={shape.rule.name: shape.rule for shape in shapes},
        checked=sum(count_on(endpoint.select, row, vocabulary).annotations for row in sets),
        strict=checks.strict,
    )


def _run_shape(
    endpoint: Endpoint, shape: Shape, graph: str, vocabulary: Vocabulary
) -> Iterator[Finding]:
    query = compile_shape(shape, [format_iri(g) for g in (graph, *vocabulary.graphs())])
    if query is None:
        raise SettingError(f"the rule {shape.rule.name} cannot run on an endpoint.")
    for finding in read_findings(shape, endpoint.select(query)):
        yield Finding(
            rule=shape.rule.name,
            severity=shape.rule.severity,
            file=graph,
            line=None,
            node=None if finding.node == WHOLE_SET else finding.node,
            message=add_guess(finding, vocabulary),
            path=finding.path,
        )
