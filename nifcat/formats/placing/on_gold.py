"""Placing what only the gold standard's texts can place: bare quotes, and texts typed out again."""

import re
from collections.abc import Iterator
from dataclasses import replace

from nifcat.corpus import matching
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.naming import BY_LINE
from nifcat.formats.placing.aligning import restore_text
from nifcat.formats.placing.in_order import place_quotes
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import pluralize


def place_on_gold(gold: Corpus, system: Corpus) -> Corpus:
    """The system with offsets into the gold texts. One that has them already is given back."""
    if not any(map(_needs_gold_text, system.documents)):
        return system
    system = system.copy()
    if _has_a_line_for_each_document(gold, system):
        system.documents = list(_split_into_lines(system.documents[0]))
    references = _find_references(gold, system)
    for document in filter(_needs_gold_text, system.documents):
        if reference := references.get(document.iri):
            _place_document(document, reference, gold.name, system.name)
            document.merge_duplicates(system.vocabulary)
        else:
            # Pairing will find that the gold standard lacks it, and say so.
            document.quotes = ()
    return system


def _needs_gold_text(document: Document) -> bool:
    return bool(document.quotes) or document.is_retyped


def _has_a_line_for_each_document(gold: Corpus, system: Corpus) -> bool:
    """Whether one text file holds all the documents, as GENRE's output does."""
    first, *others = system.documents
    if others or not first.is_retyped or any(d.id == first.id for d in gold.documents):
        return False
    return 1 < len(gold.documents) == len(re.findall(r".*\S.*", first.text or ""))


def _split_into_lines(whole: Document) -> Iterator[Document]:
    remaining = sorted(whole.annotations, key=lambda annotation: -annotation.begin)
    for number, line in enumerate(re.finditer(r".*\S.*", whole.text or ""), 1):
        start, annotations = line.start(), []
        while remaining and remaining[-1].begin < line.end():
            found = remaining.pop()
            end = min(found.end, line.end())
            annotations.append(replace(found, begin=found.begin - start, end=end - start))
        yield replace(whole, iri=f"{BY_LINE}{number}", text=line[0], annotations=annotations)


def _find_references(gold: Corpus, system: Corpus) -> dict[str, Document]:
    """The gold document for each of the system's, by its id, or else by its text or its order."""
    references, sources = gold.documents, system.documents
    matches = [
        *matching.match_by_corpus_and_id(references, sources),
        *matching.match_by_unique_id(references, sources),
        *matching.match_by_minted_iri(references, sources),
    ]
    if len(references) == len(sources) == 1 and not matches and sources[0].is_retyped:
        matches = [matching.Match(references[0], sources[0])]
    if all(map(matching.lacks_id, sources)):
        matches = _match_without_ids(gold, system)
    for reference, source in matches:
        if matching.lacks_id(source) or len(sources) == 1:
            source.iri, source.corpus = reference.iri, reference.corpus
    return {source.iri: reference for reference, source in reversed(matches)}


def _match_without_ids(gold: Corpus, system: Corpus) -> list[matching.Match]:
    references, sources = gold.documents, system.documents
    by_text = list(matching.match_by_text(references, sources, _reduce_text))
    if len(by_text) == len(sources):
        return by_text
    if len(references) != len(sources):
        raise MismatchError(
            f"{system.name} has {pluralize(len(sources), 'answer')} with no id, and {gold.name} "
            f"has {pluralize(len(references), 'document')}. Give each answer its document's id."
        )
    in_order = list(map(matching.Match, references, sources))
    positions = {(id(reference), id(source)) for reference, source in in_order}
    if any((id(reference), id(source)) not in positions for reference, source in by_text):
        raise MismatchError(
            f"the answers of {system.name} have no id, and are not in the order of {gold.name}. "
            "Give each answer its document's id."
        )
    return in_order


def _reduce_text(document: Document) -> str:
    return "".join((document.text or "").split())


def _place_document(document: Document, reference: Document, gold: str, system: str) -> None:
    mentions = list(reference.mentions())
    if len(mentions) == 1 and len(document.quotes) == 1 and not document.quotes[0].words:
        # An answer with no words, as in KILT's predictions, is for the document's one mention.
        document.annotations += document.quotes[0].place(mentions[0])
        document.quotes = ()
    if reference.text is None and document.quotes:
        raise MismatchError(
            f"{system} has mentions with no offsets, and neither it nor {gold} has the text of "
            f"document {reference.id} to find them in."
        )
    if document.is_retyped and reference.text is not None:
        restore_text(document, reference.text)
    elif document.quotes:
        document.text = reference.text
        place_quotes(document)
