"""Reading JSONL files: their lines, and which list of mentions on a line is the one to read."""

import json
import re

from nifcat.corpus.model import Document
from nifcat.corpus.naming import BY_LINE
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import number_lines
from nifcat.formats.plain.jsonl.entries import ENTRY_KEYS, Json, format_id, parse_span, read_entries
from nifcat.formats.source import Source, get_stem
from nifcat.rdf.namespaces import TITLE
from nifcat.rdf.terms import format_literal
from nifcat.runtime.feedback import notify

_PREDICTION_KEYS = ("entity_mentions", "predictions")
_ID_KEYS = ("iri", "id", "doc_id", "docid", "document_id", "document")
_LINE_KEYS = {*_ID_KEYS, *_PREDICTION_KEYS, "labels", "title", "text", "evaluation_span"}
_LINE_KEYS |= {"language", "corpus", "protocol", "unplaced"}
_HAS_PREDICTIONS = re.compile(rf'"(?<!\\")({"|".join(_PREDICTION_KEYS)})"\s*:\s*\[')
_HAS_A_PREDICTION = re.compile(_HAS_PREDICTIONS.pattern + r"\s*\{")
_HAS_LABELS = re.compile(r'"(?<!\\")labels"\s*:\s*\[')


def read_lines(source: Source, builder: Builder, expect_predictions: bool = False) -> None:
    reads_predictions = _choose_predictions(source, builder, expect_predictions)
    if reads_predictions:
        builder.reading.needs_annotations = False
        builder.corpus.has_predictions = True
    without_protocol, is_elevant_benchmark = [], False
    lines = ((number, text) for number, text in number_lines(source.text) if text.strip())
    for position, (number, text) in enumerate(lines, 1):
        line = _parse_line(text, number, builder)
        document = _read_document(line, number, position, builder)
        key = _choose_list(line, reads_predictions)
        entries = line.get(key) or []
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise builder.make_error(number, f"{key} must be a list of objects.")
        entry_keys = set().union(*entries)
        builder.corpus.unread |= (line.keys() - _LINE_KEYS) | (entry_keys - ENTRY_KEYS)
        is_ours = _is_written_by_nifcat(line, entry_keys)
        builder.offsets_are_exact |= is_ours
        read_entries(entries, key, document, builder, is_ours, states_protocol="protocol" in line)
        if not line.get("protocol") and not is_ours:
            without_protocol.append(document)
            is_elevant_benchmark |= key == "labels" and {"span", "entity_id"} <= entry_keys
    if is_elevant_benchmark:
        for document in without_protocol:
            document.protocol = "elevant"


def _choose_predictions(source: Source, builder: Builder, expect_predictions: bool) -> bool:
    """Whether to read the predictions. ELEVANT's outputs carry the gold labels beside them."""
    if not _HAS_PREDICTIONS.search(source.text):
        return False
    role = builder.reading.role
    if not _HAS_LABELS.search(source.text):
        return True
    if role == "system":
        builder.corpus.unread.add("labels")
        return True
    if role == "gold":
        return False
    if expect_predictions:
        return True
    both = "it has both gold labels and predictions"
    if _is_called_gold(source, builder.corpus.name):
        notify(f"{source.path}: {both}. Its labels were read, as it is called a gold standard.")
        return False
    remedy = "Give it as gold=PATH for its labels"
    # With only empty lists, it may be a gold standard or a system that found nothing.
    if role == "first" or not _HAS_A_PREDICTION.search(source.text):
        cause = f"{both}. {remedy}, or pass --from elevant-predictions for its predictions."
        raise builder.make_error(None, cause)
    notify(f"{source.path}: {both}. Its predictions were read. {remedy}.")
    return True


def _is_called_gold(source: Source, set_name: str) -> bool:
    names = [set_name, get_stem(source.path), source.path.absolute().parent.name]
    # ELEVANT's own gold files are called NAME.benchmark.jsonl.
    return any(name.lower() == "gold" or name.endswith(".benchmark") for name in names)


def _choose_list(line: Json, reads_predictions: bool) -> str:
    """The key of the list to read. A line may lack its predictions if it has none."""
    if reads_predictions:
        return next((key for key in _PREDICTION_KEYS if key in line), _PREDICTION_KEYS[0])
    return "labels"


def _is_written_by_nifcat(line: Json, entry_keys: set[str]) -> bool:
    """nifcat always writes a title, and nearly always a key that ELEVANT does not have."""
    has_own_key = "corpus" in line or "iri" in line or bool(entry_keys & {"categories", "degree"})
    return "title" in line and has_own_key


def _parse_line(text: str, number: int, builder: Builder) -> Json:
    try:
        line = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            # This fails on half a surrogate pair, which JSON allows and no output could hold.
            json.dumps(line, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or "it is nested too deeply, or holds half a character"
        message = f"not valid JSON: {cause}. Write one whole object a line."
        raise builder.make_error(number, message) from None
    if not isinstance(line, dict) or not isinstance(line.get("text"), str | None):
        cause = "each line must be one JSON object, whose text is a string."
        raise builder.make_error(number, cause)
    return line


def _read_document(line: Json, number: int, position: int, builder: Builder) -> Document:
    stated_id = next((line[key] for key in _ID_KEYS if line.get(key) not in (None, "")), None)
    document_id = f"{BY_LINE}{position}" if stated_id is None else format_id(stated_id)
    document = builder.open_document(document_id, number, corpus=str(line.get("corpus") or ""))
    if document.line is not None:
        cause = "an earlier line has the same id. Put each document on one line."
        raise builder.make_error(number, cause)
    document.text, document.line = line.get("text"), number
    builder.set_language(document, number, str(line.get("language") or ""))
    if line.get("protocol"):
        builder.set_protocol(document, number, str(line["protocol"]))
    document.unplaced = builder.read_count(number, "unplaced", line.get("unplaced")) or 0
    if line.get("title") not in (None, "", document_id):
        document.statements = ((TITLE, format_literal(str(line["title"]))),)
    if line.get("evaluation_span") is not None:
        span = document.evaluation_span = parse_span(line["evaluation_span"])
        if not span or not 0 <= span[0] <= span[1]:
            cause = "evaluation_span must be a begin and an end, in that order."
            raise builder.make_error(number, cause)
    return document
