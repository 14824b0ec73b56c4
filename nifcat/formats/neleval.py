"""neleval's TSV: document, start, inclusive end, then entity, score and type for each candidate."""

import csv
from collections.abc import Iterator

from nifcat.corpus.links import NIL, NIL_LINK, entity, short_link
from nifcat.corpus.model import Annotation, Corpus
from nifcat.formats.builder import Builder, iri_to_name, whole_number
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.rdf.terms import escape_iri_part, local_name

_NO_TYPE = "NA"
_EXPECTED = (
    "expected neleval's tab-separated document, start and end, or a header row with the columns "
    "document, begin, end and link"
)


def read(text: str, builder: Builder) -> None:
    name, annotations = None, []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        cells = line.rstrip().split("\t")
        if line.startswith('"'):
            cells = next(csv.reader([line.rstrip()], delimiter="\t"))
        if len(cells) < 3 or not (cells[1].isdecimal() and cells[2].isdecimal()):
            offsets = [whole_number(cell) for cell in cells[1:3]]
            if len(cells) < 3 or None in offsets:
                if line.strip():
                    builder.skip(number, _EXPECTED)
                continue
            cells[1:3] = map(str, offsets)
        if cells[0] != name:
            name = cells[0]
            annotations = builder.document(name.strip(), number).annotations
        begin, end = int(cells[1][:18]), int(cells[2][:18]) + 1
        cells += ["", "", ""][: 3 if len(cells) == 3 else -len(cells) % 3]
        for at in range(3, len(cells), 3):
            target, score, kind = cells[at : at + 3]
            is_nil = target.startswith("NIL") or not target.strip()
            link = (
                NIL_LINK + escape_iri_part(target[3:].strip().replace("#", ""))
                if is_nil
                else builder.link(target)
            )
            types = builder.types(() if kind == _NO_TYPE else (kind,))
            annotations.append(
                annotation := Annotation(begin, end, link, (), None, None, types, line=number)
            )
            builder.score(annotation, score, None)


def write(corpus: Corpus, _: str) -> Iterator[str]:
    for document in corpus.documents:
        name = iri_to_name(document.iri, DOCUMENTS)
        name = name if name.isprintable() else document.iri
        for (begin, end), annotations in document.mentions().items():
            candidates = []
            for a in sorted(annotations, key=lambda a: -(a.confidence or 0)):
                link = corpus.followed(a.link)
                target = NIL if entity(link) == NIL else short_link(link, "en")
                kind = local_name(a.types[0]) if a.types else _NO_TYPE
                candidates.append(
                    f"{target}\t{1.0 if a.confidence is None else a.confidence}\t{kind}"
                )
            yield "\t".join([name, str(begin), str(end - 1), *candidates]) + "\n"
