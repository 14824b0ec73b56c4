"""The links in what a language model wrote: a text with markup, or a JSON list of mentions."""

import json
import re
from contextlib import suppress

from nifcat.corpus.model import Quote
from nifcat.corpus.words import Span
from nifcat.formats.placing.aligning import Alignment
from nifcat.formats.placing.in_order import find_places
from nifcat.formats.placing.markup import parse_markup
from nifcat.formats.plain.jsonl.entries import find_link, find_words, has_link
from nifcat.formats.plain.jsonl.lines import Json
from nifcat.formats.written_links import parse_model_link
from nifcat.linking.service import FoundLink, Passage, PassageError

_LIST_OF_OBJECTS = re.compile(r'\[\s*\{\s*"')


def read_answer(answer: str, passage: Passage) -> list[FoundLink]:
    """A bare title is an article in the passage's language. An answer may have no link at all."""
    if entries := _find_entries(answer):
        words = [find_words(entry) or "" for entry in entries]
        links = list(map(find_link, entries))
        spans = find_places(passage.text, list(map(Quote, words)))
    else:
        text, mentions = parse_markup(answer)
        alignment = Alignment(text, passage.text)
        words = [text[mention.begin : mention.end] for mention in mentions]
        links = [mention.link for mention in mentions]
        spans = [alignment.find_span(mention.begin, mention.end) for mention in mentions]
    return [
        _make_link(span, said, parse_model_link(link, passage.language))
        for span, said, link in zip(spans, words, links, strict=True)
    ]


def _make_link(span: Span | None, words: str, link: str) -> FoundLink:
    return FoundLink(*span, link) if span else FoundLink(0, 0, link, anchor=words, is_placed=False)


def _find_entries(answer: str) -> list[Json]:
    """The first list of objects, which a model may wrap in a code block, an object or chatter."""
    start = _LIST_OF_OBJECTS.search(answer)
    entries: list[Json] = []
    with suppress(ValueError):
        entries = json.JSONDecoder().raw_decode(answer, start.start())[0] if start else []
    if not all(
        isinstance(entry, dict) and find_words(entry) and has_link(entry) for entry in entries
    ):
        raise PassageError(
            f"each object in the model's list needs a mention and an entity: {entries!r:.200}"
        )
    return entries
