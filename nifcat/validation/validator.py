"""Validating sets."""

from functools import partial
from typing import Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph, Repair
from nifcat.formats.nif.names import locate_nodes
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import NO_ANNOTATIONS, ReadOptions, start_reading
from nifcat.formats.reading import SetLike, locate, read_files
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.memory import pause_collector
from nifcat.validation import engine
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape, has_target
from nifcat.validation.findings import Validation, in_order
from nifcat.validation.locating import Locator
from nifcat.validation.rules import Result, Rule, Shape


def validate(
    *sets: SetLike,
    checks: Checks | None = None,
    endpoint: str | None = None,
    **options: Unpack[ReadOptions],
) -> Validation:
    """Check each set against the shapes. Files are checked as written, not as repaired.

    On an `endpoint`, the sets are names, and the rules run there.
    A set with no annotations raises an `InputError`, since nothing in it could be checked.
    """
    if not sets:
        raise SettingError("give at least one set to validate.")
    checks = checks or Checks()
    if endpoint:
        from nifcat.sparql.endpoint import Endpoint
        from nifcat.validation.remote import validate_remotely

        vocabulary = start_reading(options).vocabulary
        return validate_remotely(Endpoint(endpoint), [*map(str, sets)], checks, vocabulary)
    checker = _Checker(checks)
    findings, checked = [], 0
    with pause_collector():
        for source in sets:
            graph, locator, vocabulary, whole = _open(source, options)
            results = checker.run(graph, vocabulary)
            found = locator.findings(results, checker.rules, vocabulary)
            annotations = _annotations_in(graph)
            if not annotations and not any(f.rule == "unreadable-row" for f in found):
                hints = [f.message for f in found if f.rule == "unknown-nif-term"]
                raise InputError(whole, " ".join([NO_ANNOTATIONS, *hints[:2]]))
            findings += found
            checked += annotations
    return Validation(in_order(findings), checker.rules, checked, checker.checks.strict)


def _annotations_in(graph: Graph) -> int:
    """The links, less those that a span repeats from its units."""
    nodes = graph.nodes
    total = 0
    for node in nodes.values():
        if ns.LINK in node.layout.present:
            units = (nodes[u] for u in node[ns.UNIT] if u in nodes and u != node.subject)
            on_units = {link for unit in units for link in unit[ns.LINK]}
            links = on_units.union(node[ns.LINK])
            # Beside a real link, a blank node is no annotation.
            counted = {link for link in links if link[0] != "_"} or links
            total += len(counted - on_units)
    return total


def _open(source: SetLike, options: ReadOptions) -> tuple[Graph, Locator, Vocabulary, Place]:
    found, reading = locate(source, options), start_reading(options)
    whole = Place(found.name if isinstance(found, Corpus) else str(found.path))
    if not isinstance(found, Corpus):
        if found.is_rdf:
            graph = found.graph()
            return graph, Locator(graph, whole), reading.vocabulary, whole
        reading.as_written = True
        found = read_files(found, reading)
    graph = Graph.from_quads(turtle.parse_quads(to_turtle(found)))
    graph.repairs += [
        Repair("unreadable-row", "", cause[0].upper() + cause[1:], place)
        for place, cause in reading.defects
    ]
    return graph, Locator(graph, whole, partial(locate_nodes, found)), found.vocabulary, whole


class _Checker:
    def __init__(self, checks: Checks) -> None:
        self.checks = checks
        self._users = []
        if checks.shapes:
            from nifcat.validation.reference import UserShapes

            self._users = [UserShapes(path) for path in checks.shapes]
        shapes = checks.active_shapes(name for user in self._users for name in user.names)
        self.rules: dict[str, Rule] = {shape.rule.name: shape.rule for shape in shapes}
        self._compiled: list[tuple[Shape, str]] = []
        self._for_pyshacl = []
        for shape in filter(has_target, shapes):
            if checks.engine == "sparql" and (query := compile_shape(shape)):
                self._compiled.append((shape, query))
            else:
                self._for_pyshacl.append(shape.rule.name)

    def run(self, graph: Graph, vocabulary: Vocabulary) -> set[Result]:
        results = engine.check(graph, self._compiled, vocabulary) if self._compiled else set()
        if not (self._for_pyshacl or self._users):
            return results
        from nifcat.validation import reference

        data = reference.data_graph(graph, vocabulary)
        if self._for_pyshacl:
            results |= reference.check_bundled(data, self._for_pyshacl)
        for user in self._users:
            for result, rule in user.check(data):
                if rule.name in self.checks.ignore:
                    continue
                # One named shape can hold constraints of several severities.
                known = self.rules.setdefault(rule.name, rule)
                name = (
                    rule.name if known.severity == rule.severity else f"{rule.name}-{rule.severity}"
                )
                self.rules.setdefault(name, rule)
                results.add(result._replace(rule=name))
        return results
