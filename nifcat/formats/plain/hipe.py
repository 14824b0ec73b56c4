"""HIPE's TSV: one token a line, with IOB or IOBES tags, a literal link and a metonymic one."""

import re
from typing import NamedTuple

from nifcat.corpus.model import Annotation
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, number_lines
from nifcat.formats.source import Source
from nifcat.formats.tokens import TokenText

_NOTHING = ("_", "-", "")
# A submission that was written as CSV has quotes around each token that holds a quote.
_QUOTED_TOKEN = re.compile(r'"([^"]*(?:""[^"]*)+)"')


class _Token(NamedTuple):
    """The cells of one line that nifcat reads."""

    word: str
    tag: str
    link: str
    metonymic_tag: str
    metonymic_link: str
    flags: str


_COLUMNS = ("TOKEN", "NE-COARSE-LIT", "NEL-LIT", "NE-COARSE-METO", "NEL-METO", "MISC")


def _split_header(line: str) -> list[str]:
    return [cell.strip() for cell in line.upper().rstrip().split("\t")]


def _is_header(line: str) -> bool:
    if "TOKEN" not in line.upper():
        return False
    headings = _split_header(line)
    return "TOKEN" in headings and any(heading.startswith("NE-") for heading in headings)


class _Reader:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._header: list[str] = []
        self._indexes: list[int] = []
        """Where each of `_COLUMNS` is. One that the file lacks points to an added empty cell."""
        self._comments: dict[str, str] = {}
        self._texts: list[TokenText] = []
        self._open_link = ""

    def read(self, content: str) -> None:
        for number, line in number_lines(content):
            if _is_header(line):
                self._read_header(line)
            elif line.startswith("#") and "\t" not in line.rstrip():
                key, _, value = line[1:].partition("=")
                self._comments[key.strip().rpartition(":")[2]] = value.strip()
            elif line.strip():
                self._read_token(self._split(line, number), number)
        for text in self._texts:
            text.close()

    def _read_header(self, line: str) -> None:
        self._header = _split_header(line)
        self._indexes = [self._header.index(c) if c in self._header else -1 for c in _COLUMNS]

    def _split(self, line: str, number: int) -> _Token:
        cells, width = line.split("\t"), len(self._header)
        lacks_only_flags = len(cells) == width - 1 and self._header[-1] == "MISC"
        if (len(cells) < width and not lacks_only_flags) or "".join(cells[width:]).strip():
            cause = f"expected the {width or 10} columns of a HIPE header."
            raise self._builder.make_error(number, cause)
        cells.append("")
        return _Token._make([cells[index].strip(" ") for index in self._indexes])

    def _start_document(self, line: int) -> None:
        document = self._builder.start_document(self._comments.pop("document_id", "1"), line)
        document.protocol = "hipe"
        self._builder.set_language(document, line, self._comments.get("language", ""))
        self._texts.append(TokenText(document))

    def _read_token(self, token: _Token, line: int) -> None:
        if not self._texts or "document_id" in self._comments:
            self._start_document(line)
        text = self._texts[-1]
        quoted = _QUOTED_TOKEN.fullmatch(token.word) if token.word.startswith('"') else None
        word = quoted[1].replace('""', '"') if quoted else token.word
        span = text.add_token(word, space_after="NoSpaceAfter" not in token.flags)
        # Where the link changes inside a mention, HIPE counts two mentions.
        continues = token.tag.startswith(("I-", "E-")) and token.link == self._open_link
        if not (continues and text.extend_mention()):
            self._start_mention(token, span, line, text)
        self._open_link = token.link
        if "EndOfSentence" in token.flags:
            text.end_sentence()

    def _start_mention(self, token: _Token, span: Span, line: int, text: TokenText) -> None:
        annotations = []
        if token.link not in _NOTHING:
            annotations += self._add_links(token.tag, token.link, span, line)
        if token.metonymic_link not in (*_NOTHING, token.link):
            metonyms = self._add_links(token.metonymic_tag, token.metonymic_link, span, line)
            for annotation in metonyms:
                annotation.metonymic = True
            annotations += metonyms
        text.open_mention(annotations)
        if not annotations and token.tag[2:]:
            types = self._builder.parse_types((token.tag[2:],))
            text.open_mention([self._builder.add_unlinked(text.document, span, types)])

    def _add_links(self, tag: str, written: str, span: Span, line: int) -> list[Annotation]:
        builder = self._builder
        ranked = "|".join(link for link in written.split("|") if link not in _NOTHING)
        links = builder.parse_links(ranked or "NIL", line)
        annotation = Annotation(*span, links[0], types=builder.parse_types((tag[2:],)), line=line)
        return builder.add_annotation(self._texts[-1].document, annotation, links)


def _read(source: Source, builder: Builder) -> None:
    builder.offsets_are_exact = True
    _Reader(builder).read(source.text)


def _recognise(start: str) -> bool:
    return any(map(_is_header, start[:1000].splitlines()))


FORMATS = [
    Format(name="hipe", read=_read, also_saved_as=(".tsv", ".tab", ".txt"), recognise=_recognise)
]
