"""AIDA-CoNLL: token, B or I, mention, YAGO name or --NME--, Wikipedia URL, other ids."""

import io
import re

from nifcat.corpus.links import parse_yago_name
from nifcat.corpus.model import Annotation
from nifcat.formats.builder import Builder
from nifcat.formats.tokens import TokenText

START = "-DOCSTART-"


def read(text: str, builder: Builder) -> None:
    tokens: TokenText | None = None
    names: set[str] = set()
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = line.rstrip().split("\t")
        if line.startswith(START):
            found = re.search(r"\((.+)\)", line)
            name = found[1] if found else str(len(names) + 1)
            if name in names:
                raise builder.error(
                    number, f"an earlier document is called {name} too. Rename one."
                )
            names.add(name)
            if tokens:
                tokens.close()
            tokens = TokenText(builder.document(name, number))
        elif cells == [""]:
            if tokens:
                tokens.end_sentence()
        elif tokens is None:
            raise builder.error(number, f"expected a line {START} (id) before the first token.")
        else:
            _token(cells, number, tokens, builder)
    if tokens:
        tokens.close()


def _token(cells: list[str], number: int, tokens: TokenText, builder: Builder) -> None:
    span = tokens.add(cells[0])
    if len(cells) == 1:
        tokens.mention([])
    elif len(cells) < 4 or cells[1] not in ("B", "I"):
        tokens.mention([])
        builder.skip(number, "expected B or I, the mention and its entity after the token")
    elif cells[1] == "B" or not tokens.extend_mention():
        written = cells[4] if len(cells) > 4 and cells[4] else cells[3]
        link = (
            builder.link(written, number)
            if written.startswith(("http", "--NME"))
            else parse_yago_name(written, builder.reading.wiki)
        )
        tokens.mention([Annotation(*span, link, line=number)])
