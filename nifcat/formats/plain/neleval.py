"""neleval's TSV: document, start, inclusive end, then entity, score and type for each candidate."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from nifcat.corpus.links import NIL, NIL_LINK, normalize_link, shorten_link
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.naming import iri_to_name
from nifcat.corpus.ranking import rank_links
from nifcat.corpus.vocabulary import load_default_vocabulary
from nifcat.formats import traits
from nifcat.formats.builder import Builder
from nifcat.formats.declaration import Format, encode_lines, number_lines
from nifcat.formats.sheets.columns import Columns
from nifcat.formats.source import Source
from nifcat.formats.typed_values import parse_integer, parse_number
from nifcat.rdf.namespaces import DOCUMENTS
from nifcat.rdf.terms import get_local_name

_NO_TYPE = "NA"
_NO_SCORE = "nan"
"""neleval needs a number in every score cell, and takes this for one."""
_CELLS_OF_A_CANDIDATE = 3
_ROW_START = re.compile(r'(?m)^[^\t\n]*\t[ "]*\d[^\t\n]*\t[ "]*\d')
_EXPECTED = (
    "expected neleval's tab-separated document, start and end, or a header row with the columns "
    "document, begin, end and link"
)

_parse_offset = lru_cache(1 << 16)(parse_integer)
_parse_score = lru_cache(1 << 12)(parse_number)


def _read(source: Source, builder: Builder) -> None:
    builder.corpus.omits_empty_documents = True
    document, document_id = None, None
    for number, line in number_lines(source.text):
        cells = _split_cells(line)
        begin, last = map(_parse_offset, cells[1:3]) if len(cells) > 2 else (None, None)
        if begin is None or last is None:
            if line.strip():
                builder.skip(number, _EXPECTED, document)
            continue
        if document is None or cells[0] != document_id:
            document_id = cells[0]
            document = builder.open_document(document_id.strip(), number)
        # A row may end early, and one with no entity at all is NIL.
        candidates = cells[3:] or [""]
        candidates += [""] * (-len(candidates) % _CELLS_OF_A_CANDIDATE)
        is_ranked = candidates[1] == "-1" and _are_ranks(candidates[1::_CELLS_OF_A_CANDIDATE])
        for at in range(0, len(candidates), _CELLS_OF_A_CANDIDATE):
            entity, score, entity_type = candidates[at : at + _CELLS_OF_A_CANDIDATE]
            links = _parse_entity(entity, number, builder)
            annotation = Annotation(begin, last + 1, links[0], line=number)
            if is_ranked:
                annotation.rank = -int(score)
            elif score != _NO_SCORE:
                annotation.confidence = _parse_score(score)
                if annotation.confidence is None:
                    builder.read_number(annotation, "confidence", score)
            if entity_type != _NO_TYPE:
                annotation.types = builder.parse_types((entity_type,))
            builder.add_annotation(document, annotation, links)


def _are_ranks(scores: list[str]) -> bool:
    """Where links have an order and no confidences, nifcat writes -1, -2 and so on."""
    return len(scores) > 1 and all(re.fullmatch(r"-[1-9]\d{0,8}", score) for score in scores)


def _split_cells(line: str) -> list[str]:
    cells = line.rstrip().split("\t")
    if line.startswith('"'):
        return [cell.removeprefix('"').removesuffix('"').replace('""', '"') for cell in cells]
    return cells


def _parse_entity(entity: str, line: int, builder: Builder) -> tuple[str, ...]:
    if entity.startswith("NIL") or not entity.strip():
        return (NIL_LINK + quote(entity.removeprefix("NIL").strip(), safe=""),)
    return builder.parse_links(entity, line)


def _recognise(start: str) -> bool:
    has_rows = bool(_ROW_START.search(start[:100_000]))
    return has_rows and Columns(load_default_vocabulary()).find_header_line(start) is None


def _format_lines(corpus: Corpus) -> Iterator[str]:
    for document in corpus.documents:
        name = _name_document(document)
        for (begin, end), annotations in document.mentions().items():
            # Written here, a part would be a mention of its own.
            ties = rank_links(annotation for annotation in annotations if not annotation.part_of)
            cells = [name, str(begin), str(end - 1)]
            for tie, score in zip(ties, _choose_scores(ties), strict=True):
                for annotation in tie:
                    cells += _format_candidate(corpus.followed(annotation.link), score, annotation)
            if ties:
                yield "\t".join(cells) + "\n"


def _choose_scores(ties: list[list[Annotation]]) -> list[str]:
    """The confidences, if they alone give the order. No other score may look like one."""
    confidences = [tie[0].confidence for tie in ties]
    known = {confidence for confidence in confidences if confidence is not None}
    if confidences == sorted(known, reverse=True):
        return list(map(str, confidences))
    return [_NO_SCORE] if len(ties) == 1 else [f"-{place}" for place in range(1, len(ties) + 1)]


def _name_document(document: Document) -> str:
    name = iri_to_name(document.iri, DOCUMENTS)
    return name if name.isprintable() else document.iri


def _format_candidate(link: str, score: str, annotation: Annotation) -> list[str]:
    entity = NIL if normalize_link(link) == NIL else shorten_link(link, "en")
    entity_type = get_local_name(annotation.types[0]) if annotation.types else _NO_TYPE
    return [entity, score, entity_type]


FORMATS = [
    Format(
        name="neleval",
        extensions=(".neleval",),
        read=_read,
        write=encode_lines(_format_lines),
        holds=frozenset([traits.UNLISTED_DOCUMENTS, traits.OUTRANKED, traits.UNLIKE_ALTERNATIVES]),
        also_saved_as=(".tsv", ".tab"),
        recognise=_recognise,
    )
]
