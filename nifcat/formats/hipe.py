"""HIPE's TSV. The metonymic reading of a mention becomes an alternative to the literal one."""

import io

from nifcat.corpus.model import Annotation
from nifcat.formats.builder import Builder
from nifcat.formats.tokens import TokenText

START = "TOKEN\tNE-"
_READINGS = (("NE-COARSE-LIT", "NEL-LIT"), ("NE-COARSE-METO", "NEL-METO"))


def read(text: str, builder: Builder) -> None:
    header: list[str] = []
    about: dict[str, str] = {}
    tokens: TokenText | None = None
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = line.rstrip().split("\t")
        if line.upper().startswith(START):
            header = [name.upper() for name in cells]
        elif line.startswith("#") and len(cells) == 1:
            key, _, value = (part.strip() for part in line[1:].partition("="))
            about[key.rpartition(":")[2]] = value
        elif cells != [""]:
            if len(cells) != len(header):
                raise builder.error(
                    number, f"expected the {len(header) or 10} columns of a HIPE header."
                )
            if tokens is None or "document_id" in about:
                if tokens:
                    tokens.close()
                tokens = _new_document(about, number, builder)
            _token(dict(zip(header, cells, strict=True)), number, tokens, builder)
    if tokens:
        tokens.close()


def _new_document(about: dict[str, str], number: int, builder: Builder) -> TokenText:
    name = about.pop("document_id", "1")
    document = builder.document(name, number)
    if document.text is not None:
        raise builder.error(number, f"an earlier document is called {name} too. Rename one.")
    builder.describe(document, number, "", about.get("language", ""))
    return TokenText(document)


def _token(row: dict[str, str], number: int, tokens: TokenText, builder: Builder) -> None:
    flags = row.get("MISC", "").split("|")
    span = tokens.add(row["TOKEN"], "NoSpaceAfter" not in flags)
    if not (row.get("NE-COARSE-LIT", "").startswith("I-") and tokens.extend_mention()):
        tokens.mention(
            [
                Annotation(
                    *span,
                    builder.link(link, number),
                    types=builder.types((row.get(tag, "")[2:],)),
                    line=number,
                )
                for tag, column in _READINGS
                if (link := row.get(column, "_")) not in ("_", "-", "")
            ]
        )
    if "EndOfSentence" in flags:
        tokens.end_sentence()
