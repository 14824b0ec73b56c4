"""PubTator: a title, an abstract, and then one mention a line."""

import re

from bioc.pubtator.decoder import loads_ann

from nifcat.formats.builder import Builder
from nifcat.formats.declaration import number_lines
from nifcat.formats.plain.biomedical.mentions import Mention, add_mention, split_ids
from nifcat.formats.source import Source

_PASSAGE = re.compile(r"\s*(?P<id>[^\s|]+)\|(?P<kind>[ta])\|(?P<text>.*)")
_RELATION = re.compile(r"[^\t]+\t[A-Za-z][^\t]*\t[^\t]+\t[^\t]+(\t[^\t]*)?")
_MENTION_CELLS = 6


def read(source: Source, builder: Builder) -> None:
    # The library's own loop over lines drops a mention with no id, and gives no line numbers.
    for number, line in number_lines(source.text):
        if passage := _PASSAGE.fullmatch(line):
            if passage["kind"] == "t":
                builder.start_document(passage["id"], number).text = passage["text"]
            elif passage["text"]:
                document = builder.open_document(passage["id"], number)
                document.text = f"{document.text or ''} {passage['text']}"
        elif _RELATION.fullmatch(line.rstrip()):
            builder.corpus.unread.add("relations")
        elif line.strip():
            _read_mention(line, number, builder)


def _read_mention(line: str, number: int, builder: Builder) -> None:
    cells = line.split("\t")
    document = builder.open_document(cells[0].strip(), number) if len(cells) > 1 else None
    try:
        found = loads_ann([*cells, ""][:_MENTION_CELLS])
    except ValueError:
        cause = "expected a document's id, a start, an end, the words, a type and an id, with tabs"
        builder.skip(number, cause, document)
        return
    assert document
    ids = split_ids(found.id, found.type)
    add_mention(
        document, Mention(found.start, found.end, found.text, found.type, ids, number), builder
    )
