"""A mention as PubTator, BioC and brat all give it: a span, its words, a type and some ids."""

import re
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Document
from nifcat.formats.builder import Builder

LONGEST_TEXT = 10**11
_BETWEEN_IDS = re.compile(r"\s*[|+;,]\s*")
_ID = re.compile(r"\S*\d\S*")
_PREFIX_OF_TYPE = {"gene": "NCBIGene:", "species": "NCBITaxon:"}
"""PubTator gives bare numbers for both, so no one `--kb` could name them."""


class Mention(NamedTuple):
    begin: int
    end: int
    words: str | None
    type: str
    ids: list[str]
    line: int | None = None


def split_ids(written: str | None, entity_type: str) -> list[str]:
    """The ids of a mention such as "renal and hepatic failure", which names two concepts."""
    written = (written or "").strip()
    if written in ("", "-", "None"):
        return []
    ids = list(filter(None, _BETWEEN_IDS.split(written)))
    if not all(map(_ID.fullmatch, ids)):
        return [written.replace("|", "%7C")]
    prefix = _PREFIX_OF_TYPE.get(entity_type.lower(), "")
    return [prefix + one if one.isdigit() else one for one in ids]


def add_mention(document: Document, mention: Mention, builder: Builder) -> None:
    """Several ids are alternatives in a gold standard, and must all be right in a system."""
    # The builder checks a linked mention against its text, and may be able to correct it.
    limit = LONGEST_TEXT if mention.ids or document.text is None else len(document.text)
    if not 0 <= mention.begin < mention.end <= limit:
        cause = f"the offsets {mention.begin} to {mention.end} are no span of the text"
        builder.skip(mention.line, cause, document)
        return
    types = builder.parse_types((mention.type,))
    if not mention.ids:
        builder.add_unlinked(document, (mention.begin, mention.end), types)
    for written in mention.ids:
        links = builder.parse_links(written, mention.line or 0)
        annotation = Annotation(
            mention.begin,
            mention.end,
            links[0],
            types=types,
            anchor=mention.words,
            line=mention.line,
        )
        builder.add_annotation(document, annotation, links)
