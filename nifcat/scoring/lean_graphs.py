"""The graphs for the embedded store: of a dump's triples, only those that the queries touch."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from nifcat.corpus.model import Annotation
from nifcat.formats.nif import keys, units
from nifcat.rdf.namespaces import SETS
from nifcat.rdf.terms import format_literal
from nifcat.runtime.feedback import track_step
from nifcat.scoring.bundles import Bundles
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting_units import Units
from nifcat.scoring.label_slices import LabelSlices
from nifcat.scoring.query_files import NOTHING, leave_out_needless
from nifcat.scoring.sides import Side, Sides
from nifcat.sparql import embedded

GOLD = SETS + "gold"


def list_system_graphs(comparison: Comparison) -> list[str]:
    return [f"{SETS}system{number}" for number in range(len(comparison.systems))]


def parse_label_name(name: str) -> int:
    """The index of a label among those of its document."""
    return int(name.rpartition(":")[2])


def choose_replacements(graphs: Mapping[str, str]) -> dict[str, str]:
    """The parts of the queries that these graphs, given as Turtle, have no use for."""
    needless = leave_out_needless(lambda term: any(term in text for text in graphs.values()))
    # A comparison has already left out the answers that are not scored.
    return needless | {"verdicts/unscored": NOTHING}


class LeanGraphs:
    """Turns a comparison into Turtle, a batch of documents at a time, so memory stays bounded."""

    def __init__(
        self, comparison: Comparison, counted: Units, slices: LabelSlices | None = None
    ) -> None:
        self._comparison = comparison
        self._units = counted
        self._slices = slices
        self.bundles = Bundles()
        self.has_classes = bool(slices) or any(a.categories for a in comparison.gold.annotations())

    def split(self, title: str) -> Iterator[list[Sides]]:
        def measure_size(sides: Sides) -> int:
            return 1 + sum(len(side.annotations) for side in sides.all) // 2

        sets = [self._comparison.gold, *self._comparison.systems]
        total = sum(corpus.size for corpus in sets) // 2
        with track_step(title, total) as step:
            for batch in embedded.split_into_batches(self._comparison, measure_size, total):
                yield batch
                step.done += sum(map(measure_size, batch))

    def format(self, batch: Sequence[Sides]) -> dict[str, str]:
        """The Turtle of the gold standard and of each system, by the name of its graph."""
        comparison = self._comparison
        gold: list[str] = []
        # Only the knowledge bases that the gold standard never uses make a difference.
        systems = {
            name: [f"<{name}> nifcat:knowledgeBase {format_literal(base)}." for base in bases]
            for name, bases in zip(
                list_system_graphs(comparison), comparison.foreign_bases, strict=True
            )
        }
        contexts = {}
        for sides in batch:
            for number in self._units.number_units(sides.document):
                contexts[number] = sides.protocol
            name_span = self._units.name_spans(sides.document, sides.number)
            gold += self._format_side(sides, sides.gold, name_span)
            for lines, system in zip(systems.values(), sides.systems, strict=True):
                if system.annotations:
                    lines += self._format_side(sides, system, name_span)
        for number, protocol in contexts.items():
            clauses = [f'nifcat:documentKey "{number}"', *keys.describe_protocol(protocol)]
            gold.append(f"<d:{number}> {';'.join(clauses)}.")
        return {name: "".join(lines) for name, lines in {GOLD: gold, **systems}.items()}

    def _format_side(self, sides: Sides, side: Side, name_span: keys.NameSpan) -> Iterator[str]:
        annotations, entities = side.annotations, side.entities
        further: keys.Clauses = {}
        keys.add_word_keys(further, annotations, name_span, side.widen)
        if side is sides.gold:
            keys.add_label_keys(further, annotations, name_span, entities, sides.protocol)
            self._add_classes_and_degrees(further, annotations)
        for index, annotation in enumerate(annotations):
            span_key = name_span(annotation.begin, annotation.end)
            clauses = keys.format_keys(span_key, entities[annotation.link], ";")
            if further and id(annotation) in further:
                clauses += ";" + ";".join(further[id(annotation)])
            yield f"<u:{sides.number}:{index}> {clauses} ."

    def _add_classes_and_degrees(self, further: keys.Clauses, labels: list[Annotation]) -> None:
        if self.has_classes:
            labels_on = Counter((label.begin, label.end) for label in labels)
            for label in labels:
                in_slices = self._slices.list_classes(label) if self._slices else ()
                has_alternatives = labels_on[label.begin, label.end] > 1
                if classes := label.categories + in_slices:
                    clause = self.bundles.format_classes(classes, apart=has_alternatives)
                    further.setdefault(id(label), []).append(clause)
        for label in labels:
            if label.degree is not None:
                further.setdefault(id(label), []).append(units.format_degree(label.degree))
