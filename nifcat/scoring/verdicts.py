"""The verdict on each mention, as `queries/verdicts/all.rq` gives it before anything is counted."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nifcat.corpus.model import Annotation
from nifcat.corpus.words import Span
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.counting import choose_degrees, choose_top
from nifcat.scoring.counting_units import Units
from nifcat.scoring.lean_graphs import (
    GOLD,
    LeanGraphs,
    choose_replacements,
    list_system_graphs,
    parse_label_name,
)
from nifcat.scoring.query_files import NO_SYSTEM, build_query, build_verdict_queries
from nifcat.scoring.sides import Sides
from nifcat.scoring.weights import load_weights
from nifcat.sparql import embedded
from nifcat.sparql.queries import Row

RowsByMention = dict[str, list[Row]]


class Verdict(NamedTuple):
    labels: list[Annotation]
    """The alternatives of the mention. An answer that meets no label has none."""
    chosen: list[Annotation]
    is_gold_mention: bool
    """Whether it counts as one for this system, which is so if it is correct or missed."""
    is_correct: bool
    spans: list[Span]
    """The system's spans that were judged."""
    wrong_spans: list[Span]
    degree: float


class _Batch(NamedTuple):
    documents: list[Sides]
    graphs: dict[str, str]
    degree_query: str | None


def judge_documents(
    comparison: Comparison, with_degrees: bool = False
) -> Iterator[tuple[Sides, list[list[Verdict]]]]:
    """Each document, with the verdicts for each system."""
    graphs, systems = LeanGraphs(comparison, Units(comparison)), list_system_graphs(comparison)
    top, settings = choose_top(comparison), comparison.settings
    weights = load_weights(settings.weights, comparison.gold.vocabulary) if with_degrees else None

    def prepare(documents: list[Sides]) -> _Batch:
        texts = graphs.format(documents)
        if not with_degrees:
            return _Batch(documents, texts, None)
        of_bundles = None if weights is None else graphs.bundles.list_weights(weights)
        replacements = choose_degrees(of_bundles, settings.degree)
        query = build_query("degrees/of-mentions", GOLD, replacements=replacements)
        return _Batch(documents, texts, query)

    def judge(batch: _Batch) -> tuple[list[Sides], list[Row], list[Row]]:
        select, replacements = embedded.load(batch.graphs), choose_replacements(batch.graphs)
        queries = build_verdict_queries("verdicts/rows", GOLD, systems, top, replacements)
        degree_rows = list(select(batch.degree_query)) if batch.degree_query else []
        return batch.documents, [row for query in queries for row in select(query)], degree_rows

    batches = map(prepare, graphs.split("Listing outcomes"))
    for documents, rows, degree_rows in embedded.map_in_threads(judge, batches):
        degrees = {row["mention"]: float(row["mentionDegree"]) for row in degree_rows}
        grouped: dict[tuple[str, int], RowsByMention] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            _, document, _, _ = row["mention"].split()
            grouped[row["systemSet"], int(document)][row["mention"]].append(row)
        for sides in documents:
            unanswered = grouped[NO_SYSTEM, sides.number]
            answered = (grouped[system, sides.number] for system in systems)
            yield sides, [list(_read_verdicts(sides, unanswered, own, degrees)) for own in answered]


def _read_verdicts(
    sides: Sides, unanswered: RowsByMention, answered: RowsByMention, degrees: dict[str, float]
) -> Iterator[Verdict]:
    """A system's rows say how it differs from linking nothing, so the two kinds are added."""
    labels = sides.gold.annotations
    for mention, rows in (unanswered | answered).items():
        first = rows[0]
        golds = (mention in unanswered) + (int(first["golds"]) if mention in answered else 0)
        chosen_at = {
            parse_label_name(row["label"]): row["chosen"] == "1"
            for row in rows
            if row["label"] != NO_SYSTEM
        }
        yield Verdict(
            labels=[labels[index] for index in sorted(chosen_at)],
            chosen=[labels[index] for index in sorted(chosen_at) if chosen_at[index]],
            is_gold_mention=golds == 1,
            is_correct=first["correct"] == "1",
            spans=_parse_spans(first.get("places")),
            wrong_spans=_parse_spans(first.get("wrongPlaces")),
            degree=degrees.get(mention, 1),
        )


def _parse_spans(joined_keys: str | None) -> list[Span]:
    keys = [key.split() for key in joined_keys.split("|") if key] if joined_keys else []
    return sorted({(int(begin), int(end)) for *_, begin, end in keys})
