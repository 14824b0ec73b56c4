"""Running each chosen rule on the engine that can run it."""

from typing import TYPE_CHECKING

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.nif.graph import Graph
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape
from nifcat.validation.engine import CompiledShape, check_graph
from nifcat.validation.findings import UnplacedFinding
from nifcat.validation.rules import Rule

if TYPE_CHECKING:
    from nifcat.validation.reference import UserShapes


class Checker:
    """Runs the chosen rules on a graph: as compiled SPARQL where it can, and else with pySHACL."""

    def __init__(self, checks: Checks) -> None:
        self._ignored = checks.ignore
        self._user_shapes: list[UserShapes] = []
        if checks.shapes:
            # This module loads pySHACL, which is slow, so it is imported only when it is needed.
            from nifcat.validation import reference

            self._user_shapes = [reference.UserShapes(path) for path in checks.shapes]
        shapes = checks.select_shapes(name for file in self._user_shapes for name in file.names)
        self.rules: dict[str, Rule] = {shape.rule.name: shape.rule for shape in shapes}
        """The rules by name. A user's rule is added when it first finds something."""
        self._compiled: list[CompiledShape] = []
        self._left_to_pyshacl: list[str] = []
        for shape in shapes:
            # A shape with no target describes a repair, which the reader reports.
            if not shape.has_target:
                continue
            if checks.engine == "sparql" and (query := compile_shape(shape)):
                self._compiled.append(CompiledShape(shape, query))
            else:
                self._left_to_pyshacl.append(shape.rule.name)

    def check(self, graph: Graph, vocabulary: Vocabulary) -> set[UnplacedFinding]:
        found = check_graph(graph, self._compiled, vocabulary) if self._compiled else set()
        if self._left_to_pyshacl or self._user_shapes:
            found |= self._check_with_pyshacl(graph, vocabulary)
        return found

    def _check_with_pyshacl(self, graph: Graph, vocabulary: Vocabulary) -> set[UnplacedFinding]:
        from nifcat.validation import reference

        data = reference.build_data_graph(graph, vocabulary)
        found = set()
        if self._left_to_pyshacl:
            found = reference.check_bundled(data, self._left_to_pyshacl)
        for file in self._user_shapes:
            for finding, rule in file.check(data):
                if rule.name not in self._ignored:
                    found.add(finding._replace(rule=self._register(rule)))
        return found

    def _register(self, rule: Rule) -> str:
        """Add a user's rule to `rules`, and return its name there.

        One named shape can hold constraints of several severities, and each needs its own name.
        """
        first = self.rules.setdefault(rule.name, rule)
        name = rule.name if first.severity == rule.severity else f"{rule.name}-{rule.severity}"
        self.rules.setdefault(name, rule)
        return name
