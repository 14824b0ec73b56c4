"""The derived triples that make scoring a join on single values.

Dumps and the embedded store get them from here alike, so the same queries run on both. They say
only what one set shows by itself. Whether an answer is right is for the queries to decide.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from nifcat.corpus.carrying import Twin
from nifcat.corpus.links import NIL
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.parts import Choice, find_choices
from nifcat.corpus.protocols import Protocol
from nifcat.corpus.words import Span, widen_span
from nifcat.rdf.terms import format_literal
from nifcat.runtime.digests import digest

UNPLACED = "urn:nifcat:unplaced"
"""The link, and the entity, of a mention that could not be placed."""

NameSpan = Callable[[int, int], str]
"""Gives the key of a span: the key of its document, its begin and its end, with spaces between."""
Widen = Callable[[int, int], Span]
Clauses = dict[int, list[str]]
"""Turtle clauses for those annotations that need any, by the annotation's `id`."""


class EntityKeys(dict[str, str]):
    """For each link of a set, its entity as it stands inside the string of a key."""

    def __init__(self, entities: Mapping[str, str]) -> None:
        super().__init__({link: format_literal(entity)[1:-1] for link, entity in entities.items()})
        self[UNPLACED] = UNPLACED


def make_document_key(document: Document) -> str:
    return digest(document.iri, 8)


def make_text_digest(document: Document) -> str:
    return "" if document.text is None else digest(document.text, 8)


def name_spans(document_key: str) -> NameSpan:
    return f"{document_key} {{}} {{}}".format


def format_keys(span_key: str, entity_key: str, separator: str) -> str:
    return f'nifcat:mentionKey "{span_key}"{separator}nifcat:key "{span_key} {entity_key}"'


def select_scored(document: Document, protocol: Protocol) -> list[Annotation]:
    """The annotations that take part in scoring. Only they get keys."""
    annotations = document.annotations
    if document.evaluation_span:
        annotations = list(filter(document.covers, annotations))
    if protocol.ignores_metonyms:
        annotations = [annotation for annotation in annotations if not annotation.metonymic]
    return annotations


@dataclass(slots=True)
class StandIn(Annotation):
    written_link: str = UNPLACED
    """Nothing is scored by this, but lists of errors show it."""


def stand_in_for_unplaced(document: Document, set_number: int) -> list[Annotation]:
    """One annotation for each unplaced mention, on a span that no other set can have."""
    stand_ins = [StandIn(-1 - n, set_number, UNPLACED) for n in range(document.unplaced)]
    for stand_in, quote in zip(stand_ins, document.unplaced_quotes, strict=False):
        stand_in.anchor, stand_in.written_link = quote.words, quote.annotations[0].link
    return list(stand_ins)


def describe_protocol(protocol: Protocol) -> list[str]:
    """What the queries need to know of a document's protocol."""
    rules = {"ignoresNil": protocol.ignores_nil, "widensSpans": protocol.widens_spans}
    return [f"nifcat:{rule} true" for rule, holds in rules.items() if holds]


def make_widener(twin: Twin) -> Widen | None:
    """The function that gives each of the twin's spans the words that it lies in.

    A gold text may hide its words behind `*`, or be missing. The words are then those of the
    system's text, and each is named as the gold standard names it on its own.
    """
    visible, own = twin.reference.text, twin.carried.text
    if own is None or own == visible or (visible and visible.count("*") <= own.count("*")):
        return partial(widen_span, visible) if visible else None
    names = {
        widen_span(own, label.begin, label.end): widen_span(visible or "", label.begin, label.end)
        for label in twin.reference.annotations
    }

    def widen(begin: int, end: int) -> Span:
        words = widen_span(own, begin, end)
        return names.get(words, words)

    return widen


def add_word_keys(
    clauses: Clauses, annotations: Sequence[Annotation], name_span: NameSpan, widen: Widen | None
) -> None:
    """Key each annotation that covers only part of a word by the whole word too."""
    if widen is None:
        return
    for annotation in annotations:
        span = annotation.begin, annotation.end
        if annotation.link != UNPLACED and (words := widen(*span)) != span:
            clauses.setdefault(id(annotation), []).append(f'nifcat:wordKey "{name_span(*words)}"')


def add_label_keys(
    clauses: Clauses,
    labels: Sequence[Annotation],
    name_span: NameSpan,
    entity_keys: EntityKeys,
    protocol: Protocol,
) -> None:
    """Say which labels a system may leave out, and how parts lie within their mentions."""

    def is_ignored(label: Annotation) -> bool:
        return protocol.ignores_nil and entity_keys[label.link] == NIL

    if not any(label.optional or label.part_of or is_ignored(label) for label in labels):
        return
    choices = find_choices(labels)
    required = {c for c in choices if any(not (a.optional or is_ignored(a)) for a in c.labels)}
    above_required = {ancestor for choice in required for ancestor in choice.find_ancestors()}
    keys = {
        choice: name_span(*choice.span) + (f" part {number}" if choice.parents else "")
        for number, choice in enumerate(choices)
    }
    for choice in choices:
        found = _describe_place(choice, keys) if choice.parents or choice.parts else []
        if choice not in required:
            found.append("nifcat:excused true")
            is_optional_mention = not choice.parents and not all(map(is_ignored, choice.labels))
            if is_optional_mention and choice in above_required:
                found.append("nifcat:hasRequiredPart true")
        for label in choice.labels if found else ():
            clauses.setdefault(id(label), []).extend(found)


def _describe_place(choice: Choice, keys: Mapping[Choice, str]) -> list[str]:
    ancestors = choice.find_ancestors()
    related = {
        "choiceKey": [choice],
        "wholeKey": [c for c in (choice, *ancestors) if not c.parents],
        "parentKey": choice.parents,
        "ancestorKey": ancestors,
    }
    return [
        f'nifcat:{name} "{key}"'
        for name, choices in related.items()
        for key in sorted(keys[other] for other in choices)
    ]
