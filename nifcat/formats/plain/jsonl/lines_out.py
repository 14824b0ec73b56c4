"""Writing JSONL files in any of four layouts."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nifcat.corpus.links import NIL, find_wikipedia, shorten_link
from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.naming import TYPES, iri_to_name
from nifcat.corpus.ranking import rank_links
from nifcat.formats.entry_keys import Json
from nifcat.rdf.namespaces import TITLE
from nifcat.rdf.terms import read_value
from nifcat.runtime.feedback import notify, pluralize


class LineLayout(NamedTuple):
    list_key: str
    start_entry: Callable[[int, int, int, str], Json]
    """Gives an entry's first keys from its number, its begin, its end and its link."""
    is_for_predictions: bool = False


BENCHMARK = LineLayout(
    "labels",
    lambda number, begin, end, link: {"id": number, "span": [begin, end], "entity_id": link},
)
PREDICTIONS = LineLayout(
    "entity_mentions", lambda _, begin, end, link: {"span": [begin, end], "id": link}, True
)
SIMPLE = LineLayout(
    "labels",
    lambda _, begin, end, link: {"start_char": begin, "end_char": end, "entity_reference": link},
)
SIMPLE_PREDICTIONS = SIMPLE._replace(list_key="predictions", is_for_predictions=True)


def format_lines(corpus: Corpus, layout: LineLayout) -> Iterator[str]:
    if layout is SIMPLE and corpus.has_predictions:
        layout = SIMPLE_PREDICTIONS
    if layout is PREDICTIONS:
        _announce_titles(corpus)
    entity_names = corpus.labels()
    for number, document in enumerate(corpus.documents):
        mentions = document.mentions().values()
        if layout.is_for_predictions:
            annotations = [a for on_span in mentions for a in _put_answer_last(on_span)]
        else:
            annotations = [a for on_span in mentions for a in on_span]
        entries = [
            layout.start_entry(index, a.begin, a.end, _shorten(corpus.followed(a.link)))
            | _drop_empty({"name": entity_names.get(a.link), **_describe_annotation(a, corpus)})
            for index, a in enumerate(annotations)
        ]
        _add_parts(annotations, entries)
        line = _drop_empty(_describe_document(document, number)) | {layout.list_key: entries}
        yield json.dumps(line, ensure_ascii=False) + "\n"


def _put_answer_last(on_span: list[Annotation]) -> list[Annotation]:
    """ELEVANT keeps the last mention on a span. It knows of no parts among predictions."""
    ties = rank_links(annotation for annotation in on_span if not annotation.part_of)
    return [annotation for tie in reversed(ties) for annotation in tie]


def _announce_titles(corpus: Corpus) -> None:
    entities = set(corpus.own_entities().values())
    if articles := sum(bool(find_wikipedia(entity)) for entity in entities):
        notify(
            f"ELEVANT compares only Q-numbers in this layout, and {corpus.name} links to "
            f"{pluralize(articles, 'article')}. For ELEVANT, add --entities, or write "
            "--to simple-predictions, in which it looks titles up."
        )


def _shorten(link: str) -> str:
    short = shorten_link(link, None)
    return "<NIL>" if short == NIL else short


def _drop_empty(values: Json) -> Json:
    return {key: value for key, value in values.items() if value is not None}


def _describe_document(document: Document, number: int) -> Json:
    document_id = document.id
    # ELEVANT wants a number for an id.
    is_number = re.fullmatch(r"0|[1-9]\d{0,14}", document_id)
    titles = [read_value(value) for predicate, value in document.statements if predicate == TITLE]
    whole_text = None if document.text is None else (0, len(document.text))
    return {
        "id": int(document_id) if is_number else number,
        "iri": None if is_number else document_id,
        "title": titles[0] if titles else document_id,
        "text": document.text,
        "language": document.language,
        "corpus": document.corpus,
        "protocol": document.protocol,
        "unplaced": document.unplaced or None,
        "evaluation_span": document.evaluation_span or whole_text,
    }


def _describe_annotation(annotation: Annotation, corpus: Corpus) -> Json:
    name = corpus.vocabulary.name
    types = (
        shorten_link(iri_to_name(entity_type, TYPES), None) for entity_type in annotation.types
    )
    return {
        "anchor": annotation.anchor,
        "type": "|".join(types) or None,
        "categories": list(map(name, annotation.categories)) or None,
        "confidence": annotation.confidence,
        "rank": annotation.rank,
        "candidates": list(map(_shorten, annotation.candidates)) or None,
        "degree": annotation.degree,
        "optional": annotation.optional or None,
        "metonymic": annotation.metonymic or None,
        "suggested": {name(c): confidence for c, confidence in annotation.suggested} or None,
    }


def _add_parts(annotations: list[Annotation], entries: list[Json]) -> None:
    if not any(annotation.part_of for annotation in annotations):
        return
    number_of = {annotation.identity: number for number, annotation in enumerate(annotations)}
    children = defaultdict(list)
    for number, (annotation, entry) in enumerate(zip(annotations, entries, strict=True)):
        entry["id"] = number
        for parent in annotation.part_of:
            if parent.identity in number_of:
                entry.setdefault("parent", number_of[parent.identity])
                children[number_of[parent.identity]].append(number)
    for number, numbers in children.items():
        entries[number]["children"] = numbers
