"""What annotation sets hold."""

from collections import Counter
from dataclasses import dataclass
from typing import Unpack

from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.vocabulary import ANNOTATION, Vocabulary
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_all
from nifcat.sparql import embedded
from nifcat.sparql.queries import GOLD, Row, Select, count_query


@dataclass(frozen=True)
class Statistics:
    """The size of one set."""

    name: str
    documents: int
    mentions: int
    annotations: int
    categories: dict[str, int]
    """The mentions with an alternative in each category. Empty if the set has no categories."""


def stats(
    *sets: SetLike, endpoint: str | None = None, **options: Unpack[ReadOptions]
) -> list[Statistics]:
    """Count the documents, mentions, annotations and categories of each set.

    On an `endpoint`, the sets are names, and the counting is done there.
    """
    if endpoint:
        from nifcat.sparql.endpoint import Endpoint

        store, vocabulary = Endpoint(endpoint), start_reading(options).vocabulary
        return [
            count_on(store.select, row, vocabulary)
            for row in store.find([*map(str, sets)], vocabulary.graphs())
        ]
    return [_count(corpus) for corpus in read_all(sets, **options)]


def count_on(select: Select, published: Row, vocabulary: Vocabulary) -> Statistics:
    return _summed(
        published["name"], select(count_query("contents", published["graph"])), vocabulary
    )


def _count(corpus: Corpus) -> Statistics:
    batches = embedded.split_into_batches(
        corpus.documents, lambda d: 1 + len(d.annotations), corpus.size
    )
    graphs = ({GOLD: _triples(batch, corpus.vocabulary)} for batch in batches)
    parts = embedded.map_in_threads(
        lambda graph: embedded.load(graph)(count_query("contents")), graphs
    )
    return _summed(corpus.name, [row for part in parts for row in part], corpus.vocabulary)


def _triples(documents: list[Document], vocabulary: Vocabulary) -> str:
    """The published model's triples that the query touches."""
    kinds = {a.categories for document in documents for a in document.annotations}
    classes = {kind: ">,<".join([ANNOTATION, *vocabulary.with_ancestors(kind)]) for kind in kinds}
    lines = []
    for number, document in enumerate(documents):
        lines.append(f'<d:{number}> nifcat:documentKey "{number}".')
        for a in document.annotations:
            span, unit = f"<s:{number},{a.begin},{a.end}>", f"<u:{len(lines)}>"
            lines.append(f"{span} nif:annotationUnit {unit}.{unit} a <{classes[a.categories]}>.")
    return "".join(lines)


def _summed(name: str, rows: list[Row], vocabulary: Vocabulary) -> Statistics:
    totals: Counter[tuple[str, str]] = Counter()
    for row in rows:
        for column in row.keys() - {"category"}:
            totals[column, row.get("category", "")] += int(row[column])
    categories = {c.name: totals["mentions", iri] for iri, c in vocabulary.categories.items()}
    return Statistics(
        name,
        totals["documents", ""],
        totals["mentions", ANNOTATION],
        totals["annotations", ANNOTATION],
        categories if any(categories.values()) else {},
    )
