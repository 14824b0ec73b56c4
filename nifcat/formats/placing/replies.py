"""What a language model replied: a text with markup, or a JSON list of mentions."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import NamedTuple

from nifcat.formats.entry_keys import Json, find_link, find_words, has_link, has_words

_REASONING = re.compile(r"\A.*</think>", re.DOTALL)
_LIST_START = re.compile(r"""\[\s*\{\s*["']""")
_FLAT_OBJECT = re.compile(r"""\{\s*["'][^{}"']{1,100}["']\s*:[^{}]{0,5000}\}""")


class ListedMention(NamedTuple):
    words: str
    link: str
    """As it is written."""


class UnreadableReplyError(Exception):
    """The reply has a list, and so did not find nothing, but the list cannot be read."""


def drop_reasoning(reply: str) -> str:
    return _REASONING.sub("", reply)


def parse_list(reply: str) -> list[ListedMention] | None:
    """The mentions in a list, which a model may wrap in chatter. None if the reply has no list.

    >>> parse_list("Sure: [{'mention': 'Oslo', 'entity': None},]")
    [ListedMention(words='Oslo', link='')]
    """
    start = _LIST_START.search(reply) or _FLAT_OBJECT.search(reply)
    if not start:
        return None
    entries = _parse_entries(reply, start.start())
    if not entries or not all(has_words(entry) and has_link(entry) for entry in entries):
        raise UnreadableReplyError(
            f"each object in the model's list needs a mention and an entity: {reply!r:.200}"
        )
    return [ListedMention(find_words(entry) or "", find_link(entry)) for entry in entries]


def _parse_entries(reply: str, start: int) -> list[Json]:
    with suppress(ValueError, RecursionError):
        entries = json.JSONDecoder().raw_decode(reply, start)[0]
        if isinstance(entries, list):
            return [entry if isinstance(entry, dict) else {} for entry in entries]
    # Models leave a comma at the end, write Python's quotes, or put an object on each line.
    return [_parse_object(found[0]) for found in _FLAT_OBJECT.finditer(reply, start)]


def _parse_object(written: str) -> Json:
    for parse in (json.loads, ast.literal_eval):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            if isinstance(value := parse(written), dict):
                return value
    return {}
