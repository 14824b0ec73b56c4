"""The compiled rules, run on an endpoint."""

from collections.abc import Sequence

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf.terms import format_iri
from nifcat.runtime.errors import ServiceError, SettingError
from nifcat.runtime.feedback import track
from nifcat.scoring.statistics import count_on
from nifcat.sparql.endpoint import Endpoint
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape, has_target
from nifcat.validation.engine import results_of
from nifcat.validation.findings import Finding, Validation, in_order
from nifcat.validation.locating import with_suggestion
from nifcat.validation.rules import WHOLE_SET


def validate_remotely(
    endpoint: Endpoint, names: Sequence[str], checks: Checks, vocabulary: Vocabulary
) -> Validation:
    if checks.shapes or checks.engine != "sparql":
        raise SettingError("pySHACL cannot run on an endpoint. Validate the set's dump instead.")
    sets = endpoint.find(names, vocabulary.graphs())
    background = tuple(map(format_iri, vocabulary.graphs()))
    if not all(endpoint.query(f"ASK {{ GRAPH {g} {{ ?s ?p ?o }} }}").truth for g in background):
        raise ServiceError(f"{endpoint} lacks the vocabulary. Publish a set with it again.")
    shapes = list(filter(has_target, checks.active_shapes()))
    findings = []
    for row in sets:
        for shape in track(f"Checking {row['name']}", shapes, len(shapes)):
            query = compile_shape(shape, (format_iri(row["graph"]), *background))
            if query is None:
                raise SettingError(f"the rule {shape.rule.name} cannot run on an endpoint.")
            for result in results_of(shape, endpoint.select(query)):
                node = None if result.node == WHOLE_SET[1:-1] else result.node
                message = with_suggestion(result, vocabulary)
                rule = shape.rule
                findings.append(
                    Finding(
                        rule.name, rule.severity, row["graph"], None, node, message, result.path
                    )
                )
    checked = sum(count_on(endpoint.select, row, vocabulary).annotations for row in sets)
    rules = {shape.rule.name: shape.rule for shape in shapes}
    return Validation(in_order(findings), rules, checked, checks.strict)
