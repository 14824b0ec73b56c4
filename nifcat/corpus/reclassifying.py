"""Giving a corpus another vocabulary than the one that it was read with."""

from dataclasses import replace

from nifcat.corpus.model import Annotation, Corpus
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.rdf.namespaces import TYPE
from nifcat.rdf.terms import Statement


def apply_vocabulary(corpus: Corpus, vocabulary: Vocabulary) -> Corpus:
    """A copy in which the classes that `vocabulary` knows as categories have become categories."""
    copy = replace(corpus.copy(), vocabulary=vocabulary)
    for annotation in copy.annotations():
        _reclassify(annotation, vocabulary)
    return copy


def _reclassify(annotation: Annotation, vocabulary: Vocabulary) -> None:
    known = vocabulary.categories
    # A sheet's unknown category was kept under its name, and NIF's as a type or a statement.
    found = [c if c in known else vocabulary.find(c) or c for c in annotation.categories]
    found += [entity_type for entity_type in annotation.types if entity_type in known]
    annotation.types = tuple(t for t in annotation.types if t not in known)

    def take_categories(statements: tuple[Statement, ...]) -> tuple[Statement, ...]:
        taken = {(p, value) for p, value in statements if p == TYPE and value[1:-1] in known}
        found.extend(value[1:-1] for _, value in taken)
        return tuple(statement for statement in statements if statement not in taken)

    if origin := annotation.origin:
        annotation.origin = replace(
            origin,
            span_statements=take_categories(origin.span_statements),
            unit_statements=take_categories(origin.unit_statements),
        )
    annotation.categories = vocabulary.most_specific(found)
