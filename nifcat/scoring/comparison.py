"""A gold standard and its systems, lined up document by document as scoring sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from nifcat.corpus.carrying import Twin
from nifcat.corpus.links import NIL, find_knowledge_base, list_knowledge_bases
from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.protocols import Protocol
from nifcat.entities.advice import list_gaps, suggest_resolve
from nifcat.entities.knowledge import Knowledge
from nifcat.formats.nif import keys
from nifcat.runtime.feedback import notify, pluralize
from nifcat.scoring.entrants import Entrant
from nifcat.scoring.filters import CategoryFilter
from nifcat.scoring.measure import load_measures
from nifcat.scoring.refusals import Coverage, check_coverages, check_knowledge_bases
from nifcat.scoring.settings import Settings
from nifcat.scoring.sides import Side, Sides

_NO_ANSWER = Document("")


class Comparison:
    """Iterating over it gives the `Sides` of each document. It raises for sets that do not fit."""

    def __init__(
        self,
        gold: Corpus,
        systems: Sequence[Corpus],
        settings: Settings,
        kb: str,
        keep_going: bool = False,
    ) -> None:
        self.settings = settings
        self.measure = load_measures()[settings.measure]()
        prepared = [self.measure.prepare(gold, is_gold=True)]
        prepared += [self.measure.prepare(system, is_gold=False) for system in systems]
        self.knowledge = Knowledge.of(prepared, settings.entity_files, kb)
        self.gold, *self.systems = map(self.knowledge.apply, prepared)
        self._entrants = [Entrant(self.gold, system, keep_going) for system in self.systems]
        self.documents = self._list_documents()
        """The gold documents, with any that the gold standard has without listing them."""
        self._protocols: dict[str, Protocol] = {}
        self._filter = None
        if settings.only or settings.exclude:
            self._filter = CategoryFilter(settings.only, settings.exclude, gold.vocabulary)
        self._entities = [corpus.entities() for corpus in (self.gold, *self.systems)]
        """For the gold standard and then for each system, the entity of each link."""
        self.coverages: list[Coverage] = []
        self._check_documents()
        if self.measure.compares_entities:
            self._check_knowledge_bases()

    def _list_documents(self) -> list[Document]:
        unlisted = {
            document.iri: Document(document.iri, corpus=document.corpus)
            for entrant in self._entrants
            for document in entrant.empty_in_gold
        }
        return [*self.gold.documents, *unlisted.values()]

    def _check_documents(self) -> None:
        for entrant, entities in zip(self._entrants, self._entities[1:], strict=True):
            coverage = entrant.measure_coverage(entities, self.settings.top)
            measure = self.measure
            if measure.has_spans:
                entrant.check_ends()
            if measure.gives_only_recall or not (measure.has_spans and measure.compares_entities):
                coverage.ties = 0
            entrant.announce_carried_spans()
            self.coverages.append(coverage)
        check_coverages(self.coverages, by_corpus=self.settings.by == "corpus")

    @cached_property
    def knowledge_bases(self) -> set[str]:
        """Those that the gold standard links to."""
        return self.gold.knowledge_bases()

    @cached_property
    def foreign_bases(self) -> list[set[str]]:
        """For each system, the knowledge bases that it links to and the gold standard does not."""
        if not self.measure.compares_entities:
            return [set() for _ in self.systems]
        return [list_knowledge_bases(e.values()) - self.knowledge_bases for e in self._entities[1:]]

    def _check_knowledge_bases(self) -> None:
        gold, known = self.gold, self.gold.equalities.known
        command = suggest_resolve(
            [gold, *self.systems], is_further=bool(self.knowledge.files.entities)
        )
        for entrant, entities in zip(self._entrants, self._entities[1:], strict=True):
            system = entrant.corpus
            if gold.equalities.signature:
                entrant.check_mapping(command)
            check_knowledge_bases(
                gold.name, system.name, self.knowledge_bases, system.knowledge_bases(), command
            )
            distinct = set(entities.values()) - {NIL}
            bases = map(find_knowledge_base, distinct - known)
            foreign = sum(base not in self.knowledge_bases for base in bases)
            if self.knowledge_bases and 2 * foreign > len(distinct):
                notify(
                    f"Most entities of {system.name} are in knowledge bases that {gold.name} "
                    "never links to. See --entities and --same-as."
                )

    def list_caveats(self) -> Iterator[str]:
        """What only the files can tell, beyond the caveats of `coverages`."""
        yield from list_gaps([self.gold, *self.systems], self.knowledge)
        for corpus in (self.gold, *self.systems):
            if doubtful := corpus.repairs["as-written"]:
                mentions = pluralize(doubtful, "doubtful mention")
                yield f"{corpus.name} has {mentions}, which --keep-going took as written."
        for system in self.systems if self.settings.threshold is not None else ():
            if all(annotation.confidence is None for annotation in system.annotations()):
                yield f"{system.name} has no confidences, so the threshold leaves it as it is."

    def get_protocol(self, document: Document) -> Protocol:
        """The document's own protocol, with what the settings override."""
        settings = self.settings
        name = settings.protocol or document.protocol
        if name not in self._protocols:
            protocol = self.gold.vocabulary.require_protocol(name)
            if settings.nil:
                protocol = replace(protocol, ignores_nil=settings.nil == "ignore")
            if settings.spans:
                protocol = replace(protocol, widens_spans=settings.spans == "words")
            self._protocols[name] = protocol
        return self._protocols[name]

    def __iter__(self) -> Iterator[Sides]:
        entity_keys = list(map(keys.EntityKeys, self._entities))
        for number, document in enumerate(self.documents):
            gold = self._make_side(self.gold, document, document, entity_keys[0])
            answers = [
                entrant.documents.get(document.iri, _NO_ANSWER) for entrant in self._entrants
            ]
            systems = [
                self._select_answers(self._make_side(system, document, own, entities), document)
                for system, own, entities in zip(
                    self.systems, answers, entity_keys[1:], strict=True
                )
            ]
            sides = Sides(number, document, self.get_protocol(document), gold, systems)
            self._arrange(sides)
            self._add_unplaced(sides, answers)
            yield sides

    def _make_side(
        self, corpus: Corpus, reference: Document, own: Document, entities: keys.EntityKeys
    ) -> Side:
        widens = own is not _NO_ANSWER and self.get_protocol(reference).widens_spans
        return Side(
            corpus=corpus,
            annotations=keys.select_scored(own, self.get_protocol(own)),
            segments=own.segments,
            entities=entities,
            widen=keys.make_widener(Twin.with_equal_offsets(reference, own)) if widens else None,
        )

    def _select_answers(self, system: Side, document: Document) -> Side:
        if document.evaluation_span:
            system.keep(document.covers)
        system.annotations = self.measure.select(system, self.settings.top)
        if (least := self.settings.threshold) is not None:
            system.keep(lambda answer: answer.confidence is None or answer.confidence >= least)
        return system

    def _arrange(self, sides: Sides) -> None:
        # The filter goes by spans, so it comes first where the measure does away with them.
        if self._filter and not self.measure.has_spans:
            self._filter.apply(sides)
        self.measure.arrange(sides)
        if self._filter and self.measure.has_spans:
            self._filter.apply(sides)

    def _add_unplaced(self, sides: Sides, answers: list[Document]) -> None:
        for number, (side, own) in enumerate(
            zip(sides.all, [sides.document, *answers], strict=True)
        ):
            if own.unplaced:
                stand_ins = keys.stand_in_for_unplaced(own, number)
                if self._filter and side is sides.gold:
                    stand_ins = list(filter(self._filter.accepts, stand_ins))
                side.annotations = side.annotations + stand_ins
