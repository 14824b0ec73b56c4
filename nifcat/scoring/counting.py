"""Running the counting queries once, for every unit. Any other count is a sum of those."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nifcat.rdf.terms import format_decimal
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting_units import Unit, Units
from nifcat.scoring.label_slices import LabelSlices
from nifcat.scoring.lean_graphs import GOLD, LeanGraphs, choose_replacements, list_system_graphs
from nifcat.scoring.query_files import NO_SYSTEM, NOTHING, build_verdict_queries
from nifcat.scoring.settings import Degree
from nifcat.scoring.sides import Sides
from nifcat.scoring.weights import Weights
from nifcat.sparql import embedded
from nifcat.sparql.queries import Row

ANY_NUMBER = 10**9


class Count(NamedTuple):
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def plus(self, other: "Count") -> "Count":
        return Count(
            self.gold + other.gold, self.predicted + other.predicted, self.correct + other.correct
        )


class Standing(NamedTuple):
    """What the overall rows need to know of a span."""

    on_gold: bool
    degree: float


class Counts:
    """The counts of one unit or of several. A system is known by its place among the systems.

    The counts under the system None are those of a system that links nothing. Those under a real
    one are how it differs from that, so the methods add the two.
    """

    def __init__(self) -> None:
        self._totals: dict[int | None, dict[Standing, Count]] = defaultdict(dict)
        self._classes: dict[int | None, dict[str, Count]] = defaultdict(dict)

    def add_total(self, system: int | None, standing: Standing, count: Count) -> None:
        known = self._totals[system].get(standing)
        self._totals[system][standing] = known.plus(count) if known else count

    def add_class(self, system: int | None, category: str, count: Count) -> None:
        known = self._classes[system].get(category)
        self._classes[system][category] = known.plus(count) if known else count

    def list_totals(self, system: int) -> list[tuple[Standing, Count]]:
        """Counts that add up to all that the system did."""
        return [*self._totals[None].items(), *self._totals[system].items()]

    def count_class(self, system: int, category: str) -> Count:
        nothing = Count()
        return (
            self._classes[None]
            .get(category, nothing)
            .plus(self._classes[system].get(category, nothing))
        )

    @classmethod
    def sum(cls, parts: Sequence["Counts"]) -> "Counts":
        if len(parts) == 1:
            return parts[0]
        whole = cls()
        for part in parts:
            for system, totals in part._totals.items():
                for standing, count in totals.items():
                    whole.add_total(system, standing, count)
            for system, classes in part._classes.items():
                for category, count in classes.items():
                    whole.add_class(system, category, count)
        return whole


def build_counting_queries(
    gold: str, systems: Sequence[str], replacements: Mapping[str, str], *, top: int = 1
) -> list[str]:
    """The queries for a gold standard and its systems, given as the IRIs of graphs."""
    return [
        query
        for name in ("totals", "categories")
        if replacements.get(name) != NOTHING
        for query in build_verdict_queries(name, gold, systems, top, replacements)
    ]


def choose_degrees(weights: Iterable[tuple[str, float]] | None, degree: Degree) -> dict[str, str]:
    """The replacements among the files in `queries/degrees` that the settings ask for.

    `weights` pairs classes with their weights. Without it, the degrees are those stated.
    """
    replacements = {"degrees/lowest": "INCLUDE degrees/highest"} if degree == "highest" else {}
    if weights is None:
        return replacements | {"degrees/of-labels": "INCLUDE degrees/stated"}
    rows = " ".join(f"(<{category}> {format_decimal(w)})" for category, w in sorted(weights))
    if not rows:
        return {"degrees/lowest": NOTHING}
    return replacements | {"degrees/weights": f"VALUES (?category ?weight) {{ {rows} }}"}


def collect_counts(
    rows: Iterable[Row],
    systems: Sequence[str],
    units: Mapping[str, Unit],
    members: Mapping[str, Sequence[str]],
) -> dict[Unit, Counts]:
    """The counts of the `units`, which are given by their keys. `members` opens any bundles."""
    numbers: dict[str, int | None] = {NO_SYSTEM: None, **{g: n for n, g in enumerate(systems)}}
    counts = {unit: Counts() for unit in units.values()}
    for row in rows:
        of_unit, system = counts[units[row["unit"]]], numbers[row["systemSet"]]
        count = Count(int(row["goldCount"]), int(row["predictedCount"]), int(row["correctCount"]))
        if counted := row.get("category"):
            for category in members.get(counted, [counted]):
                of_unit.add_class(system, category, count)
        else:
            standing = Standing(row["onGold"] == "1", float(row["mentionDegree"]))
            of_unit.add_total(system, standing, count)
    return counts


def choose_top(comparison: Comparison) -> int:
    return ANY_NUMBER if comparison.measure.gives_only_recall else comparison.settings.top


def count_locally(
    comparison: Comparison, weights: Weights, slices: LabelSlices | None = None
) -> dict[Unit, Counts]:
    """Count on the embedded store, a batch of documents at a time and on several cores."""
    units, systems = Units(comparison), list_system_graphs(comparison)
    graphs = LeanGraphs(comparison, units, slices)

    def prepare(batch: list[Sides]) -> tuple[dict[str, str], list[str]]:
        texts = graphs.format(batch)
        of_bundles = None if weights is None else graphs.bundles.list_weights(weights)
        replacements = choose_replacements(texts)
        replacements |= choose_degrees(of_bundles, comparison.settings.degree)
        if not graphs.has_classes:
            replacements["categories"] = NOTHING
        top = choose_top(comparison)
        return texts, build_counting_queries(GOLD, systems, replacements, top=top)

    def count(job: tuple[dict[str, str], list[str]]) -> list[Row]:
        texts, queries = job
        select = embedded.load(texts)
        return [row for query in queries for row in select(query)]

    batches = embedded.map_in_threads(count, map(prepare, graphs.split("Counting")))
    rows = (row for batch in batches for row in batch)
    return collect_counts(rows, systems, units.by_key, graphs.bundles.members)
