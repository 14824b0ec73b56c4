"""brat: a `.ann` file whose N lines link its T lines, beside a `.txt` file with the text."""

import re

from bioc.brat.decoder import loads_brat_entity

from nifcat.corpus.links import ADDRESS
from nifcat.corpus.model import Document
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import number_lines
from nifcat.formats.plain.biomedical.mentions import Mention, add_mention
from nifcat.formats.source import Source, get_stem

# The library reads every kind of line but this one.
_REFERENCE = re.compile(r"N\S*\t\S+ (?P<target>\S+) (?P<id>[^\t]+?)\s*(\t(?P<name>.*))?")


def read(source: Source, builder: Builder) -> None:
    document = builder.open_file_document(source)
    text_file = source.path.with_name(f"{get_stem(source.path)}.txt")
    if text_file.is_file():
        document.text = Source(text_file, source.encoding).text
        builder.corpus.files += (text_file,)
    lines = [(number, line.strip(" ")) for number, line in number_lines(source.text)]
    mentions: dict[str, Mention] = {}
    for number, line in lines:
        if line.startswith("T"):
            mentions |= _read_span(line, number, document, builder)
        elif line.startswith(("R", "E", "A", "M", "#", "*")):
            builder.corpus.unread.add("relations, events, attributes and notes")
        elif line.strip() and not line.startswith("N"):
            builder.skip(number, "expected a line that starts with an id such as T1", document)
    for number, line in lines:
        if line.startswith("N"):
            _read_reference(line, number, mentions, document, builder)
    for mention in mentions.values():
        add_mention(document, mention, builder)


def _read_span(line: str, number: int, document: Document, builder: Builder) -> dict[str, Mention]:
    try:
        entity = loads_brat_entity(line.rstrip())
        begin, end = entity.total_span
    except (AssertionError, ValueError):
        builder.skip(number, "expected an id, a type with its offsets, and the words", document)
        return {}
    # A mention in several pieces runs from its first to its last, and its words are not the span's.
    words = entity.text if len(entity.locations) == 1 else None
    return {entity.id: Mention(begin, end, words, entity.type, [], number)}


def _read_reference(
    line: str, number: int, mentions: dict[str, Mention], document: Document, builder: Builder
) -> None:
    found = _REFERENCE.fullmatch(line)
    if found and found["target"].startswith("E"):
        return  # It links an event, which is no mention.
    if not found or found["target"] not in mentions:
        cause = "expected a line such as N1, Reference T1 Wikidata:Q1, for a T line of this file"
        builder.skip(number, cause, document)
        return
    database, _, local = found["id"].partition(":")
    is_title = database.lower() == "wikipedia" and not local.isdigit()
    written = local if is_title or ADDRESS.match(local) else found["id"]
    mentions[found["target"]].ids.append(written)
