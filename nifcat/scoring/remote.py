"""Checks and counts for sets that were published to an endpoint. Only totals come back."""

from collections.abc import Sequence
from functools import partial

from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import track_step
from nifcat.scoring.comparison import check_documents, check_knowledge_bases, note_several_answers
from nifcat.scoring.counting import WHOLE, Counts, run_queries
from nifcat.scoring.weights import Weights
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.queries import Row, count_query


def count_remotely(
    endpoint: Endpoint, gold: Row, systems: Sequence[Row], weights: Weights
) -> Counts:
    totals = partial(_totals, endpoint, gold)
    with track_step(f"Counting on {endpoint}"):
        for system in systems:
            check_pair(endpoint, gold, system)
            note_several_answers(system["name"], int(totals("several", system).get("mentions", 0)))
        graphs = [system["graph"] for system in systems]
        counts = run_queries(endpoint.select, gold["graph"], graphs, weights)
        for index, system in enumerate(systems):
            unscored = int(totals("unscored", system).get("mentions", 0))
            counts.mentions["linked", index, WHOLE, ""] -= unscored
    return counts


def _totals(endpoint: Endpoint, gold: Row, name: str, system: Row) -> Row:
    rows = endpoint.select(count_query(name, gold["graph"], system["graph"]))
    return {column: value for row in rows for column, value in row.items()}


def check_pair(endpoint: Endpoint, gold: Row, system: Row) -> None:
    pairs = _totals(endpoint, gold, "pairs", system)
    names = gold["name"], system["name"]
    if int(pairs.get("unpaired", 0)):
        raise MismatchError(
            f"{names[0]} and {names[1]} have the same texts under different IRIs. Publish them in "
            f"one command, {names[0]} first, so that their documents are paired."
        )
    if int(pairs.get("differing", 0)):
        raise MismatchError(
            f"document {pairs['example']} has different text in {names[0]} and {names[1]}."
        )
    check_documents(*names, *(int(pairs.get(n, 0)) for n in ("inGold", "inSystem", "shared")))
    check_knowledge_bases(
        *names, *(set(s.get("knowledgeBases", "").split()) for s in (gold, system))
    )
