"""One document a line: ELEVANT's benchmark and prediction lines, and simple JSONL."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nifcat.corpus.links import NIL_LINK, shorten_link
from nifcat.corpus.model import BY_LINE, Annotation, Corpus, Document
from nifcat.formats.builder import TYPES, Builder, iri_to_name, parse_integer
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import format_literal, read_value

Line = dict[str, Any]

TITLE = ns.expand_term("dct:title")
_PREDICTIONS = ("entity_mentions", "predictions")
_IDS = ("iri", "id", "doc_id", "docid", "document_id", "document")
_LINKS = ("entity_id", "entity_reference", "entity", "link", "uri", "qid")
_UNLINKED = {"span", "recognized_by", "linked_by", "candidates"}
"""All that ELEVANT writes of a mention that it found no entity for."""
_KNOWN = {
    *_IDS,
    *_LINKS,
    *_PREDICTIONS,
    "labels",
    "title",
    "text",
    "evaluation_span",
    "language",
    "corpus",
}
_KNOWN |= {"span", "start_char", "end_char", "name", "type", "anchor", "optional", "categories"}
_KNOWN |= {"confidence", "score", "degree", "suggested"}
_MAY_BE_MISSED = ("QUANTITY", "DATETIME")
# ELEVANT's benchmarks use these in place of an entity.
_NO_ENTITY = re.compile(r"Unknown(\d*|NIL|NoMapping)|QUANTITY|DATETIME")


def read(text: str, builder: Builder) -> None:
    # A prediction line may still carry the gold labels, and lacks its own list if that is empty.
    is_system = re.search(rf'(?<!\\)"({"|".join(_PREDICTIONS)})"\s*:\s*\[', text)
    if is_system and builder.reading.prefers_gold and re.search(r'(?<!\\)"labels"\s*:\s*\[', text):
        is_system = None
    builder.reading.needs_annotations &= not is_system
    position, seen = 0, set()
    for number, content in enumerate(
        re.split(r"\r\n?|\n", text) if "\r" in text else text.split("\n"), 1
    ):
        if not content.strip():
            continue
        line = _parse(content, number, builder)
        position += 1
        document = _document(line, number, position, builder)
        if document.iri in seen:
            raise builder.error(
                number, "an earlier line has the same id. Put each document on one line."
            )
        seen.add(document.iri)
        key = next((key for key in _PREDICTIONS if key in line), "") if is_system else "labels"
        entries = line.get(key) or []
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise builder.error(number, f"{key} must be a list of objects.")
        builder.corpus.unread |= set(line).union(*entries) - _KNOWN
        document.annotations += filter(
            None, (_annotation(e, key, number, builder) for e in entries)
        )


def _parse(content: str, number: int, builder: Builder) -> Line:
    try:
        line = json.loads(content)
        if "\\ud" in content or "\\uD" in content:
            json.dumps(line, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or "it is nested too deeply, or holds half a character"
        raise builder.error(
            number, f"not valid JSON: {cause}. Write one whole object a line."
        ) from None
    if not isinstance(line, dict) or not isinstance(line.get("text"), str | None):
        raise builder.error(number, "each line must be one JSON object, whose text is a string.")
    return line


def _document(line: Line, number: int, position: int, builder: Builder) -> Document:
    name = next((line[key] for key in _IDS if line.get(key) not in (None, "")), None)
    name = f"{BY_LINE}{position}" if name is None else str(name)
    document = builder.document(name, number, line.get("text"))
    document.line = number
    builder.describe(
        document, number, str(line.get("corpus") or ""), str(line.get("language") or "")
    )
    if line.get("title") not in (None, "", name):
        document.statements = ((TITLE, format_literal(str(line["title"]))),)
    if line.get("evaluation_span") is not None:
        document.evaluation_span = _pair(line["evaluation_span"])
        if (
            not document.evaluation_span
            or not 0 <= document.evaluation_span[0] <= document.evaluation_span[1]
        ):
            raise builder.error(
                number, "evaluation_span must be a begin and an end, in that order."
            )
    return document


def _pair(value: object) -> tuple[int, int] | None:
    if not isinstance(value, list) or len(value) != 2:
        return None
    begin, end = map(parse_integer, value)
    return None if begin is None or end is None else (begin, end)


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    return tuple(str(value).split("|")) if value else ()


def _annotation(entry: Line, key: str, number: int, builder: Builder) -> Annotation | None:
    span = _pair(entry.get("span") or [entry.get("start_char"), entry.get("end_char")])
    if span is None:
        builder.skip(number, "a mention needs span: [begin, end], or start_char and end_char")
        return None
    fields = (*_LINKS, "id") if key == "entity_mentions" else _LINKS
    if entry.keys().isdisjoint(fields) and not (
        key == "entity_mentions" and entry.keys() <= _UNLINKED
    ):
        builder.skip(
            number,
            f"a mention needs an entity_id or an entity_reference, and has {', '.join(entry):.80}",
        )
        return None
    written = str(next((entry[name] for name in fields if entry.get(name)), "")).strip()
    link = (
        builder.link(written, number) if written and not _NO_ENTITY.fullmatch(written) else NIL_LINK
    )
    types = _names(entry.get("type"))
    annotation = Annotation(
        *span, link, builder.categories(_names(entry.get("categories"))), line=number
    )
    annotation.types = builder.types(types)
    annotation.anchor = str(entry["anchor"]) if entry.get("anchor") else None
    optional = entry.get("optional") or entry.get("desc") or entry.get("parent") is not None
    if optional or any(name in _MAY_BE_MISSED for name in types):
        annotation.degree = 0.0
    builder.score(annotation, entry.get("confidence", entry.get("score")), entry.get("degree"))
    if isinstance(suggested := entry.get("suggested"), dict):
        builder.suggestions(annotation, suggested.items())
    if entry.get("name") and not link.startswith(NIL_LINK):
        builder.label(link, str(entry["name"]))
    return annotation


def write(corpus: Corpus, flavour: str) -> Iterator[str]:
    """`flavour` is `jsonl` (ELEVANT's benchmarks), `elevant-predictions` or `simple-jsonl`."""
    labels = corpus.labels()
    for number, document in enumerate(corpus.documents):
        name = iri_to_name(document.iri, ns.DOCUMENTS)
        # ELEVANT wants a number for an id.
        numbered = re.fullmatch(r"0|[1-9]\d{0,14}", name)
        line: Line = {"id": int(name)} if numbered else {"id": number, "iri": name}
        line["title"] = next((read_value(v) for p, v in document.statements if p == TITLE), name)
        line |= {"text": document.text, "language": document.language, "corpus": document.corpus}
        whole = None if document.text is None else (0, len(document.text))
        line["evaluation_span"] = document.evaluation_span or whole
        entries = []
        for index, a in enumerate(a for same in document.mentions().values() for a in same):
            link = corpus.followed(a.link)
            entry = _core(a, shorten_link(link, None), index, flavour)
            entry |= {"name": labels.get(a.link), "anchor": a.anchor}
            entry["type"] = (
                "|".join(shorten_link(iri_to_name(t, TYPES), None) for t in a.types) or None
            )
            entry["categories"] = [corpus.vocabulary.name(c) for c in a.categories] or None
            entry |= {
                "confidence": a.confidence,
                "degree": a.degree,
                "optional": a.degree == 0 or None,
            }
            entry["suggested"] = {corpus.vocabulary.name(c): p for c, p in a.suggested} or None
            entries.append(_stated(entry))
        line["entity_mentions" if flavour == "elevant-predictions" else "labels"] = entries
        yield json.dumps(_stated(line), ensure_ascii=False) + "\n"


def _core(annotation: Annotation, link: str, index: int, flavour: str) -> Line:
    link = "<NIL>" if link == "NIL" else link
    if flavour == "simple-jsonl":
        return {
            "start_char": annotation.begin,
            "end_char": annotation.end,
            "entity_reference": link,
        }
    span = [annotation.begin, annotation.end]
    if flavour == "elevant-predictions":
        return {"span": span, "id": link}
    return {"id": index, "span": span, "entity_id": link}


def _stated(values: Line) -> Line:
    return {key: value for key, value in values.items() if value is not None}
