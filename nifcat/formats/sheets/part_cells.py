"""The cells of the `part of` column, which name a parent by its span: `11 to 31`.

Where several labels have that span, the parent's link follows it. Several parents are joined by
`and`.
"""

import re
from collections.abc import Mapping, Sequence

from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.words import Span
from nifcat.formats.builder import Builder

_PARENT = re.compile(r"(\d{1,12})\s*(?:to|-|–)\s*(\d{1,12})(?:\s+(\S.*))?")
_BETWEEN_PARENTS = re.compile(r"\s+and\s+(?=\d+\s*to\s*\d)")

BySpan = Mapping[Span, Sequence[Annotation]]


def format_parents(part: Annotation, by_span: BySpan, corpus: Corpus) -> str:
    names = []
    for parent in part.part_of:
        others = [a for a in by_span.get((parent.begin, parent.end), ()) if a is not part]
        link = f" {corpus.followed(parent.link)}" if len(others) > 1 else ""
        names.append(f"{parent.begin} to {parent.end}{link}")
    return " and ".join(names)


def find_parents(
    cell: str, part: Annotation, by_span: BySpan, builder: Builder
) -> tuple[Annotation, ...]:
    parents = []
    for name in _BETWEEN_PARENTS.split(cell.strip()):
        found = _PARENT.fullmatch(name)
        if not found:
            builder.doubt(
                part.line, f"write the span under part of as in 11 to 31, not {name!r:.40}"
            )
            continue
        on_span = [a for a in by_span.get((int(found[1]), int(found[2])), ()) if a is not part]
        if found[3]:
            links = builder.parse_links(found[3], part.line or 0)
            on_span = [annotation for annotation in on_span if annotation.link in links]
        if on_span:
            # Of several labels on the span, the mention is meant before any part of it.
            parents.append(min(on_span, key=lambda annotation: bool(annotation.part_of)))
        else:
            builder.doubt(part.line, f"this row is part of {name:.80}, and no other row is that")
    return tuple(parents)
