"""Running each chosen rule on the engine that can run it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.advice import describe_gap, format_resolve_command
from nifcat.entities.entity_files import EntityFiles
from nifcat.formats.nif.graph import Graph
from nifcat.runtime.feedback import notify
from nifcat.validation.checks import Checks
from nifcat.validation.compiler import compile_shape
from nifcat.validation.engine import CompiledShape, check_graph, check_index
from nifcat.validation.findings import UnplacedFinding
from nifcat.validation.index.writing import Index
from nifcat.validation.rules import Rule
from nifcat.validation.stand_ins import StandIn, read_stand_in

if TYPE_CHECKING:
    from nifcat.validation.reference import UserShapes


class Checker:
    """Runs the chosen rules on a graph: as compiled SPARQL where it can, and else with pySHACL."""

    def __init__(self, checks: Checks, files: EntityFiles, kb: str) -> None:
        self._lacking: set[str] = set()
        """The entities of the graphs so far that could have been looked up, and were not."""
        self._files = files
        self._kb = kb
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
        self._compiled_for_index: list[CompiledShape] = []
        self._left_to_pyshacl: list[str] = []
        self._needs_index = any(read_stand_in(shape) is StandIn.INDEX for shape in shapes)
        for shape in shapes:
            # A shape with no target describes a repair, which the reader reports.
            if not shape.has_target:
                continue
            if checks.engine == "sparql" and (query := compile_shape(shape)):
                reads_index = read_stand_in(shape) is StandIn.INDEX
                compiled = self._compiled_for_index if reads_index else self._compiled
                compiled.append(CompiledShape(shape, query))
            else:
                self._left_to_pyshacl.append(shape.rule.name)

    def check(self, graph: Graph, vocabulary: Vocabulary) -> set[UnplacedFinding]:
        index = Index(graph, vocabulary, self._files, self._kb) if self._needs_index else None
        found = check_graph(graph, self._compiled, vocabulary) if self._compiled else set()
        if index:
            self._lacking |= index.lacking
        if index and self._compiled_for_index:
            found |= check_index(index, self._compiled_for_index)
        if self._left_to_pyshacl or self._user_shapes:
            found |= self._check_with_pyshacl(graph, vocabulary, index)
        return found

    def announce_gaps(self, arguments: Sequence[str]) -> None:
        """Tell of the links that --entities lacks. The `arguments` name the sets for a command."""
        if self._lacking:
            notify(describe_gap(self._lacking, format_resolve_command(arguments, is_further=True)))

    def _check_with_pyshacl(
        self, graph: Graph, vocabulary: Vocabulary, index: Index | None
    ) -> set[UnplacedFinding]:
        from nifcat.validation import reference

        data = reference.build_data_graph(graph, vocabulary)
        found = set()
        if self._left_to_pyshacl:
            found = reference.check_bundled(data, self._left_to_pyshacl, index)
        reference.add_category_types(data, vocabulary)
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
