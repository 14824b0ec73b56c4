"""neleval's TSV: document, start, inclusive end, then entity, score and type for each candidate."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from nifcat.corpus.links import NIL, NIL_LINK, normalize_link, shorten_link
from nifcat.corpus.model import Annotation, Corpus
from nifcat.formats.builder import Builder, iri_to_name, parse_integer, parse_number
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.rdf.terms import get_local_name

_NO_TYPE = "NA"
_PLAIN = re.compile(r"\d{1,12}").fullmatch
_EXPECTED = (
    "expected neleval's tab-separated document, start and end, or a header row with the columns "
    "document, begin, end and link"
)


def read(text: str, builder: Builder) -> None:
    name, annotations, numbers = None, [], lru_cache(4096)(parse_number)
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        cells = line.rstrip().split("\t")
        if line.startswith('"'):
            cells = [cell.removeprefix('"').removesuffix('"').replace('""', '"') for cell in cells]
        if len(cells) < 3 or not (_PLAIN(cells[1]) and _PLAIN(cells[2])):
            offsets = [parse_integer(cell) for cell in cells[1:3]]
            if len(cells) < 3 or None in offsets:
                if line.strip():
                    builder.skip(number, _EXPECTED)
                continue
            cells[1:3] = map(str, offsets)
        if cells[0] != name:
            name = cells[0]
            annotations = builder.document(name.strip(), number).annotations
        begin, end = int(cells[1]), int(cells[2]) + 1
        if len(cells) != 6:
            cells += ["", "", ""][: 3 if len(cells) == 3 else -len(cells) % 3]
        for at in range(3, len(cells), 3):
            target, score, kind = cells[at : at + 3]
            if target.startswith("NIL") or not target.strip():
                link = NIL_LINK + quote(target[3:].strip(), safe="")
            else:
                link = builder.link(target, number)
            types = () if kind == _NO_TYPE else builder.types((kind,))
            confidence = numbers(score)
            annotation = Annotation(
                begin, end, link, (), confidence, None, types, None, (), None, number
            )
            annotations.append(annotation)
            if confidence is None:
                builder.score(annotation, score, None)


def write(corpus: Corpus) -> Iterator[str]:
    for document in corpus.documents:
        name = iri_to_name(document.iri, DOCUMENTS)
        name = name if name.isprintable() else document.iri
        for (begin, end), annotations in document.mentions().items():
            candidates = []
            for a in sorted(annotations, key=lambda a: -(a.confidence or 0)):
                link = corpus.followed(a.link)
                target = NIL if normalize_link(link) == NIL else shorten_link(link, "en")
                kind = get_local_name(a.types[0]) if a.types else _NO_TYPE
                candidates.append(
                    f"{target}\t{1.0 if a.confidence is None else a.confidence}\t{kind}"
                )
            yield "\t".join([name, str(begin), str(end - 1), *candidates]) + "\n"
