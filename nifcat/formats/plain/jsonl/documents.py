"""Lines that are one document each, and which list of mentions on them is the one to read."""

import re
from collections.abc import Iterable

from nifcat.formats.builder import Builder
from nifcat.formats.entry_keys import Json
from nifcat.formats.plain.jsonl.entries import ENTRY_KEYS, read_entries
from nifcat.formats.plain.jsonl.lines import DOCUMENT_KEYS, Line, announce_other_keys, read_document
from nifcat.formats.source import Source, get_stem
from nifcat.runtime.feedback import notify

_PREDICTION_KEYS = ("entity_mentions", "predictions")
_LINE_KEYS = {*DOCUMENT_KEYS, *_PREDICTION_KEYS, "labels"}
_HAS_PREDICTIONS = re.compile(rf'"(?<!\\")({"|".join(_PREDICTION_KEYS)})"\s*:\s*\[')
_HAS_A_PREDICTION = re.compile(_HAS_PREDICTIONS.pattern + r"\s*\{")
_HAS_LABELS = re.compile(r'"(?<!\\")labels"\s*:\s*\[')


def has_list(values: Json) -> bool:
    return any(isinstance(values.get(key), list | dict) for key in ("labels", *_PREDICTION_KEYS))


def has_predictions(source: Source) -> bool:
    return bool(_HAS_PREDICTIONS.search(source.text))


def read_documents(
    lines: Iterable[Line], builder: Builder, *, source: Source, expect_predictions: bool
) -> None:
    reads_predictions = _choose_predictions(source, builder, expect_predictions)
    if reads_predictions:
        builder.reading.needs_annotations = False
        builder.reading.has_predictions = True
    other_keys: set[str] = set()
    without_protocol, is_elevant_benchmark = [], False
    for numbered in lines:
        number, _, line = numbered
        document = read_document(numbered, builder)
        key = _choose_list(line, reads_predictions)
        entries = line.get(key) or []
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise builder.make_error(number, f"{key} must be a list of objects.")
        entry_keys = set().union(*entries)
        other_keys |= line.keys() - _LINE_KEYS
        builder.corpus.unread |= other_keys | (entry_keys - ENTRY_KEYS)
        is_ours = _is_written_by_nifcat(line, entry_keys)
        builder.offsets_are_exact |= is_ours
        read_entries(entries, key, document, builder, is_ours, states_protocol="protocol" in line)
        if not line.get("protocol") and not is_ours:
            without_protocol.append(document)
            is_elevant_benchmark |= key == "labels" and {"span", "entity_id"} <= entry_keys
    if not reads_predictions:
        announce_other_keys(other_keys, builder)
    if is_elevant_benchmark:
        for document in without_protocol:
            document.protocol = "elevant"


def _choose_predictions(source: Source, builder: Builder, expect_predictions: bool) -> bool:
    """Whether to read the predictions. ELEVANT's outputs carry the gold labels beside them."""
    if not has_predictions(source):
        return False
    role = builder.reading.role
    if not _HAS_LABELS.search(source.text):
        return True
    if role == "system":
        builder.corpus.unread.add("labels")
        return True
    if role == "gold":
        return False
    if expect_predictions or builder.reading.has_predictions:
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
