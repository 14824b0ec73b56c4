"""Validating sets."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Unpack

from nifcat.corpus.model import Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.errors import InputError, Place, SettingError
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.names import places_of_nodes
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.reading import NO_ANNOTATIONS, ReadOptions, SetLike, find_files, start_reading
from nifcat.memory import collector_paused
from nifcat.output import StrPath
from nifcat.rdf import namespaces as ns
from nifcat.rdf import turtle
from nifcat.validation import engine
from nifcat.validation.compiler import compile_shape, has_target
from nifcat.validation.findings import Finding, Validation
from nifcat.validation.locating import Locator
from nifcat.validation.rules import SEVERITIES, Result, Rule, Shape, bundled_shapes


@dataclass(frozen=True, kw_only=True)
class Checks:
    """Which rules to run, and how."""

    ignore: Iterable[str] = ()
    require_categories: bool = False
    strict: bool = False
    """Whether warnings fail the data too."""
    shapes: Iterable[StrPath] = ()
    """Files of your own SHACL shapes, which pySHACL runs."""
    engine: Literal["sparql", "pyshacl"] = "sparql"

    def active_shapes(self, other_names: Iterable[str] = ()) -> list[Shape]:
        bundled = bundled_shapes()
        if unknown := set(self.ignore) - bundled.keys() - set(other_names):
            raise SettingError(
                f"no rule is called {min(unknown)}. Findings show their rules' names."
            )
        off = {name for name, shape in bundled.items() if shape.first("sh:deactivated") == "true"}
        if self.require_categories:
            off = off - {"categories-required"} | {"no-categories"}
        active = [shape for name, shape in bundled.items() if name not in off | set(self.ignore)]
        if not any(map(has_target, active)) and not self.shapes:
            raise SettingError("every rule is ignored, so nothing would be checked.")
        return active


def validate(
    *sets: SetLike, checks: Checks | None = None, **options: Unpack[ReadOptions]
) -> Validation:
    """Check each set against the shapes. Files are checked as written, not as repaired.

    A set with no annotations raises an `InputError`, since nothing in it could be checked.
    """
    if not sets:
        raise SettingError("give at least one set to validate.")
    checker = _Checker(checks or Checks())
    findings, checked = [], 0
    with collector_paused():
        for source in sets:
            graph, locator, vocabulary, whole = _open(source, options)
            results = checker.run(graph, vocabulary)
            found = locator.findings(results, checker.rules, vocabulary)
            annotations = _annotations_in(graph)
            if not annotations:
                hints = [f.message for f in found if f.rule == "unknown-nif-term"]
                raise InputError(whole, " ".join([NO_ANNOTATIONS, *hints[:2]]))
            findings += found
            checked += annotations
    return Validation(in_order(findings), checker.rules, checked, checker.checks.strict)


def _annotations_in(graph: Graph) -> int:
    """The links, less those that a span repeats from its units."""
    nodes = graph.nodes
    return sum(
        len(
            {*node[ns.LINK]}.difference(
                *(nodes[u][ns.LINK] for u in node[ns.UNIT] if u in nodes and u != node.subject)
            )
        )
        for node in nodes.values()
        if ns.LINK in node.layout.present
    )


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(
        dict.fromkeys(findings),
        key=lambda f: (SEVERITIES.index(f.severity), f.rule, f.file, f.line or 0, f.message),
    )


def _open(source: SetLike, options: ReadOptions) -> tuple[Graph, Locator, Vocabulary, Place]:
    if isinstance(source, Corpus):
        graph, whole = Graph.of_quads(turtle.quads(to_turtle(source))), Place(source.name)
        return graph, Locator(graph, whole, places_of_nodes(source)), source.vocabulary, whole
    files = find_files(source, options)
    graph, whole = files.graph(), Place(str(files.path))
    return graph, Locator(graph, whole), start_reading(options).vocabulary, whole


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
