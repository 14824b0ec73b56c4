"""The lines of ZELDA, KILT and BLINK. In the last two, each mention is a document of its own."""

import re
from collections.abc import Iterable, Sequence

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.entry_keys import Json
from nifcat.formats.plain.jsonl.lines import (
    DOCUMENT_KEYS,
    Line,
    announce_other_keys,
    parse_span,
    read_document,
)

_KILT_MENTION = re.compile(r"\[START_ENT\] ?(.*?) ?\[END_ENT\]", re.DOTALL)
_BLINK_CONTEXT = ("context_left", "mention", "context_right")
_BLINK_IDS = ("query_id", "mention_id", "id")
_BLINK_LABELS = ("Wikipedia_title", "label_title", "title", "Wikipedia_URL", "label_id")
_PREDICTIONS = (
    *("predictions", "prediction", "predicted", "pred"),
    *("pred_title", "pred_titles", "predicted_title", "predicted_titles"),
)
_ZELDA_KEYS = {"index", "wikipedia_titles", "wikipedia_ids"}
_BLINK_KEYS = {*_BLINK_CONTEXT, *_BLINK_IDS, *_BLINK_LABELS, "Wikipedia_ID", "label", "world"}
_KILT_KEYS = {"id", "input", "output", "meta", "candidates"}


def is_zelda(values: Json) -> bool:
    return "index" in values and "wikipedia_titles" in values


def read_zelda(lines: Iterable[Line], builder: Builder) -> None:
    lines = list(lines)
    predicted = _find_prediction_key(lines, builder, ["wikipedia_titles"])
    key = predicted or "wikipedia_titles"
    for line in lines:
        document = read_document(line, builder)
        spans, titles = line.values.get("index") or [], line.values.get(key) or []
        if predicted and not titles:
            continue
        if not (isinstance(spans, list) and isinstance(titles, list) and len(spans) == len(titles)):
            cause = f"index and {key} must be two lists of the same length."
            raise builder.make_error(line.number, cause)
        for written, title in zip(spans, titles, strict=True):
            if span := parse_span(written):
                _add_mention(document, span, title, builder)
            else:
                builder.skip(line.number, "each index must be a begin and an end", document)
    _announce_unread(lines, {*DOCUMENT_KEYS, *_ZELDA_KEYS, key}, predicted, builder)


def is_kilt(values: Json) -> bool:
    output = values.get("output")
    first = output[0] if isinstance(output, list) and output else None
    has_answer = isinstance(first, dict) and ("answer" in first or "provenance" in first)
    return has_answer or "[START_ENT]" in str(values.get("input"))


def is_bare_answer(line: Line) -> bool:
    """Whether it has just an id and a title, for a gold standard with one mention a document."""
    return "id" in line.values and {"id", *_PREDICTIONS} >= line.values.keys() > {"id"}


def read_kilt(lines: Iterable[Line], builder: Builder) -> None:
    builder.offsets_are_exact = True
    lines = list(lines)
    predicted = _find_prediction_key(lines, builder, ["output"])
    for number, position, values in lines:
        marked, span, text = str(values.get("input") or ""), None, None
        if found := _KILT_MENTION.search(marked):
            text = marked[: found.start()] + found[1] + marked[found.end() :]
            span = found.start(), found.start() + len(found[1])
        elif marked:
            cause = "its input must have the mention between [START_ENT] and [END_ENT]."
            raise builder.make_error(number, cause)
        about = {"id": values.get("id"), "text": text}
        document = read_document(Line(number, position, about), builder)
        _add_mention(document, span, values.get(predicted or "output"), builder)
    _announce_unread(lines, _KILT_KEYS, predicted, builder)


def is_blink(values: Json) -> bool:
    return all(key in values for key in _BLINK_CONTEXT)


def read_blink(lines: Iterable[Line], builder: Builder) -> None:
    builder.offsets_are_exact = True
    lines = list(lines)
    predicted = _find_prediction_key(lines, builder, _BLINK_LABELS)
    for number, position, values in lines:
        left, words, right = (str(values.get(key) or "").strip() for key in _BLINK_CONTEXT)
        begin = len(left) + 1 if left else 0
        about = {
            "id": next((values[key] for key in _BLINK_IDS if key in values), None),
            "text": " ".join(filter(None, [left, words, right])),
        }
        document = read_document(Line(number, position, about), builder)
        key = predicted or next((key for key in _BLINK_LABELS if key in values), None)
        if key is None:
            cause = f"a mention needs its entity, under one of {', '.join(_BLINK_LABELS)}"
            builder.skip(number, cause, document)
            continue
        _add_mention(document, (begin, begin + len(words)), values.get(key), builder)
    _announce_unread(lines, _BLINK_KEYS, predicted, builder)


def _announce_unread(
    lines: list[Line], known: set[str], predicted: str | None, builder: Builder
) -> None:
    unread = {key for line in lines for key in line.values} - known
    if predicted:
        builder.corpus.unread |= unread - {predicted}
    else:
        announce_other_keys(unread, builder)


def _find_prediction_key(
    lines: list[Line], builder: Builder, gold_keys: Sequence[str]
) -> str | None:
    """A system's line is often the gold line with one more key, and only that is its answer."""
    keys = {key for line in lines for key in line.values}
    if builder.reading.is_system or keys.isdisjoint(gold_keys):
        return next((key for key in _PREDICTIONS if key in keys), None)
    return None


def _list_answers(value: object, is_system: bool) -> list[object]:
    """The titles of one answer or of several, best first."""
    if isinstance(value, list):
        return [title for item in value for title in _list_answers(item, is_system)]
    if isinstance(value, dict):
        # GENRE ranks its titles under the provenance of one answer.
        sources = _list_answers(value.get("provenance") or [], is_system)
        stated = value.get("answer") or value.get("title")
        return [stated, *(sources if is_system else [])] if stated else sources or [NIL]
    return [] if value is None else [value]


def _add_mention(document: Document, span: Span | None, answers: object, builder: Builder) -> None:
    """With no span, it is for the one mention that the gold standard has in this document."""
    line = document.line or 0
    written = [str(answer or NIL) for answer in _list_answers(answers, builder.reading.is_system)]
    links = list(dict.fromkeys(link for one in written for link in builder.parse_answer(one, line)))
    if not links:
        return
    annotation = Annotation(*span or (0, 0), links[0], line=line)
    if span:
        builder.add_annotation(document, annotation, links)
    else:
        builder.add_quote(document, annotation, links, occurrence=None)
