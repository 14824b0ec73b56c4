"""Validating sets where they are published: the shapes' queries, run on an endpoint."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.entity_files import EntityFiles
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import Place, ServiceError, SettingError
from nifcat.runtime.feedback import track
from nifcat.scoring.statistics import count_on
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.fetching import fetch_graph
from nifcat.sparql.queries import Row
from nifcat.validation.checker import Checker
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape
from nifcat.validation.engine import read_findings
from nifcat.validation.findings import Finding, Validation, sort_findings
from nifcat.validation.locating import Locator
from nifcat.validation.rules import WHOLE_SET, Shape
from nifcat.validation.stand_ins import StandIn, read_stand_in
from nifcat.validation.typos import add_guess


def validate_on_endpoint(
    endpoint: Endpoint,
    names: Sequence[str],
    checks: Checks,
    files: EntityFiles,
    options: ReadOptions,
) -> Validation:
    if checks.shapes or checks.engine != "sparql":
        raise SettingError("pySHACL cannot run on an endpoint. Validate the set's dump instead.")
    reading = start_reading(options)
    vocabulary = reading.vocabulary
    sets = endpoint.find(names, vocabulary.graphs())
    for graph in vocabulary.graphs():
        if not endpoint.query(f"ASK {{ GRAPH {format_iri(graph)} {{ ?s ?p ?o }} }}").truth:
            raise ServiceError(f"{endpoint} lacks the vocabulary. Publish a set with it again.")
    shapes = [shape for shape in checks.select_shapes() if shape.has_target]
    there = [shape for shape in shapes if read_stand_in(shape) is not StandIn.INDEX]
    findings: list[Finding] = []
    for published in sets:
        for shape in track(f"Checking {published['name']}", there, len(there)):
            findings += _run_shape(endpoint, shape, published["graph"], vocabulary)
    if len(there) < len(shapes):
        # A store has no index, so the rules that read one run here, on a copy of each set.
        others = {*checks.ignore, *(shape.rule.name for shape in there)}
        checker = Checker(replace(checks, ignore=others), files, reading.kb)
        for published in sets:
            findings += _check_copy(endpoint, published, checker, vocabulary)
        checker.announce_gaps([*names, "--endpoint", str(endpoint)])
    return Validation(
        findings=sort_findings(findings),
        rules={shape.rule.name: shape.rule for shape in shapes},
        checked=sum(count_on(endpoint.select, row, vocabulary).annotations for row in sets),
        strict=checks.strict,
    )


def _check_copy(
    endpoint: Endpoint, published: Row, checker: Checker, vocabulary: Vocabulary
) -> list[Finding]:
    graph, name = fetch_graph(endpoint, published), published["graph"]
    unplaced = checker.check(graph, vocabulary)
    findings = Locator(graph, Place(name)).place_findings(unplaced, checker.rules, vocabulary)
    return [replace(finding, file=name) for finding in findings]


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
            value=finding.guess_value_term(),
        )
