"""Corpora to and from Python values: rows, DataFrames, spaCy's documents and rdflib graphs."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from pyoxigraph import RdfFormat, parse

from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.naming import BY_LINE
from nifcat.formats.builder import Builder
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.reader import read_graph
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.plain.jsonl.layouts import read_lines
from nifcat.formats.plain.jsonl.research import is_blink
from nifcat.formats.policy import Reading, ReadOptions, Role, announce_repairs, start_reading
from nifcat.formats.sheets.columns import Columns
from nifcat.formats.sheets.records import Record, is_missing, read_records
from nifcat.formats.sheets.writing_rows import list_columns, list_flat_rows
from nifcat.formats.source import Source
from nifcat.runtime.errors import SettingError
from nifcat.runtime.extras import import_extra
from nifcat.runtime.notebooks import Tabular, make_frame

if TYPE_CHECKING:
    import rdflib


def from_rows(name: str, rows: Iterable[Record], **options: Unpack[ReadOptions]) -> Corpus:
    """A corpus from a DataFrame, or from one mapping for each annotation, with a sheet's columns.

    >>> row = {"text": "Lisbon said no", "mention": "Lisbon", "link": "Government of Portugal"}
    >>> from_rows("gold", [row])
    <Corpus 'gold': 1 document, 1 annotation>
    """
    return _build(name, _read_records, _list_items(rows), start_reading(options))


def from_spacy(name: str, docs: Iterable[Any], **options: Unpack[ReadOptions]) -> Corpus:
    """A system's answers from spaCy's documents, whose entities and spans have a `kb_id`."""
    reading = replace(start_reading(options), has_predictions=True)
    return _build(name, _read_docs, _list_items(docs), reading)


def from_rdflib(name: str, graph: "rdflib.Graph", **options: Unpack[ReadOptions]) -> Corpus:
    """A corpus from NIF in an rdflib graph."""
    return _read_rdflib(name, graph, start_reading(options))


def read_value(value: Any, number: int, options: ReadOptions, role: Role) -> Corpus:
    """A corpus from any such value. It has no name, so it is called by its `number`."""
    reading = replace(start_reading(options), role=role)
    if hasattr(value, "triples"):
        return _read_rdflib(f"graph-{number}", value, reading)
    is_collection = isinstance(value, Iterable) and not isinstance(value, Mapping | bytes)
    items = _list_items(value) if is_collection else [None]
    if items and all(map(_is_doc, items)):
        return _build(f"docs-{number}", _read_docs, items, reading)
    if all(isinstance(item, Mapping) for item in items):
        return _build(f"rows-{number}", _read_records, items, reading)
    raise SettingError(
        "a set is a Corpus, a path, an rdflib graph, a DataFrame, or a list of rows or of spaCy "
        f"documents, and this {type(value).__name__} is none of them."
    )


def _is_doc(value: object) -> bool:
    return hasattr(value, "user_data") and hasattr(value, "ents")


def _list_items(value: Any) -> list[Any]:
    if _is_doc(value):
        return [value]
    if hasattr(value, "iloc"):  # pandas, where a column such as the document may be the index.
        names = [name for name in value.index.names if name and name not in value.columns]
        value = (value.reset_index(names) if names else value).to_dict("records")
    elif hasattr(value, "to_dicts"):  # Polars
        value = value.to_dicts()
    elif hasattr(value, "to_pylist"):  # Arrow
        value = value.to_pylist()
    return list(value)


def _build(
    name: str, read: Callable[[list[Any], Builder], None], items: list[Any], reading: Reading
) -> Corpus:
    corpus = Corpus(name, vocabulary=reading.vocabulary)
    builder = Builder(corpus, name, name, reading)
    read(items, builder)
    corpus.documents += builder.finish()
    # A model that is still learning may well have found nothing.
    reading.needs_annotations = reading.role == "gold"
    announce_repairs([reading.complete(corpus)])
    return corpus


def _read_records(rows: list[Record], builder: Builder) -> None:
    keys = list({key: None for row in rows for key in row})
    is_sheet = Columns(builder.reading.vocabulary).has_annotations(keys)
    if is_sheet and not is_blink(dict.fromkeys(keys)):
        read_records(list(enumerate(rows, 1)), builder)
        return
    # Any other rows are what the lines of a JSONL file would be.
    filled = ({str(k): value for k, value in row.items() if not is_missing(value)} for row in rows)
    lines = (json.dumps(row, ensure_ascii=False, default=_make_plain) for row in filled)
    read_lines(Source.of_text(builder.file, "\n".join(lines)), builder)


def _make_plain(value: Any) -> object:
    """NumPy's arrays and numbers as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _read_docs(docs: list[Any], builder: Builder) -> None:
    builder.offsets_are_exact = True
    for number, doc in enumerate(docs, 1):
        document = builder.start_document(
            str(doc.user_data.get("id", f"{BY_LINE}{number}")), number
        )
        document.text = doc.text
        linked_spans = (span for group in doc.spans.values() for span in group if span.kb_id_)
        for span in (*doc.ents, *linked_spans):
            offsets, types = (span.start_char, span.end_char), builder.parse_types((span.label_,))
            if not span.kb_id_:
                builder.add_unlinked(document, offsets, types)
                continue
            links = builder.parse_links(span.kb_id_, number)
            annotation = Annotation(*offsets, links[0], types=types, line=number)
            builder.add_annotation(document, annotation, links)


def _read_rdflib(name: str, graph: "rdflib.Graph", reading: Reading) -> Corpus:
    quads = parse(graph.serialize(format="nt"), RdfFormat.N_TRIPLES, lenient=True)
    corpus = read_graph(Graph.from_quads(sorted(quads, key=str)), name, reading)
    announce_repairs([reading.complete(corpus)])
    return corpus


def to_rows(corpus: Corpus) -> list[dict[str, Any]]:
    """One mapping for each annotation, which `from_rows` accepts."""
    return list_flat_rows(corpus)


def to_pandas(value: Corpus | Tabular | Iterable[object]) -> Any:
    """A DataFrame of a corpus with a sheet's columns, of a result, or of any list of its rows."""
    if isinstance(value, Corpus):
        # Without this, a document with no mention would turn every offset into a float.
        whole_numbers = dict.fromkeys(("begin", "end", "rank", "unplaced"), "Int64")
        frame = import_extra("pandas", "pandas").DataFrame(list_columns(value))
        return frame.astype({c: kind for c, kind in whole_numbers.items() if c in frame.columns})
    return value.to_pandas() if isinstance(value, Tabular) else make_frame(value)


def to_rdflib(corpus: Corpus) -> "rdflib.Graph":
    """The corpus as clean NIF in an rdflib graph."""
    import rdflib

    return rdflib.Graph().parse(data="".join(to_turtle(corpus)), format="turtle")
