"""Running the counting queries. Counts add up over documents, so batches can be summed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from nifcat.corpus.model import Document
from nifcat.corpus.vocabulary import ANNOTATION, Vocabulary
from nifcat.rdf.terms import format_decimal
from nifcat.runtime.feedback import track_step
from nifcat.scoring.comparison import Comparison, Sides
from nifcat.scoring.measures import Link
from nifcat.scoring.weights import Weights
from nifcat.sparql import embedded
from nifcat.sparql.queries import GOLD, SYSTEM, Select, count_query

Slicer = Callable[[Document, Link], Sequence[int]]
"""The numbers of the slices that a link in a gold document is counted under."""

OF_GOLD = -1
WHOLE = -1


@dataclass
class Counts:
    """Mentions by system and slice. `OF_GOLD` and `WHOLE` stand for none of either."""

    mentions: Counter[tuple[str, int, int, str]] = field(default_factory=Counter)
    """By query, system, slice and category."""
    degrees: dict[tuple[int, int], Counter[tuple[float, float]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    """By system and slice, then by lowest and highest degree."""

    def add(self, other: "Counts") -> None:
        self.mentions.update(other.mentions)
        for key, mentions in other.degrees.items():
            self.degrees[key].update(mentions)


def run_queries(select: Select, gold: str, systems: Sequence[str], weights: Weights) -> Counts:
    """Count on a store that holds the sets as the named graphs `gold` and `systems`.

    With no `weights`, the degrees are those that the gold standard states.
    """
    counts = Counts()
    values = " ".join(
        f"(<{c}> {format_decimal(w)})" for c, w in {**(weights or {}), ANNOTATION: 1.0}.items()
    )
    for index, system in ((OF_GOLD, gold), *enumerate(systems)):
        for name in ("gold",) if index == OF_GOLD else ("predicted", "correct", "linked"):
            for row in select(count_query(name, gold, system)):
                part = int(row.get("slice", WHOLE))
                counts.mentions[name, index, part, row.get("category", "")] += int(row["mentions"])
        if weights is not None and {
            key[3] for key in counts.mentions if key[0] == "gold"
        }.isdisjoint(weights):
            # With no category every degree is 1, so the count is one that we have.
            for (name, side, part, category), mentions in counts.mentions.items():
                if side == index and name in ("gold", "correct") and category == ANNOTATION:
                    counts.degrees[index, part][1.0, 1.0] += mentions
            continue
        for row in select(
            count_query("stated" if weights is None else "degrees", gold, system, values)
        ):
            if "lowest" in row:
                degrees = float(row["lowest"]), float(row["highest"])
                counts.degrees[index, int(row.get("slice", WHOLE))][degrees] += int(row["mentions"])
    return counts


def count(comparison: Comparison, weights: Weights, slicer: Slicer | None = None) -> Counts:
    """Count on the embedded store, loaded with only the triples that the queries touch."""
    systems = [f"{SYSTEM}{index}" for index in range(len(comparison.systems))]
    total = comparison.gold.size
    triples = _Triples(comparison.gold.vocabulary, slicer)
    counts = Counts()

    def job(graphs: list[str]) -> Counts:
        select = embedded.load(dict(zip([GOLD, *systems], graphs, strict=True)))
        return run_queries(select, GOLD, systems, weights)

    def stores() -> Iterator[list[str]]:
        with track_step("Counting", total) as counting:
            for batch in embedded.split_into_batches(
                comparison, lambda sides: len(sides.gold), total
            ):
                yield triples.of(batch)
                counting.done += sum(len(sides.gold) for sides in batch)

    for part in embedded.map_in_threads(job, stores()):
        counts.add(part)
    return counts


class _Triples:
    """The published model's triples, with numbers for names so that they load quickly."""

    def __init__(self, vocabulary: Vocabulary, slicer: Slicer | None) -> None:
        self._slicer = slicer
        self._classes = cache(
            lambda categories: ",".join(
                f"<{c}>" for c in (ANNOTATION, *vocabulary.with_ancestors(categories))
            )
        )

    def of(self, batch: list[Sides]) -> list[str]:
        entities: dict[str, int] = {}
        graphs: list[list[str]] = [[] for _ in range(1 + len(batch[0].systems))]
        for number, (document, gold, systems) in enumerate(batch):
            for graph, links in zip(graphs, (gold, *systems), strict=True):
                self._add(graph, number, document, links, entities, graph is graphs[0])
        return ["".join(graph) for graph in graphs]

    def _add(
        self,
        graph: list[str],
        number: int,
        document: Document,
        links: list[Link],
        entities: dict[str, int],
        is_gold: bool,
    ) -> None:
        for link in links:
            begin, end, target, annotation = link
            mention = f"{number} {begin} {end}"
            rest = f";a {self._classes(annotation.categories)}" if is_gold else ""
            if is_gold and annotation.degree is not None:
                rest += f";nifcat:degree {format_decimal(annotation.degree)} "
            if self._slicer and (parts := self._slicer(document, link)):
                rest += f";nifcat:slice {','.join(map(str, parts))} "
            key = entities.setdefault(target, len(entities))
            keys = f'nifcat:mentionKey "{mention}";nifcat:key "{mention} {key}"'
            graph.append(f"<u:{len(graph)}> {keys}{rest}.")
