"""What annotation sets hold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.vocabulary import ANNOTATION, Vocabulary
from nifcat.formats.nif import units
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_all
from nifcat.rdf.namespaces import SETS
from nifcat.runtime.notebooks import Tabular
from nifcat.scoring.query_files import build_query
from nifcat.sparql import embedded
from nifcat.sparql.queries import Row, Select

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint

_GRAPH = SETS + "counted"


@dataclass(frozen=True)
class Statistics:
    """The size of one set."""

    name: str
    documents: int
    mentions: int
    annotations: int
    categories: dict[str, int]
    """The mentions with an alternative in each category. Empty if the set has no categories."""


class _Sizes(list[Statistics], Tabular):
    def list_rows(self) -> list[dict[str, object]]:
        totals = ("name", "documents", "mentions", "annotations")
        return [{total: getattr(one, total) for total in totals} | one.categories for one in self]


def stats(
    *sets: SetLike, endpoint: "Endpoint | str | None" = None, **options: Unpack[ReadOptions]
) -> list[Statistics]:
    """Count the documents, mentions, annotations and categories of each set.

    On an `endpoint`, the sets are names, and the counting is done there.
    """
    if not endpoint:
        return _Sizes(map(_count_in_memory, read_all(sets, **options)))
    # The libraries for the network take long to load.
    from nifcat.sparql.endpoint import connect

    store, vocabulary = connect(endpoint), start_reading(options).vocabulary
    published = store.find(list(map(str, sets)), vocabulary.graphs())
    return _Sizes(count_on(store.select, about, vocabulary) for about in published)


def count_on(select: Select, published: Row, vocabulary: Vocabulary) -> Statistics:
    """The statistics of a set in a store, given its row among the `Endpoint.sets`."""
    rows = select(build_query("contents", published["graph"]))
    return _add_up(published["name"], rows, vocabulary)


def _count_in_memory(corpus: Corpus) -> Statistics:
    query = build_query("contents", _GRAPH)
    format_classes = units.make_class_formatter(corpus.vocabulary, with_superclasses=False)

    def format_graph(documents: list[Document]) -> str:
        """Of a dump's triples, those that the query touches, under short names."""
        lines = []
        for number, document in enumerate(documents):
            lines.append(f'<d:{number}> nifcat:documentKey "{number}".')
            for a in document.annotations:
                span, unit = f"<s:{number},{a.begin},{a.end}>", f"<u:{len(lines)}>"
                parents = f";{units.format_parents(['<u:parent>'])}" if a.part_of else ""
                about_unit = f"{unit} {format_classes(a.categories)}{parents} ."
                lines.append(f"{span} {units.format_units([unit])}.{about_unit}")
        return "".join(lines)

    batches = embedded.split_into_batches(
        corpus.documents, lambda document: 1 + len(document.annotations), corpus.size
    )
    results = embedded.map_in_threads(
        lambda text: embedded.load({_GRAPH: text})(query), map(format_graph, batches)
    )
    return _add_up(corpus.name, (row for rows in results for row in rows), corpus.vocabulary)


def _add_up(name: str, rows: Iterable[Row], vocabulary: Vocabulary) -> Statistics:
    mentions, totals = Counter[str](), Counter[str]()
    for row in rows:
        if "category" in row:
            mentions[row["category"]] += int(row["mentions"])
        else:
            totals.update({column: int(value) for column, value in row.items()})
    categories = {category.name: mentions[iri] for iri, category in vocabulary.categories.items()}
    return Statistics(
        name=name,
        documents=totals["documents"],
        mentions=mentions[ANNOTATION],
        annotations=totals["annotations"],
        categories=categories if any(categories.values()) else {},
    )
