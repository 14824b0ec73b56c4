"""One system as it is held against a gold standard in files: its documents, and whether it fits."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace

from nifcat.corpus.carrying import Twin
from nifcat.corpus.links import NIL, find_knowledge_base, is_well_known, list_knowledge_bases
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.naming import qualify_document_id
from nifcat.corpus.pairing import join_twins, pair_documents
from nifcat.corpus.ranking import select_answers
from nifcat.formats.source import get_stem
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.scoring.refusals import (
    Coverage,
    check_ends,
    find_borrowed_corpora,
    may_have_shifted_ends,
)
from nifcat.scoring.sides import group_by_span

LINKS_TO_NAME = 5


class Entrant:
    def __init__(self, gold: Corpus, system: Corpus, keep_going: bool) -> None:
        self.corpus = system
        self._gold = gold
        self._twins = pair_documents(gold, system, keep_going)
        self._shared = len({twin.reference.iri for twin in self._twins})
        self.empty_in_gold = self._find_empty_in_gold()
        """Documents that the gold standard has without listing them, as they have no mention."""
        self.documents = join_twins(self._twins) | {d.iri: d for d in self.empty_in_gold}
        """What the system says about each gold document, by that document's IRI."""

    def _list_unpaired(self) -> list[Document]:
        paired = {twin.source.iri for twin in self._twins}
        return [document for document in self.corpus.documents if document.iri not in paired]

    def _find_empty_in_gold(self) -> list[Document]:
        if not self._gold.omits_empty_documents:
            return []
        gold_corpus_of = {twin.source.corpus: twin.reference.corpus for twin in self._twins}
        has_several_corpora = len({document.corpus for document in self._gold.documents}) > 1
        found = []
        for document in self._list_unpaired():
            if document.corpus in gold_corpus_of:
                corpus = gold_corpus_of[document.corpus]
                iri = (
                    qualify_document_id(corpus, document.id)
                    if has_several_corpora
                    else document.iri
                )
                found.append(replace(document, iri=iri, corpus=corpus))
        return found

    def measure_coverage(self, entities: Mapping[str, str], top: int) -> Coverage:
        gold = self._gold
        lacking = [d for d in gold.documents if d.iri not in self.documents]
        unanswered = Counter(document.corpus or gold.name for document in lacking)
        answered = {twin.reference.corpus or gold.name for twin in self._twins}
        # A file with the name of a corpus and none of its documents is a run that found nothing.
        answered |= {get_stem(path) for path in self.corpus.files}
        if not self.corpus.documents:
            answered |= unanswered.keys()
        return Coverage(
            gold=gold.name,
            system=self.corpus.name,
            shared=self._shared,
            unanswered=unanswered,
            corpora_not_run=sorted(unanswered.keys() - answered),
            borrowed=find_borrowed_corpora((t.reference, t.source) for t in self._twins),
            unscored=len(self._list_unpaired()) - len(self.empty_in_gold),
            ties=sum(_count_ties(d, entities, top) for d in self.documents.values()),
            unplaced=sum(document.unplaced for document in self.documents.values()),
            is_empty=self.corpus.is_empty,
        )

    def announce_carried_spans(self) -> None:
        if moved := {twin.source.iri for twin in self._twins if _was_carried(twin)}:
            notify(
                f"The spans in {pluralize(len(moved), 'document')} of {self.corpus.name} were "
                f"carried over to the text of {self._gold.name}, which is spaced or cut "
                "differently."
            )

    def check_ends(self) -> None:
        size, exact = self.corpus.size, 0
        for twin in self._twins:
            exact += len(_collect_spans(twin.reference) & _collect_spans(twin.carried))
            if not may_have_shifted_ends(size, exact):
                return
        gold = {(d.iri, *span) for d in self._gold.documents for span in _collect_spans(d)}
        own = ((iri, *span) for iri, d in self.documents.items() for span in _collect_spans(d))
        check_ends(self._gold.name, self.corpus.name, gold, own)

    def check_mapping(self, resolve_command: str) -> None:
        """Across knowledge bases, two links that the mapping does not know may well be equal."""
        gold_entities, entities = self._gold.own_entities(), self.corpus.own_entities()
        known = self._gold.equalities.known
        if _find_main_base(gold_entities) == _find_main_base(entities):
            return
        undecided = sorted(
            {
                pair
                for t in self._twins
                for pair in _find_undecided(t, gold_entities, entities, known)
            }
        )
        if undecided:
            named = "; ".join(f"{one} and {other}" for one, other in undecided[:LINKS_TO_NAME])
            remedy = "Add them, or map one of each pair to NIL if it has no equal."
            if all(is_well_known(link) for pair in undecided for link in pair):
                remedy += f" To look them up for --entities, run: {resolve_command}"
            raise MismatchError(
                f"{self._gold.name} and {self.corpus.name} link to different knowledge bases, and "
                f"the mapping has neither link of {pluralize(len(undecided), 'pair')} on the same "
                f"mention: {named}. {remedy}"
            )


def _was_carried(twin: Twin) -> bool:
    return twin.carried is not twin.source and twin.source.text is not None


def _collect_spans(document: Document) -> set[tuple[int, int]]:
    return {(annotation.begin, annotation.end) for annotation in document.annotations}


def _count_ties(document: Document, entities: Mapping[str, str], top: int) -> int:
    if len(_collect_spans(document)) == len(document.annotations):
        return 0
    first_places = group_by_span(
        select_answers(list(filter(document.covers, document.annotations)))
    )
    return sum(len({entities[a.link] for a in tie}) > top for tie in first_places.values())


def _find_main_base(entities: Mapping[str, str]) -> str | None:
    uses = Counter(find_knowledge_base(entity) for entity in entities.values() if entity != NIL)
    return max(sorted(uses), key=uses.__getitem__, default=None)


def _find_undecided(
    twin: Twin, gold_entities: Mapping[str, str], entities: Mapping[str, str], known: Set[str]
) -> Iterator[tuple[str, str]]:
    labels = group_by_span(twin.reference.annotations)
    for span, answers in group_by_span(select_answers(twin.carried.annotations)).items():
        on_span = labels.get(span, ())
        bases = list_knowledge_bases(gold_entities[label.link] for label in on_span)
        guesses = {entities[answer.link] for answer in answers}
        if bases.isdisjoint(list_knowledge_bases(guesses)) and known.isdisjoint(guesses):
            unknown = [a for a in on_span if gold_entities[a.link] not in known]
            for label in unknown:
                if NIL not in (gold_entities[label.link], entities[answers[0].link]):
                    yield label.link, answers[0].link
