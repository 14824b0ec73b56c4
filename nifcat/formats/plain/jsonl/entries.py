"""Reading the entries of a JSONL line's list of labels or predictions."""

import re
from itertools import chain

from nifcat.corpus.links import NIL_LINK
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.entry_keys import (
    LINK_KEYS,
    OFFSET_KEYS,
    WORD_KEYS,
    Json,
    find_link,
    find_words,
    has_link,
    has_offsets,
    has_words,
)
from nifcat.formats.plain.jsonl.lines import format_id, parse_span

_KEYS_OF_UNLINKED = {"span", "recognized_by", "linked_by", "candidates"}
"""All that ELEVANT writes of a mention that it found no entity for."""
_COMMON_KEYS = {*LINK_KEYS, *_KEYS_OF_UNLINKED, "id", "start_char", "end_char"}
ENTRY_KEYS = {*LINK_KEYS, *WORD_KEYS, *chain(*OFFSET_KEYS), "id", "name", "type", "occurrence"}
ENTRY_KEYS |= {"categories", "suggested", "confidence", "score", "rank", "candidates", "degree"}
ENTRY_KEYS |= {"optional", "desc", "parent", "children", "metonymic"}
"""The keys whose values are kept."""
_OPTIONAL_TYPES = {"QUANTITY", "DATETIME"}
# ELEVANT's benchmarks use these in place of an entity.
_NO_ENTITY = re.compile(r"Unknown(\d*|NIL|NoMapping)|QUANTITY|DATETIME|")


def _find_span(entry: Json) -> Span | None:
    if span := parse_span(entry.get("span")):
        return span
    stated = ([entry[begin], entry.get(end)] for begin, end in OFFSET_KEYS if begin in entry)
    return parse_span(next(stated, None))


def read_entries(
    entries: list[Json],
    key: str,
    document: Document,
    builder: Builder,
    is_ours: bool,
    states_protocol: bool,
) -> None:
    """Add the annotations of the list under `key`. `is_ours` says that nifcat wrote the line."""
    # In ELEVANT's predictions `id` is the entity, and everywhere else it numbers the entry.
    id_is_link = key == "entity_mentions"
    related = []
    for entry in entries:
        started = _start_annotation(entry, id_is_link, document, builder)
        if started is None:
            continue
        annotation, links = started
        is_quote = annotation.end == 0 and _find_span(entry) is None
        if is_quote or not entry.keys() <= _COMMON_KEYS:
            _read_details(entry, annotation, builder)
            annotation.optional = _is_optional(entry, annotation, is_ours, states_protocol, builder)
        if entry.get("candidates"):
            annotation.candidates = _read_candidates(entry["candidates"], annotation, builder)
        if is_quote:
            added = builder.add_quote(document, annotation, links, entry.get("occurrence"))
        else:
            added = builder.add_annotation(document, annotation, links)
        if added:
            related.append((entry, added))
    if not id_is_link and any(e.get("parent") is not None or e.get("children") for e in entries):
        _connect_parts(related, entries, builder)


def _start_annotation(
    entry: Json, id_is_link: bool, document: Document, builder: Builder
) -> tuple[Annotation, tuple[str, ...]] | None:
    """An annotation with just its span and its first link, and all its links in their order."""
    line = document.line or 0
    span = _find_span(entry)
    if span is None and (has_offsets(entry) or not has_words(entry)):
        cause = (
            "a mention needs span: [begin, end], start_char and end_char, or its words as mention"
        )
        builder.skip(line, cause, document)
        return None
    written = find_link(entry, ["id"] if id_is_link else [])
    is_unlinked = id_is_link and ("id" in entry or entry.keys() <= _KEYS_OF_UNLINKED)
    if not (written or has_link(entry) or is_unlinked):
        found = ", ".join(entry)
        cause = f"a mention needs an entity_id or an entity_reference, and has {found:.80}"
        builder.skip(line, cause, document)
        return None
    parse_links = builder.parse_links if span else builder.parse_answer
    links = (NIL_LINK,) if _NO_ENTITY.fullmatch(written) else parse_links(written, line)
    return Annotation(*span or (0, 0), links[0], line=line), links


def _split_names(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    return tuple(str(value).split("|")) if value else ()


def _read_details(entry: Json, annotation: Annotation, builder: Builder) -> None:
    line = annotation.line
    annotation.categories = builder.parse_categories(_split_names(entry.get("categories")))
    annotation.types = builder.parse_types(_split_names(entry.get("type")))
    annotation.anchor = find_words(entry)
    confidence = entry.get("confidence", entry.get("score"))
    annotation.confidence = builder.read_number(annotation, "confidence", confidence)
    annotation.degree = builder.read_number(annotation, "degree", entry.get("degree"))
    annotation.rank = builder.read_count(line, "the rank", entry.get("rank"))
    if "metonymic" in entry:
        annotation.metonymic = builder.read_truth(line, "metonymic", entry["metonymic"])
    if isinstance(entry.get("suggested"), dict):
        builder.set_suggestions(annotation, entry["suggested"].items())
    if entry.get("name") and not annotation.link.startswith(NIL_LINK):
        builder.set_entity_name(annotation.link, str(entry["name"]))


def _is_optional(
    entry: Json, annotation: Annotation, is_ours: bool, states_protocol: bool, builder: Builder
) -> bool:
    stated = "optional" in entry and builder.read_truth(
        annotation.line, "optional", entry["optional"]
    )
    if is_ours:
        # Format version 1 had no protocols, and its "optional" only repeated a degree of 0.
        return stated and (states_protocol or "degree" not in entry)
    has_optional_type = not _OPTIONAL_TYPES.isdisjoint(_split_names(entry.get("type")))
    return stated or bool(entry.get("desc")) or has_optional_type


def _read_candidates(value: object, annotation: Annotation, builder: Builder) -> tuple[str, ...]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str, type(None)}:
        builder.corpus.unread.add("candidates")
        return ()
    return builder.parse_candidates(filter(None, value))


def _connect_parts(
    related: list[tuple[Json, list[Annotation]]], entries: list[Json], builder: Builder
) -> None:
    """A label is a part if it names a `parent`, or if another lists it among its `children`."""
    by_id = {format_id(entry["id"]): added for entry, added in related if "id" in entry}
    stated_ids = {format_id(entry["id"]) for entry in entries if "id" in entry}

    def find(label_id: object, line: int | None) -> list[Annotation]:
        if format_id(label_id) not in stated_ids:
            builder.doubt(
                line, f"a parent or a child is {label_id!r:.40}, and no label has that id"
            )
        return by_id.get(format_id(label_id), [])

    def connect(parts: list[Annotation], parents: list[Annotation]) -> None:
        for part in parts:
            if parents and all(parents[0] is not known for known in part.part_of):
                part.part_of += (parents[0],)

    for entry, added in related:
        if entry.get("parent") is not None:
            connect(added, find(entry["parent"], added[0].line))
    for entry, added in related:
        children = entry.get("children") or []
        for child in children if isinstance(children, list) else [children]:
            connect(find(child, added[0].line), added)
