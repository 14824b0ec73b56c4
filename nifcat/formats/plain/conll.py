"""AIDA-CoNLL: token, B or I, mention, YAGO name or --NME--, Wikipedia URL, other ids."""

import re

from nifcat.corpus.links import parse_yago_name
from nifcat.corpus.model import Annotation
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, number_lines
from nifcat.formats.source import Source
from nifcat.formats.tokens import TokenText

_DOCUMENT_START = "-DOCSTART-"


def _read(source: Source, builder: Builder) -> None:
    builder.offsets_are_exact = True
    texts: list[TokenText] = []
    for number, line in number_lines(source.text):
        if line.startswith(_DOCUMENT_START):
            named = re.search(r"\((.+)\)", line)
            document_id = named[1] if named else str(len(texts) + 1)
            texts.append(TokenText(builder.start_document(document_id, number)))
        elif not line.strip():
            if texts:
                texts[-1].end_sentence()
        elif texts:
            cells = [cell.strip(" ") for cell in line.rstrip().split("\t")]
            _read_token(cells, number, texts[-1], builder)
        else:
            cause = f"expected a line {_DOCUMENT_START} (id) before the first token."
            raise builder.make_error(number, cause)
    for text in texts:
        text.close()


def _read_token(cells: list[str], line: int, text: TokenText, builder: Builder) -> None:
    begin, end = text.add_token(cells[0])
    if len(cells) == 1:
        text.close_mention()
    elif len(cells) < 4 or cells[1] not in ("B", "I"):
        text.close_mention()
        cause = "expected B or I, the mention and its entity after the token"
        builder.skip(line, cause, text.document)
    elif cells[1] == "B" or not text.extend_mention():
        entity = cells[4] if len(cells) > 4 and cells[4] else cells[3]
        if entity.startswith(("http", "--NME")):
            links = builder.parse_links(entity, line)
        else:
            links = (parse_yago_name(entity, builder.reading.kb),)
        annotation = Annotation(begin, end, links[0], line=line)
        text.open_mention(builder.add_annotation(text.document, annotation, links))


FORMATS = [
    Format(
        name="conll",
        extensions=(".conll",),
        read=_read,
        recognise=lambda text, _: text[:1000].lstrip().upper().startswith(_DOCUMENT_START),
    )
]
