"""CoNLL with one token a line, in the columns of AIDA or in those of ZELDA.

AIDA has B or I, the mention, a YAGO name or --NME--, a Wikipedia URL and other ids. ZELDA has a
page id and a title, each with its B- or I-.
"""

import re
from collections.abc import Iterator

from nifcat.corpus.links import NIL_LINK, parse_yago_name
from nifcat.corpus.model import Annotation
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, number_lines
from nifcat.formats.source import Source
from nifcat.formats.tokens import TokenText

_DOCUMENT_START = "-DOCSTART-"
_NAME_IN_COMMENT = re.compile(r"# +(?:[\w ]+= *)?(\S[^\t]*)")
_ANNOTATION_WITHOUT_TOKEN = re.compile(r"\d+\t(--NME--|[^\t]+\thttps?://)")

_TAGS = ("B", "I", "B-", "I-", "O-", "S-")
"""ZELDA's files start a few mentions with O-, and its JSONL has those as mentions too."""

_Lines = list[tuple[int, str]]


def _read(source: Source, builder: Builder) -> None:
    builder.offsets_are_exact = True
    documents = list(_split_documents(source, builder))
    for document_id, ((start, _), *lines) in zip(_take_ids(documents), documents, strict=True):
        text = TokenText(builder.start_document(document_id, start))
        for number, line in lines:
            if _ANNOTATION_WITHOUT_TOKEN.match(line):
                raise builder.make_error(
                    number,
                    "this is AIDA's annotation file, which has no tokens. Join it with the "
                    "CoNLL-2003 texts by AIDA's own program, and give nifcat the result.",
                )
            if line:
                _read_token([cell.strip(" ") for cell in line.split("\t")], number, text, builder)
            else:
                text.end_sentence()
        text.close()


def _split_documents(source: Source, builder: Builder) -> Iterator[_Lines]:
    lines: _Lines = []
    for number, line in number_lines(source.text):
        if line.startswith(_DOCUMENT_START) and lines:
            yield lines
            lines = []
        if lines or line.startswith(_DOCUMENT_START):
            lines.append((number, line.rstrip()))
        elif line.strip():
            cause = f"expected a line {_DOCUMENT_START} (id) before the first token."
            raise builder.make_error(number, cause)
    if lines:
        yield lines


def _take_ids(documents: list[_Lines]) -> list[str]:
    """The id after -DOCSTART-, else the name in a comment if no two are alike, else the number."""
    names = list(map(_pop_comment, documents))
    are_ids = len(set(names)) == len(names)
    ids = []
    for number, (lines, name) in enumerate(zip(documents, names, strict=True), 1):
        stated = re.search(r"\((.+)\)", lines[0][1])
        ids.append(stated[1] if stated else name if name and are_ids else str(number))
    return ids


def _pop_comment(lines: _Lines) -> str | None:
    """ZELDA names a document in a comment before its first token."""
    index = next((index for index, (_, line) in enumerate(lines) if index and line), 0)
    found = _NAME_IN_COMMENT.fullmatch(lines[index][1])
    if found:
        del lines[index]
    return found[1] if found else None


def _read_token(cells: list[str], line: int, text: TokenText, builder: Builder) -> None:
    begin, end = text.add_token(cells[0])
    tag = cells[1] if len(cells) > 1 else "O"
    if tag == "O":
        text.close_mention()
    elif tag[:2] not in _TAGS or (len(tag) == 1 and len(cells) < 3):
        text.close_mention()
        cause = "expected B or I, the mention and its entity after the token, or B-id and B-title"
        builder.skip(line, cause, text.document)
    elif tag[0] != "I" or _changes_link(cells, line, text, builder) or not text.extend_mention():
        links = _read_links(cells, line, builder)
        annotation = Annotation(begin, end, links[0], line=line)
        text.open_mention(builder.add_annotation(text.document, annotation, links))


def _changes_link(cells: list[str], line: int, text: TokenText, builder: Builder) -> bool:
    """In ZELDA's columns every token has its link, and another link starts another mention."""
    earlier = text.document.annotations
    has_own_link = len(cells[1]) > 1 and bool(earlier)
    return has_own_link and _read_links(cells, line, builder)[-1] != earlier[-1].link


def _read_links(cells: list[str], line: int, builder: Builder) -> tuple[str, ...]:
    if len(cells[1]) > 1:
        # An entity that has an id and no title has its tag in the first column alone.
        tagged = cells[2] if len(cells) > 2 and cells[2][1:2] == "-" else cells[1]
        return builder.parse_links(tagged[2:] or "NIL", line)
    entity = next(filter(None, reversed(cells[3:5])), "")
    if not entity:
        return (NIL_LINK,)
    if entity.startswith(("http", "--NME")):
        return builder.parse_links(entity, line)
    return (parse_yago_name(entity, builder.reading.kb),)


FORMATS = [
    Format(
        name="conll",
        extensions=(".conll",),
        read=_read,
        also_saved_as=(".tsv", ".tab", ".txt"),
        recognise=lambda start: start[:1000].lstrip().upper().startswith(_DOCUMENT_START),
    )
]
