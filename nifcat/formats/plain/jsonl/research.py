"""The lines of ZELDA, KILT and BLINK. In the last two, each mention is a document of its own."""

import re
from collections.abc import Iterable, Sequence

from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.plain.jsonl.lines import DOCUMENT_KEYS, Json, Line, parse_span, read_document
from nifcat.runtime.feedback import notify

_KILT_MENTION = re.compile(r"\[START_ENT\] ?(.*?) ?\[END_ENT\]", re.DOTALL)
_BLINK_CONTEXT = ("context_left", "mention", "context_right")
_BLINK_IDS = ("query_id", "mention_id", "id")
_BLINK_LABELS = ("Wikipedia_title", "label_title", "title", "Wikipedia_URL", "label_id")
_PREDICTIONS = ("predictions", "prediction", "pred_title", "predicted_title", "pred")
_BLINK_KEYS = {*_BLINK_CONTEXT, *_BLINK_IDS, *_BLINK_LABELS, "Wikipedia_ID", "label", "world"}
_KILT_KEYS = {"id", "input", "output", "meta", "candidates"}


def is_zelda(values: Json) -> bool:
    return "index" in values and "wikipedia_titles" in values


def read_zelda(lines: Iterable[Line], builder: Builder) -> None:
    for line in lines:
        document = read_document(line, builder)
        spans, titles = line.values.get("index") or [], line.values.get("wikipedia_titles") or []
        if not (isinstance(spans, list) and isinstance(titles, list) and len(spans) == len(titles)):
            cause = "index and wikipedia_titles must be two lists of the same length."
            raise builder.make_error(line.number, cause)
        for written, title in zip(spans, titles, strict=True):
            if span := parse_span(written):
                _add_mention(document, span, [title], builder)
            else:
                builder.skip(line.number, "each index must be a begin and an end", document)
        builder.corpus.unread |= line.values.keys() - DOCUMENT_KEYS - {"index", "wikipedia_titles"}


def is_kilt(values: Json) -> bool:
    output = values.get("output")
    first = output[0] if isinstance(output, list) and output else None
    has_answer = isinstance(first, dict) and ("answer" in first or "provenance" in first)
    return has_answer or "[START_ENT]" in str(values.get("input"))


def read_kilt(lines: Iterable[Line], builder: Builder) -> None:
    builder.offsets_are_exact = True
    other_keys: set[str] = set()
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
        key = _choose_key(values, ("output",), builder)
        _add_mention(document, span, _list_answers(values.get(key or "")), builder)
        other_keys |= values.keys() - _KILT_KEYS - {key}
    _announce_other_keys(other_keys, builder)


def is_blink(values: Json) -> bool:
    return all(key in values for key in _BLINK_CONTEXT)


def read_blink(lines: Iterable[Line], builder: Builder) -> None:
    builder.offsets_are_exact = True
    other_keys: set[str] = set()
    for number, position, values in lines:
        left, words, right = (str(values.get(key) or "").strip() for key in _BLINK_CONTEXT)
        begin = len(left) + 1 if left else 0
        about = {
            "id": next((values[key] for key in _BLINK_IDS if key in values), None),
            "text": " ".join(filter(None, [left, words, right])),
        }
        document = read_document(Line(number, position, about), builder)
        key = _choose_key(values, _BLINK_LABELS, builder)
        if key is None:
            cause = f"a mention needs its entity, under one of {', '.join(_BLINK_LABELS)}"
            builder.skip(number, cause, document)
            continue
        _add_mention(document, (begin, begin + len(words)), _list_answers(values[key]), builder)
        other_keys |= values.keys() - _BLINK_KEYS - {key}
    _announce_other_keys(other_keys, builder)


def _choose_key(values: Json, label_keys: Sequence[str], builder: Builder) -> str | None:
    """A system's line is often the gold line with one more key, and then that key is its answer."""
    keys = (*_PREDICTIONS, *label_keys) if builder.reading.is_system else label_keys
    return next((key for key in (*keys, *_PREDICTIONS) if key in values), None)


def _announce_other_keys(keys: set[str], builder: Builder) -> None:
    builder.corpus.unread |= keys
    if keys and builder.reading.is_system:
        notify(
            f"{builder.file}: did not read the keys {', '.join(sorted(keys))}. If one has the "
            "system's answers, call it prediction."
        )


def _list_answers(value: object) -> list[object]:
    """The titles of one answer or of several, best first. KILT may give them as its provenance."""
    if isinstance(value, list):
        return [title for item in value for title in _list_answers(item)]
    if isinstance(value, dict):
        sources = _list_answers(value.get("provenance") or [])
        stated = value.get("answer") or value.get("title")
        return [stated, *sources] if stated else sources or [NIL]
    return [] if value is None else [value]


def _add_mention(
    document: Document, span: Span | None, answers: list[object], builder: Builder
) -> None:
    """With no span, it is for the one mention that the gold standard has in this document."""
    line = document.line or 0
    written = [str(answer or NIL) for answer in answers]
    links = list(dict.fromkeys(link for one in written for link in builder.parse_answer(one, line)))
    if not links:
        return
    annotation = Annotation(*span or (0, 0), links[0], line=line)
    if span:
        builder.add_annotation(document, annotation, links)
    else:
        builder.add_quote(document, annotation, links, occurrence=None)
