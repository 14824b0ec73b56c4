"""What a corpus may have beyond its spans and links, and what some formats therefore lose."""

from collections.abc import Callable
from typing import NamedTuple

from nifcat.corpus.model import Annotation, Corpus, Document
from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.corpus.ranking import select_answers
from nifcat.rdf.namespaces import LABEL, TITLE


class Trait(NamedTuple):
    description: str
    is_in: Callable[[Corpus], bool]


TRAITS: list[Trait] = []
"""Every trait, in the order in which a notice lists those that were left out."""


def _declare(description: str, is_in: Callable[[Corpus], bool]) -> Trait:
    TRAITS.append(Trait(description, is_in))
    return TRAITS[-1]


def _declare_for_documents(description: str, test: Callable[[Document], object]) -> Trait:
    return _declare(description, lambda corpus: any(map(test, corpus.documents)))


def _declare_for_annotations(description: str, test: Callable[[Annotation], object]) -> Trait:
    return _declare(description, lambda corpus: any(map(test, corpus.annotations())))


def _list_predicates(corpus: Corpus) -> set[str]:
    descriptions = [*corpus.descriptions.values(), *(d.statements for d in corpus.documents)]
    return {predicate for statements in descriptions for predicate, _ in statements}


def _has_other_statements(corpus: Corpus) -> bool:
    others = _list_predicates(corpus) - {LABEL, TITLE}
    return bool(others) or any(annotation.origin for annotation in corpus.annotations())


def _has_unlike_alternatives(document: Document) -> bool:
    kinds = {(a.begin, a.end, a.categories, a.types) for a in select_answers(document.annotations)}
    return len(kinds) > len({kind[:2] for kind in kinds})


SEGMENTS = _declare_for_documents("sentences and other spans without links", lambda d: d.segments)
OTHER_STATEMENTS = _declare("other RDF statements", _has_other_statements)
TITLES = _declare("the titles", lambda corpus: TITLE in _list_predicates(corpus))
LABELS = _declare("the names of entities", lambda corpus: LABEL in _list_predicates(corpus))
TEXTS = _declare_for_documents("the texts", lambda d: d.text)
CORPORA = _declare("the corpora", lambda corpus: len({d.corpus for d in corpus.documents}) > 1)
EMPTY_DOCUMENTS = _declare_for_documents("documents with no mentions", lambda d: not d.annotations)
UNLISTED_DOCUMENTS = _declare(
    "that documents with no mentions are not listed", lambda corpus: corpus.omits_empty_documents
)
EVALUATION_SPANS = _declare_for_documents("evaluation spans", lambda d: d.evaluation_span)
PROTOCOLS = _declare_for_documents("the protocol", lambda d: d.protocol != DEFAULT_PROTOCOL)
UNPLACED = _declare_for_documents("the mentions that could not be placed", lambda d: d.unplaced)
CATEGORIES = _declare_for_annotations("categories", lambda a: a.categories)
DEGREES = _declare_for_annotations("degrees", lambda a: a.degree is not None)
SEVERAL_TYPES = _declare_for_annotations("all but one type", lambda a: len(a.types) > 1)
OPTIONAL = _declare_for_annotations("which labels are optional", lambda a: a.optional)
PARTS = _declare_for_annotations("the parts of labels", lambda a: a.part_of)
METONYMS = _declare_for_annotations("which links are metonymic", lambda a: a.metonymic)
CANDIDATES = _declare_for_annotations("candidates", lambda a: a.candidates)
OUTRANKED = _declare_for_documents(
    "the links that are no answers",
    lambda d: len(select_answers(d.annotations)) < len(d.annotations),
)
UNLIKE_ALTERNATIVES = _declare_for_documents(
    "what differs between the links of a mention", _has_unlike_alternatives
)
SUGGESTIONS = _declare_for_annotations("which categories are suggestions", lambda a: a.suggested)

EVERYTHING = frozenset(TRAITS)
ALL_BUT_RDF = EVERYTHING - {SEGMENTS, OTHER_STATEMENTS, UNLISTED_DOCUMENTS}
"""What a format holds if it has a field for everything in documents and annotations."""
