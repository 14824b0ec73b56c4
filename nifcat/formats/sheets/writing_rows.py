"""From a corpus to the rows of a sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.naming import TYPES, iri_to_name
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.formats.sheets.columns import DOCUMENT_COLUMNS, Columns
from nifcat.formats.sheets.part_cells import format_parents

AROUND = 40
"""How many characters of context the `before` and `after` columns show."""

Values = dict[str, object]
"""The values of one row, by column."""


def describe_document(document: Document) -> Values:
    # An empty cell says that the text is not known, so an empty text is shown by its span.
    span = (0, 0) if document.text == "" else document.evaluation_span
    return {
        "document": document.id,
        "corpus": document.corpus,
        "language": document.language,
        "protocol": document.protocol,
        "unplaced": document.unplaced or None,
        "evaluation span": span and f"{span[0]} to {span[1]}",
        "text": document.text,
    }


def list_annotation_rows(corpus: Corpus) -> list[Values]:
    """In text order, except that the least certain suggestions come first, for review."""

    def get_certainty(values: Values) -> float:
        certainty = values.get("certainty")
        return certainty if isinstance(certainty, float | int) else float("inf")

    return sorted(_describe_annotations(corpus), key=get_certainty)


def list_flat_rows(corpus: Corpus) -> list[Values]:
    """The annotations, with what is said of each document on its first row."""
    shared_ids = _find_shared_ids(corpus)
    undescribed: dict[tuple[object, object], Values] = {}
    for document in corpus.documents:
        stated = {c: value for c, value in describe_document(document).items() if value is not None}
        undescribed[document.id, document.corpus if document.id in shared_ids else None] = stated
    rows = [
        row | undescribed.pop((row["document"], row.get("corpus")), {})
        for row in list_annotation_rows(corpus)
    ]
    return rows + list(undescribed.values())


def list_columns(corpus: Corpus) -> dict[str, list[object]]:
    """The values of each column, with None where a sheet has an empty cell."""
    rows = list_flat_rows(corpus)
    return {
        column: [None if row.get(column) == "" else row.get(column) for row in rows]
        for column in choose_columns(rows, corpus)
    }


def choose_columns(rows: Sequence[Values], corpus: Corpus) -> list[str]:
    """The columns that hold something, and those that a person may want to fill."""
    always = ["document", "begin", "end", "mention", "link", *Columns(corpus.vocabulary).dimensions]
    of_annotations = [c for c in (rows[0] if corpus.size else always) if c not in DOCUMENT_COLUMNS]
    return [
        column
        for column in (*of_annotations, *DOCUMENT_COLUMNS)
        if column in always or any(row.get(column) not in (None, "") for row in rows)
    ]


def _find_shared_ids(corpus: Corpus) -> set[str]:
    """The ids that are used in several corpora, so that each of their rows must name its corpus."""
    uses = Counter(document.id for document in corpus.documents)
    return {document_id for document_id, count in uses.items() if count > 1}


def _describe_annotations(corpus: Corpus) -> Iterator[Values]:
    entity_names, shared_ids = corpus.labels(), _find_shared_ids(corpus)
    for document in corpus.documents:
        document_id, text, by_span = document.id, document.text or "", document.mentions()
        for annotation in (a for on_span in by_span.values() for a in on_span):
            begin, end = annotation.begin, annotation.end
            values: Values = {
                "document": document_id,
                "begin": begin,
                "end": end,
                "before": " ".join(text[max(0, begin - AROUND) : begin].split()),
                "mention": document.anchor(annotation),
                "after": " ".join(text[end : end + AROUND].split()),
                "link": corpus.followed(annotation.link),
                **_describe_categories(annotation, corpus.vocabulary),
                "confidence": annotation.confidence,
                "rank": annotation.rank,
                "candidates": "|".join(annotation.candidates),
                "degree": annotation.degree,
                "optional": "yes" if annotation.optional else "",
                "part of": format_parents(annotation, by_span, corpus),
                "metonymic": "yes" if annotation.metonymic else "",
                "label": entity_names.get(annotation.link),
                "types": "|".join(iri_to_name(name, TYPES) for name in annotation.types),
            }
            if annotation.suggested:
                values |= _describe_suggestions(annotation, corpus.vocabulary)
            if document_id in shared_ids:
                values["corpus"] = document.corpus
            yield values


def _describe_categories(annotation: Annotation, vocabulary: Vocabulary) -> Values:
    values: Values = {}
    for dimension in vocabulary.dimensions:
        stated = vocabulary.within(annotation.categories, dimension.iri)
        values[dimension.label.lower()] = "; ".join(map(vocabulary.label, stated))
    unknown = [c for c in annotation.categories if c not in vocabulary.categories]
    values["categories"] = "; ".join(map(vocabulary.name, unknown))
    return values


def _describe_suggestions(annotation: Annotation, vocabulary: Vocabulary) -> Values:
    suggested = annotation.suggested
    return {
        "certainty": min(confidence for _, confidence in suggested),
        "confirmed": "no",
        "suggested": "; ".join(f"{vocabulary.label(c)}={number}" for c, number in suggested),
    }
