"""The lines of a JSONL file, and what any layout says of a document on them."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from nifcat.corpus.model import Document
from nifcat.corpus.naming import BY_LINE
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import number_lines
from nifcat.formats.entry_keys import Json
from nifcat.formats.typed_values import parse_integer
from nifcat.rdf.namespaces import TITLE
from nifcat.rdf.terms import format_literal
from nifcat.runtime.feedback import notify

ID_KEYS = ("iri", "id", "doc_id", "docid", "document_id", "document")
DOCUMENT_KEYS = {*ID_KEYS, "title", "text", "evaluation_span", "language", "corpus", "protocol"}
DOCUMENT_KEYS |= {"unplaced"}


class Line(NamedTuple):
    number: int
    position: int
    """Its number among the lines that are not blank."""
    values: Json


def parse_lines(text: str, builder: Builder) -> Iterator[Line]:
    """The objects of a file that has one a line. Those of one JSON list are numbered as lines."""
    if _is_one_value(text):
        whole = _parse_json(text, None, builder)
        numbered = enumerate(whole if isinstance(whole, list) else [whole], 1)
        parsed: Iterator[tuple[int, object]] = numbered
    else:
        lines = ((number, line) for number, line in number_lines(text) if line.strip())
        parsed = ((number, _parse_json(line, number, builder)) for number, line in lines)
    for position, (number, values) in enumerate(parsed, 1):
        if not isinstance(values, dict) or not isinstance(values.get("text"), str | None):
            cause = "each line must be one JSON object, whose text is a string."
            raise builder.make_error(number, cause)
        yield Line(number, position, values)


def _is_one_value(text: str) -> bool:
    first_line = text[:1000].lstrip().partition("\n")[0].rstrip()
    return first_line == "{" or first_line.startswith("[")


def _parse_json(text: str, line: int | None, builder: Builder) -> object:
    try:
        value = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            # This fails on half a surrogate pair, which JSON allows and no output could hold.
            json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or "it is nested too deeply, or holds half a character"
        message = f"not valid JSON: {cause}. Write one whole object a line."
        raise builder.make_error(line or getattr(error, "lineno", None), message) from None
    return value


def parse_span(value: object) -> Span | None:
    if not isinstance(value, list) or len(value) != 2:
        return None
    begin, end = value
    if type(begin) is not int or type(end) is not int:
        begin, end = parse_integer(begin), parse_integer(end)
    return None if begin is None or end is None else (begin, end)


def format_id(value: object) -> str:
    """An id as text. pandas writes 7 as 7.0 where its column has a missing value."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_document(line: Line, builder: Builder) -> Document:
    number, position, values = line
    stated_id = next((values[key] for key in ID_KEYS if values.get(key) not in (None, "")), None)
    document_id = f"{BY_LINE}{position}" if stated_id is None else format_id(stated_id)
    document = builder.open_document(document_id, number, corpus=str(values.get("corpus") or ""))
    if document.line is not None:
        cause = "an earlier line has the same id. Put each document on one line."
        raise builder.make_error(number, cause)
    document.text, document.line = values.get("text"), number
    builder.set_language(document, number, str(values.get("language") or ""))
    if values.get("protocol"):
        builder.set_protocol(document, number, str(values["protocol"]))
    document.unplaced = builder.read_count(number, "unplaced", values.get("unplaced")) or 0
    if values.get("title") not in (None, "", document_id):
        document.statements = ((TITLE, format_literal(str(values["title"]))),)
    if values.get("evaluation_span") is not None:
        span = document.evaluation_span = parse_span(values["evaluation_span"])
        if not span or not 0 <= span[0] <= span[1]:
            cause = "evaluation_span must be a begin and an end, in that order."
            raise builder.make_error(number, cause)
    return document


def announce_other_keys(keys: set[str], builder: Builder) -> None:
    """A system's lines were read for their gold answers, so its own may lie under these keys."""
    builder.corpus.unread |= keys
    if keys and builder.reading.is_system:
        notify(
            f"{builder.file}: did not read the keys {', '.join(sorted(keys))}. If one has the "
            "system's answers, call it predictions."
        )
