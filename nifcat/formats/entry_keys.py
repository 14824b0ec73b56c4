"""What the keys of one mention may be called, in JSONL and in a language model's list."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

Json = dict[str, Any]

LINK_KEYS = (
    *("entity_id", "entity_reference", "entity", "link", "uri", "qid", "kb_id", "wikidata_id"),
    *("wikipedia_title", "wikipedia_url", "wikipedia_page", "wikipedia", "wikidata"),
    *("entity_title", "title", "url"),
)
OFFSET_KEYS = (("start_char", "end_char"), ("start", "end"), ("begin", "end"))
WORD_KEYS = ("anchor", "mention", "surface", "surface_form", "text", "span")


def has_link(entry: Json) -> bool:
    return any(key in entry for key in LINK_KEYS)


def has_words(entry: Json) -> bool:
    return any(isinstance(entry.get(key), str) for key in WORD_KEYS)


def has_offsets(entry: Json) -> bool:
    stated = (entry.get(key) for key in chain(*OFFSET_KEYS))
    return isinstance(entry.get("span"), list) or any(value is not None for value in stated)


def is_mention(entry: object) -> bool:
    return isinstance(entry, dict) and has_link(entry) and (has_words(entry) or has_offsets(entry))


def find_link(entry: Json, further_keys: Iterable[str] = ()) -> str:
    """The link as it is written, which is empty if the entry has none."""
    value = next(filter(None, map(entry.get, (*LINK_KEYS, *further_keys))), "")
    return ("|".join(map(str, value)) if isinstance(value, list) else str(value)).strip()


def find_words(entry: Json) -> str | None:
    return next((w for w in map(entry.get, WORD_KEYS) if w and isinstance(w, str)), None)
