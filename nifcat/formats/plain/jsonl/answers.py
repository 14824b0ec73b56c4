"""Lines with a model's answer under a key of its own, which is often added to a gold line."""

import re
from collections.abc import Iterable, Sequence

from nifcat.formats.builder import Builder
from nifcat.formats.entry_keys import Json, is_mention
from nifcat.formats.placing.markup import MARKUP
from nifcat.formats.plain.jsonl.entries import ENTRY_KEYS, read_entries
from nifcat.formats.plain.jsonl.lines import DOCUMENT_KEYS, Line, read_document

_REPLY_KEYS = (
    *("output", "response", "completion", "reply", "answer", "prediction", "predictions"),
    *("generation", "generated_text", "annotated", "annotated_text", "marked_text", "markup"),
)
_LIST_KEYS = ("entities", "mentions", "annotations", "spans", "ents", "links")
"""These may hold labels too, and in some files they hold something else."""
_ANY_KEY = re.compile(rf'"(?<!\\")({"|".join(_REPLY_KEYS + _LIST_KEYS)})"\s*:')


def may_have_answers(text: str) -> bool:
    return bool(_ANY_KEY.search(text))


def find_key(values: Json, builder: Builder) -> str | None:
    """The key of a list of mentions, or of a reply. A prompt may show the markup too."""
    for key in (*_REPLY_KEYS, *_LIST_KEYS):
        value = values.get(key)
        if isinstance(value, list) and any(map(is_mention, value)):
            return key
        if isinstance(value, str) and key in _REPLY_KEYS and _holds_links(value):
            return key
    if "labels" in values or any(key in values for key in _REPLY_KEYS):
        return None
    # Only a system's `text` may be marked, as a text in Markdown has such links too.
    others = [key for key in reversed(values) if key not in DOCUMENT_KEYS]
    for key in [*others, "text"] if builder.reading.is_system else others:
        if isinstance(values.get(key), str) and MARKUP.search(values[key]):
            return key
    return None


def _holds_links(reply: str) -> bool:
    return bool(MARKUP.search(reply) or re.search(r"""\{\s*["']\w+["']\s*:""", reply))


def find_empty_key(lines: Sequence[Line]) -> str | None:
    """Where no line has a link, the key under which the model found nothing."""
    for key in (*_REPLY_KEYS, *_LIST_KEYS):
        values = [line.values[key] for line in lines if key in line.values]
        is_reply = key in _REPLY_KEYS and all(isinstance(value, str | None) for value in values)
        if values and (is_reply or all(value in ([], None) for value in values)):
            return key
    return None


def read_answers(lines: Iterable[Line], key: str, builder: Builder) -> None:
    """A line that lacks the key has no answer, whatever else it holds."""
    for line in lines:
        answer = line.values.pop(key, None) or []
        document = read_document(line, builder)
        builder.corpus.unread |= line.values.keys() - DOCUMENT_KEYS
        if isinstance(answer, str):
            builder.add_reply(document, answer, line.number)
        elif isinstance(answer, list) and all(isinstance(entry, dict) for entry in answer):
            builder.corpus.unread |= set().union(*answer) - ENTRY_KEYS
            read_entries(answer, key, document, builder, is_ours=False, states_protocol=False)
        else:
            raise builder.make_error(line.number, f"{key} must be a text or a list of objects.")
