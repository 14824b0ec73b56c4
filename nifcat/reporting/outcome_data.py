"""The outcomes for the page's script, which shows and tallies them but never judges one.

Systems mostly agree, so each distinct outcome is stored once, and a system is a list of numbers.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from nifcat.corpus.links import NIL, find_item, find_knowledge_base, find_wikipedia
from nifcat.corpus.model import Annotation, Document
from nifcat.corpus.words import Span
from nifcat.formats.nif.keys import UNPLACED
from nifcat.pages.document_view import pack_pieces
from nifcat.scoring.cases import KINDS, Case, join_sets, list_cases, list_links, make_namer
from nifcat.scoring.evaluation import Evaluation
from nifcat.scoring.printing.layout import RowKey
from nifcat.scoring.scores import ALL, END_TO_END, FUZZY
from nifcat.scoring.sides import Sides, get_written_span
from nifcat.scoring.tally import apply_alpha

Value = TypeVar("Value", bound=Hashable)


class _Numbering(dict[Value, int], Generic[Value]):
    """Gives each distinct value the next number."""

    def __missing__(self, value: Value) -> int:
        self[value] = len(self)
        return self[value]


class _Spot(NamedTuple):
    """A span that some system has an outcome on. One that could not be placed is 0 to 0."""

    document: int
    begin: int
    end: int
    words: str
    alternatives: int
    """The number of its list of gold entities, each with its categories."""
    is_gold_mention: int


class _Outcome(NamedTuple):
    """Each list in it is given by its number."""

    spot: int
    kind: int
    predicted: int
    rows: int
    """The rows of the table that count it."""
    right_rows: int
    """Those in which it is right. An alternative of another category is wrong in this one's."""
    other_spans: tuple[tuple[int, int, str], ...]
    """The system's own spans if they differ. For a stray link, the gold mention that it missed."""


def collect_outcomes(evaluation: Evaluation, rows: list[RowKey]) -> dict[str, object]:
    assert evaluation.comparison
    packer = _Packer(evaluation, rows)
    not_run = [coverage.corpora_not_run for coverage in evaluation.comparison.coverages]
    documents, by_system = [], [list[int]() for _ in evaluation.systems]
    for sides, cases_of in list_cases(evaluation.comparison, with_degrees=True):
        gold_spans = set()
        for numbers, cases, corpora in zip(by_system, cases_of, not_run, strict=True):
            if (sides.document.corpus or evaluation.gold) in corpora:
                continue  # Mentions that a system never saw would bury its real errors.
            numbers += [packer.number_outcome(sides, case) for case in cases]
            gold_spans |= {case.span for case in cases if case.is_gold_mention and case.span}
        documents.append(_describe_document(sides.document, evaluation.gold, gold_spans))
    return {
        "kinds": KINDS,
        "documents": documents,
        "entities": list(packer.describe_entities()),
        "lists": list(packer.lists),
        "alternatives": list(packer.alternatives),
        "spots": list(packer.spots),
        "outcomes": list(packer.outcomes),
        "bySystem": by_system,
        "notRun": not_run,
    }


def _describe_document(document: Document, gold: str, spans: set[Span]) -> dict[str, object]:
    return {
        "id": document.id,
        "corpus": document.corpus or gold,
        "text": document.text,
        "language": document.language,
        "pieces": pack_pieces(document.text or "", spans),
    }


class _Packer:
    def __init__(self, evaluation: Evaluation, rows: list[RowKey]) -> None:
        assert evaluation.comparison
        self.lists = _Numbering[tuple[int, ...]]()
        self.alternatives = _Numbering[tuple[tuple[int, int], ...]]()
        self.spots = _Numbering[_Spot]()
        self.outcomes = _Numbering[_Outcome]()
        self._entities = _Numbering[str]()
        self._link_of_entity: dict[str, str] = {}
        self._find_entity = join_sets(evaluation.comparison).find_entity
        self._name_link = make_namer(evaluation.comparison)
        self._rows = rows
        self._row_of_category = {
            iri: rows.index(RowKey(category.name))
            for iri, category in evaluation.vocabulary.categories.items()
            if RowKey(category.name) in rows
        }
        self._number_entity = cache(self._look_up_entity)
        self._number_rows = cache(self._choose_rows)

    def number_outcome(self, sides: Sides, case: Case) -> int:
        document, shown = sides.document, case.shown
        labels = case.labels if case.is_gold_mention else case.accepted
        alternatives = tuple(
            (self._number_entity(label.link), self._number_categories(label.categories))
            for label in labels
        )
        spot = _Spot(
            sides.number,
            *case.span or (0, 0),
            words=_find_words(document, shown),
            alternatives=self.alternatives[alternatives],
            is_gold_mention=int(case.is_gold_mention),
        )
        rows, right_rows = self._number_rows(
            tuple(label.categories for label in case.labels),
            tuple(label.categories for label in case.chosen) if case.kind == "correct" else None,
            case.degree if case.is_gold_mention else None,
        )
        others = [case.counterpart.shown] if case.counterpart else case.answers
        other_spans = {(*get_written_span(a), _find_words(document, a)) for a in others}
        is_elsewhere = case.span and any(other[:2] != case.span for other in other_spans)
        outcome = _Outcome(
            spot=self.spots[spot],
            kind=KINDS.index(case.kind),
            predicted=self.lists[tuple(map(self._number_entity, list_links(case.answers)))],
            rows=rows,
            right_rows=right_rows,
            other_spans=tuple(sorted(other_spans)) if is_elsewhere else (),
        )
        return self.outcomes[outcome]

    def _number_categories(self, categories: tuple[str, ...]) -> int:
        return self.lists[tuple(self._list_category_rows((categories,)))]

    def _list_category_rows(self, of_labels: tuple[tuple[str, ...], ...]) -> list[int]:
        rows = {self._row_of_category.get(c) for categories in of_labels for c in categories}
        return sorted(row for row in rows if row is not None)

    def _choose_rows(
        self,
        stated: tuple[tuple[str, ...], ...],
        chosen: tuple[tuple[str, ...], ...] | None,
        degree: float | None,
    ) -> tuple[int, int]:
        """`chosen` is None unless the outcome is correct, and `degree` unless it is a mention's."""

        def is_counted(row: RowKey) -> bool:
            if row.category == FUZZY:
                return degree is not None and apply_alpha(degree, row.alpha) > 0
            return row.category == END_TO_END or (row.category == ALL and bool(stated))

        overall = [number for number, row in enumerate(self._rows) if is_counted(row)]
        right = [] if chosen is None else [*self._list_category_rows(chosen), *overall]
        return self.lists[(*self._list_category_rows(stated), *overall)], self.lists[tuple(right)]

    def _look_up_entity(self, link: str) -> int:
        entity = link if link == UNPLACED else self._find_entity(link)
        self._link_of_entity.setdefault(entity, link)
        return self._entities[entity]

    def describe_entities(self) -> Iterator[tuple[str, str | None]]:
        """The name of each entity, and its address on the web. No two have the same name."""
        names = {entity: self._name_entity(entity) for entity in self._entities}
        namesakes = defaultdict(list)
        for entity, name in names.items():
            namesakes[name].append(entity)
        for entity, name in names.items():
            link = self._link_of_entity[entity]
            if len(namesakes[name]) > 1:
                qualifiers = list(map(_qualify, namesakes[name]))
                name += (
                    f" [{_qualify(entity) if len(set(qualifiers)) == len(qualifiers) else entity}]"
                )
            is_on_web = link.startswith(("http://", "https://")) and entity not in (NIL, UNPLACED)
            yield name, link if is_on_web else None

    def _name_entity(self, entity: str) -> str:
        link = self._link_of_entity[entity]
        if link == UNPLACED:
            return "(not known)"
        name = self._name_link(link)
        return (find_item(entity) or entity) if name == link else name


def _qualify(entity: str) -> str:
    return find_wikipedia(entity) or find_item(entity) or find_knowledge_base(entity)


def _find_words(document: Document, annotation: Annotation) -> str:
    if annotation.link == UNPLACED or document.text is None:
        return annotation.anchor or ""
    begin, end = get_written_span(annotation)
    return document.text[begin:end]
