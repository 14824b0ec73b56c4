"""From the rows of a sheet to documents and annotations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.sheets.columns import UNKNOWN, Columns
from nifcat.formats.sheets.part_cells import find_parents
from nifcat.formats.typed_values import parse_integer, parse_truth
from nifcat.runtime.digests import digest
from nifcat.runtime.feedback import notify

NO_HEADER = "no header row found. A sheet needs the columns document, begin, end and link."
_BETWEEN_CATEGORIES = re.compile(r"\s*[;,|]\s*")

NumberedCells = tuple[int, Sequence[str]]
"""The number of a row, and its cells as the file has them."""


class SheetRow(NamedTuple):
    line: int
    cells: dict[str, str]
    """The cells that are not empty, by column."""

    def get(self, column: str) -> str:
        return self.cells.get(column, "").strip()


def read_rows(
    numbered: Iterable[NumberedCells], builder: Builder, document_rows: Sequence[SheetRow] = ()
) -> None:
    """Read a sheet. Rows above the header are titles, and blank ones mean nothing.

    A workbook also has `document_rows`, from a worksheet of its own.
    """
    columns = Columns(builder.reading.vocabulary)
    present, rows = _name_cells(numbered, columns, builder)
    documents = _read_documents([*document_rows, *rows], builder)[len(document_rows) :]
    if "markup" in present:
        _read_markup(rows, documents, builder)
        return
    if "text" in present:
        _check_texts(rows, documents, builder)
    parts: list[tuple[Document, Annotation, str]] = []
    for row, document in zip(rows, documents, strict=True):
        if document is None:
            continue
        added = _read_annotation(row, document, columns, builder)
        if "part of" in row.cells and row.get("part of"):
            parts += [(document, annotation, row.get("part of")) for annotation in added]
    builder.quotes.place()
    with_parts = {id(document): document for document, _, _ in parts}
    mentions = {key: document.mentions() for key, document in with_parts.items()}
    for document, part, cell in parts:
        part.part_of = find_parents(cell, part, mentions[id(document)], builder)


def _read_markup(rows: list[SheetRow], documents: list[Document | None], builder: Builder) -> None:
    for row, document in zip(rows, documents, strict=True):
        if document is None:
            continue
        if document.line is not None:
            cause = "an earlier row has the same document. Put each marked text on one row."
            raise builder.make_error(row.line, cause)
        document.line = row.line
        builder.add_reply(document, row.cells.get("markup", ""), row.line)


def _name_cells(
    numbered: Iterable[NumberedCells], columns: Columns, builder: Builder
) -> tuple[set[str], list[SheetRow]]:
    """The columns that the sheet has, and its rows below the header."""
    remaining = iter(numbered)
    header_line, header = next((row for row in remaining if columns.is_header(row[1])), (0, ()))
    if not header:
        raise builder.make_error(None, NO_HEADER)
    indexes = _choose_indexes(columns, header, header_line, builder)
    rows = []
    for line, cells in remaining:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise builder.make_error(
                line,
                "this row has more cells than the header. Put a cell with a separator in quotes.",
            )
        if cells != header and "".join(cells).strip():
            named = {
                column: cells[i] for column, i in indexes.items() if i < len(cells) and cells[i]
            }
            rows.append(SheetRow(line, named))
    present = set(indexes)
    if "mention" not in present and _text_is_the_mention(rows):
        present.remove("text")
        for row in rows:
            row.cells["mention"] = row.cells.pop("text")
    if present.isdisjoint({"document", "text"}):
        cause = "a sheet needs a document column, or a text column with each document."
        raise builder.make_error(header_line, cause)
    return present, rows


def _choose_indexes(
    columns: Columns, header: Sequence[str], line: int, builder: Builder
) -> dict[str, int]:
    indexes = columns.find_indexes(header)
    if unknown := indexes.pop(UNKNOWN, None):
        notify(f"{builder.file}: did not read the columns {', '.join(header[i] for i in unknown)}.")
    for column, found in indexes.items():
        if len(found) > 1:
            names = " and ".join(header[index] for index in found)
            cause = f"the columns {names} could each be the {column}. Rename one."
            raise builder.make_error(line, cause)
    return {column: found[0] for column, found in indexes.items()}


def _text_is_the_mention(rows: list[SheetRow]) -> bool:
    """People also say `text` for the words of the mention. Its lengths show which is meant."""
    if not rows or not all("text" in row.cells for row in rows):
        return False
    spans = [(_read_span(row), len(row.cells["text"])) for row in rows]
    # A span that starts later in its document would mostly end beyond a text of just its words.
    overruns = [span[1] > length for span, length in spans if span and span[0]]
    if overruns:
        return 2 * sum(overruns) > len(overruns)
    all_have_ids = all("document" in row.cells for row in rows)
    return all_have_ids and all(span == (0, length) for span, length in spans)


def _read_documents(rows: Sequence[SheetRow], builder: Builder) -> list[Document | None]:
    """The document of each row. Its corpus need be on just one row, unless its id is in several."""
    ids = list(map(_read_document_id, rows))
    corpora_of = defaultdict(set)
    for row, document_id in zip(rows, ids, strict=True):
        if "corpus" in row.cells and row.get("corpus"):
            corpora_of[document_id].add(row.get("corpus"))
    documents: list[Document | None] = []
    for row, document_id in zip(rows, ids, strict=True):
        if not document_id:
            builder.skip(row.line, "this row names no document", None)
            documents.append(None)
            continue
        corpus = row.get("corpus") or _get_only_corpus(corpora_of.get(document_id), row, builder)
        document = builder.open_document(document_id, row.line, row.cells.get("text"), corpus)
        _describe_document(document, row, builder)
        documents.append(document)
    return documents


def _read_document_id(row: SheetRow) -> str:
    """With no id, the rows that have the same text are one document."""
    text = row.cells.get("text")
    return row.get("document") or (f"text-{digest(text, 8)}" if text else "")


def _get_only_corpus(corpora: set[str] | None, row: SheetRow, builder: Builder) -> str:
    if corpora and len(corpora) > 1:
        names = " and in ".join(sorted(corpora))
        cause = f"this row's document is in {names}. Say which in the corpus column."
        raise builder.make_error(row.line, cause)
    return min(corpora) if corpora else ""


def _describe_document(document: Document, row: SheetRow, builder: Builder) -> None:
    if "language" in row.cells:
        builder.set_language(document, row.line, row.get("language"))
    if "protocol" in row.cells and row.get("protocol"):
        builder.set_protocol(document, row.line, row.get("protocol"))
    if "unplaced" in row.cells:
        document.unplaced = builder.read_count(row.line, "unplaced", row.get("unplaced")) or 0
    if "evaluation span" in row.cells and row.get("evaluation span"):
        found = re.fullmatch(r"(\d{1,12}) to (\d{1,12})", row.get("evaluation span"))
        if not found:
            raise builder.make_error(row.line, "write an evaluation span as in 0 to 120.")
        document.evaluation_span = int(found[1]), int(found[2])
        if document.evaluation_span == (0, 0) and document.text is None:
            document.text = ""


def _check_texts(rows: list[SheetRow], documents: list[Document | None], builder: Builder) -> None:
    """nifcat writes a document's protocol beside its text, so with it no row was deleted."""
    lacking = [(r, d) for r, d in zip(rows, documents, strict=True) if d and d.text is None]
    described = {document.id for row, document in lacking if "protocol" in row.cells}
    last_line_of = {d.id: row.line for row, d in lacking if d.id not in described}
    for document_id, line in last_line_of.items():
        builder.doubt(line, f"no row has the text of document {document_id}; was that row deleted")


def _read_span(row: SheetRow) -> Span | None:
    cells = row.cells
    begin = parse_integer(cells.get("begin"))
    if begin is None:
        return None
    if "end" in cells:
        end = parse_integer(cells["end"])
        return None if end is None else (begin, end)
    if "length" in cells:
        length = parse_integer(cells["length"])
        return None if length is None else (begin, begin + length)
    return (begin, begin + len(cells["mention"])) if "mention" in cells else None


def _read_annotation(
    row: SheetRow, document: Document, columns: Columns, builder: Builder
) -> list[Annotation]:
    """Add the row's annotation, if it has one. A ranked list of links makes several."""
    cells, span = row.cells, _read_span(row)
    is_quote = span is None and "mention" in cells and not (row.get("begin") or row.get("end"))
    if not row.get("link") and not (is_quote and builder.reading.is_system):
        if row.get("begin") or row.get("end") or row.get("mention"):
            cause = "this row has no link; write NIL for an entity that has no entry"
            builder.skip(row.line, cause, document)
        return []
    if span is None and not is_quote:
        found = " and ".join(repr(cells.get(column, "")) for column in ("begin", "end"))
        cause = f"begin and end must be plain whole numbers, not {found:.80}"
        builder.skip(row.line, cause, document)
        return []
    parse_links = builder.parse_answer if is_quote else builder.parse_links
    links = parse_links(row.get("link"), row.line)
    annotation = Annotation(*span or (0, 0), links[0], anchor=cells.get("mention"), line=row.line)
    stated = ";".join([cells.get(column, "") for column in ("categories", *columns.dimensions)])
    annotation.categories = builder.parse_categories(tuple(_BETWEEN_CATEGORIES.split(stated)))
    annotation.types = builder.parse_types(tuple(cells.get("types", "").split("|")))
    annotation.confidence = builder.read_number(annotation, "confidence", row.get("confidence"))
    annotation.degree = builder.read_number(annotation, "degree", row.get("degree"))
    _read_rare_columns(row, annotation, builder)
    if is_quote:
        return builder.add_quote(document, annotation, links, row.get("occurrence"))
    return builder.add_annotation(document, annotation, links)


def _read_rare_columns(row: SheetRow, annotation: Annotation, builder: Builder) -> None:
    cells, line = row.cells, row.line
    if "rank" in cells:
        annotation.rank = builder.read_count(line, "the rank", row.get("rank"))
    if "candidates" in cells and row.get("candidates"):
        annotation.candidates = builder.parse_candidates(row.get("candidates").split("|"))
    if "optional" in cells:
        annotation.optional = builder.read_truth(line, "optional", cells["optional"])
    if "metonymic" in cells:
        annotation.metonymic = builder.read_truth(line, "metonymic", cells["metonymic"])
    if "suggested" in cells and parse_truth(row.get("confirmed")) is False:
        builder.set_suggestions(annotation, re.findall(r"([^;=]+)=([^;]*)", cells["suggested"]))
    if "label" in cells:
        builder.set_entity_name(annotation.link, cells["label"])
