"""Rows with one annotation each, as CSV, TSV and xlsx files and Python values hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import cast

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.formats.builder import TYPES, Builder, iri_to_name, parse_integer
from nifcat.formats.columns import Columns
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import Place
from nifcat.runtime.feedback import notify

AROUND = 40
DOCUMENT_COLUMNS = ("corpus", "language", "evaluation span", "text")
NO_HEADER = "no header row found. A sheet needs the columns document, begin, end and link."

Cells = dict[str, str]
Row = dict[str, object]
_NO = ("", "no", "n", "false", "0")
_SEPARATOR = re.compile(r"\s*[;,|]\s*")


def read_rows(rows: Iterable[tuple[int, Sequence[str]]], builder: Builder) -> None:
    """Read numbered rows. Those above the header are titles, and blank ones mean nothing."""
    columns, rows = Columns(builder.reading.vocabulary), iter(rows)
    at, header = next(((n, cells) for n, cells in rows if columns.is_header(cells)), (None, ()))
    if not header:
        raise builder.error(None, NO_HEADER)
    places = _places(columns, header, at, builder)
    table = []
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise builder.error(
                number,
                "this row has more cells than the header. Put a cell with a separator in quotes.",
            )
        if cells != header and "".join(cells).strip():
            table.append(
                (number, {c: cells[i] for c, i in places.items() if i < len(cells) and cells[i]})
            )
    if "mention" not in places and _text_is_the_mention(table):
        places["mention"] = places.pop("text")
        for _, row in table:
            row["mention"] = row.pop("text")
    if places.keys().isdisjoint({"document", "text"}):
        raise builder.error(
            at, "a sheet needs a document column, or a text column with each document."
        )
    documents = [read_document(row, number, builder) for number, row in table]
    lacking = {d.iri: n for (n, _), d in zip(table, documents, strict=True) if d and d.text is None}
    for iri, number in lacking.items() if "text" in places else ():
        cause = (
            f"no row has the text of document {iri_to_name(iri, DOCUMENTS)}; was that row deleted"
        )
        builder.reading.doubt(partial(Place, builder.file, number), cause)
    for (number, row), document in zip(table, documents, strict=True):
        if document and (annotation := _annotation(row, number, document, columns, builder)):
            document.annotations.append(annotation)


def _places(
    columns: Columns, header: Sequence[str], at: int | None, builder: Builder
) -> dict[str, int]:
    indexes = columns.indexes(header)
    if unknown := indexes.pop("", None):
        notify(f"{builder.file}: did not read the columns {', '.join(header[i] for i in unknown)}.")
    for column, found in indexes.items():
        if len(found) > 1:
            names = " and ".join(header[i] for i in found)
            raise builder.error(at, f"the columns {names} could each be the {column}. Rename one.")
    return {column: found[0] for column, found in indexes.items()}


def _text_is_the_mention(table: list[tuple[int, Cells]]) -> bool:
    """People also say `text` for the words of the mention. Its lengths show which is meant."""
    spans = [(_span(row), len(row.get("text", ""))) for _, row in table]
    if not spans or not all(size for _, size in spans):
        return False
    if not any(span and span[0] for span, _ in spans):
        return all(
            span == (0, size) and "document" in row
            for (span, size), (_, row) in zip(spans, table, strict=True)
        )
    return 2 * sum(bool(span and span[0] and span[1] > size) for span, size in spans) > sum(
        bool(span and span[0]) for span, _ in spans
    )


def read_document(row: Cells, number: int, builder: Builder) -> Document | None:
    text = row.get("text")
    name = row.get("document", "").strip() or (text and f"text-{digest(text, 8)}")
    if not name:
        builder.skip(number, "this row names no document")
        return None
    document = builder.document(name, number, text)
    if "corpus" in row or "language" in row:
        builder.describe(
            document, number, row.get("corpus", "").strip(), row.get("language", "").strip()
        )
    if stated := row.get("evaluation span", "").strip():
        if not (found := re.fullmatch(r"(\d{1,12}) to (\d{1,12})", stated)):
            raise builder.error(number, "write an evaluation span as in 0 to 120.")
        document.evaluation_span = int(found[1]), int(found[2])
    return document


def _span(row: Cells) -> tuple[int, int] | None:
    begin, last = (
        parse_integer(row.get("begin")),
        parse_integer(row.get("end") or row.get("length")),
    )
    if begin is not None and not ("end" in row or "length" in row) and "mention" in row:
        last = len(row["mention"])
    if begin is None or last is None:
        return None
    return begin, last if "end" in row else begin + last


def _annotation(
    row: Cells, number: int, document: Document, columns: Columns, builder: Builder
) -> Annotation | None:
    link, anchor = row.get("link", "").strip(), row.get("mention")
    if not link:
        if any(row.get(column, "").strip() for column in ("begin", "end", "mention")):
            builder.skip(number, "this row has no link; write NIL for an entity that has no entry")
        return None
    span = _span(row)
    if span is None and anchor and document.text and not ("begin" in row or "end" in row):
        if document.text.count(anchor) != 1:
            builder.skip(
                number, f"{anchor!r:.60} is not in its text exactly once, so it needs offsets"
            )
            return None
        span = (begin := document.text.index(anchor)), begin + len(anchor)
    if span is None:
        found = " and ".join(repr(row.get(column, "")) for column in ("begin", "end"))
        builder.skip(number, f"begin and end must be plain whole numbers, not {found:.80}")
        return None
    stated = ";".join([row.get(column, "") for column in ("categories", *columns.dimensions)])
    categories = builder.categories(tuple(_SEPARATOR.split(stated)))
    annotation = Annotation(
        *span, builder.link(link, number), categories, anchor=anchor, line=number
    )
    annotation.types = builder.types(tuple(row.get("types", "").split("|")))
    builder.score(annotation, row.get("confidence", "").strip(), row.get("degree", "").strip())
    if "suggested" in row and row.get("confirmed", "").strip().lower() in _NO:
        builder.suggestions(annotation, re.findall(r"([^;=]+)=([^;]*)", row["suggested"]))
    if "label" in row:
        builder.label(annotation.link, row["label"])
    return annotation


def document_row(document: Document) -> Row:
    span = document.evaluation_span
    values = document.corpus, document.language, span and f"{span[0]} to {span[1]}", document.text
    return {
        "document": iri_to_name(document.iri, DOCUMENTS),
        **dict(zip(DOCUMENT_COLUMNS, values, strict=True)),
    }


def annotation_rows(corpus: Corpus) -> list[Row]:
    """In text order, except that the least certain suggestions come first, for review."""
    return sorted(_rows(corpus), key=lambda row: cast(float, row.get("certainty", 2)))


def _rows(corpus: Corpus) -> Iterator[Row]:
    vocabulary, labels = corpus.vocabulary, corpus.labels()
    for document in corpus.documents:
        name, text = iri_to_name(document.iri, DOCUMENTS), document.text or ""
        for a in (a for same in document.mentions().values() for a in same):
            row: Row = {"document": name, "begin": a.begin, "end": a.end}
            row["before"] = " ".join(text[max(0, a.begin - AROUND) : a.begin].split())
            row["mention"] = document.anchor(a)
            row["after"] = " ".join(text[a.end : a.end + AROUND].split())
            row["link"] = corpus.followed(a.link)
            for dimension in vocabulary.dimensions:
                stated = vocabulary.within(a.categories, dimension.iri)
                row[dimension.label.lower()] = "; ".join(map(vocabulary.label, stated))
            row["categories"] = "; ".join(
                vocabulary.name(c) for c in a.categories if c not in vocabulary.categories
            )
            row |= {"confidence": a.confidence, "degree": a.degree, "label": labels.get(a.link)}
            row["types"] = "|".join(iri_to_name(t, TYPES) for t in a.types)
            if a.suggested:
                row["certainty"], row["confirmed"] = min(p for _, p in a.suggested), "no"
                row["suggested"] = "; ".join(f"{vocabulary.label(c)}={p}" for c, p in a.suggested)
            yield row


def flat_rows(corpus: Corpus) -> list[Row]:
    """The annotations, with what is said of each document on its first row."""
    documents = {
        row["document"]: {column: value for column, value in row.items() if value is not None}
        for row in map(document_row, corpus.documents)
    }
    rows = [row | documents.pop(row["document"], {}) for row in annotation_rows(corpus)]
    return rows + list(documents.values())


def used_columns(rows: Sequence[Row], corpus: Corpus) -> list[str]:
    """The columns that hold something, and those that a person may want to fill."""
    always = {"document", "begin", "end", "mention", "link", *Columns(corpus.vocabulary).dimensions}
    order = dict.fromkeys(
        [*(rows[0] if corpus.size else ["document", *sorted(always)]), *DOCUMENT_COLUMNS]
    )
    return [c for c in order if c in always or any(row.get(c) not in (None, "") for row in rows)]
