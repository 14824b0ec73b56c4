"""Writing back the statements that nifcat has no use for, and only carries along."""

from collections.abc import Iterable, Iterator

from nifcat.corpus.model import Corpus
from nifcat.formats.nif.names import Names
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import CLASS
from nifcat.rdf.terms import Statement


class CarriedStatements:
    """It points references at the new names of spans, and labels blank nodes in a fixed order."""

    def __init__(self, corpus: Corpus, names: Names, name_blanks: bool) -> None:
        self._corpus = corpus
        self._blank_name = f"<{corpus.iri}/.well-known/genid/{{}}>" if name_blanks else "_:b{}"
        self._new_names = _find_new_names(corpus, names)
        self._name_type = names.name_type
        self._blank_labels: dict[str, str] = {}
        self._blanks_in_order: list[str] = []

    def format_clauses(self, statements: Iterable[Statement]) -> list[str]:
        def make_sort_key(statement: Statement) -> Statement:
            # The label that the parser gave a blank node differs from run to run.
            predicate, value = statement
            return predicate, "" if value[0] == "_" else value

        distinct = dict.fromkeys((p, self._rename(p, value)) for p, value in statements)
        ordered = sorted(distinct, key=make_sort_key)
        return turtle.format_properties((p, self._label(value)) for p, value in ordered)

    def format_descriptions(self) -> Iterator[str]:
        """The blocks about everything that is not the set, a document or a span."""
        descriptions = self._corpus.descriptions
        blanks = [subject for subject in descriptions if subject[0] == "_"]
        for subject in sorted(descriptions.keys() - blanks - {f"<{self._corpus.iri}>"}):
            yield turtle.format_block(subject, self.format_clauses(descriptions[subject]))
        # Blank nodes come in the order of their first use, so converting again changes nothing.
        unused = (subject for subject in blanks if subject not in self._blank_labels)
        written = 0
        while written < len(self._blanks_in_order) or self._label(next(unused, "")):
            subject = self._blanks_in_order[written]
            written += 1
            if subject in descriptions:
                clauses = self.format_clauses(descriptions[subject])
                yield turtle.format_block(self._blank_labels[subject], clauses)

    def _rename(self, predicate: str, value: str) -> str:
        if predicate == CLASS and value[0] == "<":
            return f"<{self._name_type(value[1:-1])}>"
        return self._new_names.get(value, value)

    def _label(self, term: str) -> str:
        if not term.startswith("_"):
            return term
        if term not in self._blank_labels:
            self._blank_labels[term] = self._blank_name.format(len(self._blank_labels) + 1)
            self._blanks_in_order.append(term)
        return self._blank_labels[term]


def _find_new_names(corpus: Corpus, names: Names) -> dict[str, str]:
    """By the name that a document, a span or a unit had in its file, the one that it gets now."""
    new_names = {}
    for document in corpus.documents:
        if not document.segments and not any(a.origin for a in document.annotations):
            continue
        for segment in document.segments:
            if segment.name:
                new_names[segment.name] = names.name_segment(document, segment)
        for span, unit, annotation in names.name_annotations(document):
            origin = annotation.origin
            if origin and origin.span:
                new_names.setdefault(origin.span, span)
            if origin and origin.unit:
                new_names.setdefault(origin.unit, unit)
    for document in corpus.documents:
        for old_name in filter(None, (document.iri, document.minted_iri)):
            new_names[f"<{old_name}>"] = names.name_context(document)
    return new_names
