"""A gold standard and its systems, lined up document by document as scoring sees them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from nifcat.corpus.links import NIL, find_knowledge_base
from nifcat.corpus.model import Annotation, Corpus, Document, best_scored
from nifcat.corpus.pairing import pair
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import notify, pluralize
from nifcat.scoring.measures import MEASURES, Link
from nifcat.scoring.settings import Settings


class Sides(NamedTuple):
    """One gold document, with its links and each system's answers."""

    document: Document
    gold: list[Link]
    systems: list[list[Link]]


class Comparison:
    def __init__(
        self, gold: Corpus, systems: Sequence[Corpus], settings: Settings, wiki: str
    ) -> None:
        self.gold = gold
        self.systems = systems
        self.settings = settings
        self._entities = [corpus.entities() for corpus in (gold, *systems)]
        if settings.same_as:
            from nifcat.entities.same_as import choose_representatives

            known = {name for entities in self._entities for name in entities.values()}
            same = choose_representatives(settings.same_as, known, wiki)
            self._entities = [
                {link: same[name] for link, name in e.items()} for e in self._entities
            ]
        self._wanted = _filter(settings, gold.vocabulary)
        self._pairs = [pair(gold, system) for system in systems]

    def check(self) -> None:
        """Refuse a system whose zeros would mean nothing, and note what a reader should know."""
        gold = self.gold
        for system, pairs, entities in zip(
            self.systems, self._pairs, self._entities[1:], strict=True
        ):
            check_documents(
                gold.name, system.name, len(gold.documents), len(system.documents), len(pairs)
            )
            _check_ends(gold, system, pairs)
            scored = (a.confidence is not None for a in system.annotations())
            if self.settings.threshold is not None and not any(scored):
                notify(f"{system.name} has no confidences, so the threshold leaves it as it is.")
            if self.settings.measure != "recognition":
                self._check_entities(system, set(entities.values()) - {NIL})
                self._check_answers(system, pairs, entities)

    def _check_entities(self, system: Corpus, linked: set[str]) -> None:
        in_gold = set(map(find_knowledge_base, self._entities[0].values())) - {NIL}
        bases = list(map(find_knowledge_base, linked))
        check_knowledge_bases(self.gold.name, system.name, in_gold, set(bases))
        if in_gold and 2 * sum(base not in in_gold for base in bases) > len(bases):
            notify(
                f"Most entities of {system.name} are in knowledge bases that {self.gold.name} "
                "never links to. See --same-as."
            )

    def _check_answers(
        self, system: Corpus, pairs: dict[str, Document], entities: dict[str, str]
    ) -> None:
        several = 0
        for document in pairs.values():
            spans = {(a.begin, a.end) for a in document.annotations}
            if len(spans) < len(document.annotations):
                answers: dict[tuple[int, int], set[str]] = {}
                for a in best_scored(document.annotations):
                    answers.setdefault((a.begin, a.end), set()).add(entities[a.link])
                several += sum(len(found) > 1 for found in answers.values())
        note_several_answers(system.name, several)

    def __iter__(self) -> Iterator[Sides]:
        for document in self.gold.documents:
            gold = self._links(document, document.annotations, self._entities[0])
            systems = [
                self._links(document, self._answers(pairs.get(document.iri)), entities)
                for pairs, entities in zip(self._pairs, self._entities[1:], strict=True)
            ]
            if self.settings.measure != "entities":
                gold, systems = MEASURES[self.settings.measure](gold, systems)
            if self._wanted:
                # A link on a mention that was filtered out is neither right nor wrong.
                kept = [link for link in gold if self._wanted(link.annotation.categories)]
                dropped = {link.span for link in gold} - {link.span for link in kept}
                systems = [
                    [link for link in links if link.span not in dropped] for links in systems
                ]
                gold = kept
            # Filtering goes by spans, which this measure does away with.
            if self.settings.measure == "entities":
                gold, systems = MEASURES["entities"](gold, systems)
            yield Sides(document, gold, systems)

    def _answers(self, document: Document | None) -> list[Annotation]:
        answers, least = (
            best_scored(document.annotations) if document else [],
            self.settings.threshold,
        )
        if least is None:
            return answers
        return [a for a in answers if a.confidence is None or a.confidence >= least]

    def _links(
        self, document: Document, annotations: list[Annotation], entities: dict[str, str]
    ) -> list[Link]:
        if document.evaluation_span:
            annotations = list(filter(document.covers, annotations))
        if self.settings.nil == "ignore":
            annotations = [a for a in annotations if entities[a.link] != NIL]
        return [Link(a.begin, a.end, entities[a.link], a) for a in annotations]


def _filter(settings: Settings, vocabulary: Vocabulary) -> Callable[[tuple[str, ...]], bool] | None:
    """The test of an annotation's categories that `only` and `exclude` make, if they are given."""
    if not (settings.only or settings.exclude):
        return None
    only, excluded = (
        set(map(vocabulary.require, names)) for names in (settings.only, settings.exclude)
    )
    groups = [
        only.intersection(vocabulary.with_ancestors(c.iri for c in dimension.categories))
        for dimension in vocabulary.dimensions
    ]

    @cache
    def wanted(categories: tuple[str, ...]) -> bool:
        stated = set(vocabulary.with_ancestors(categories))
        return not stated & excluded and all(stated & group for group in groups if group)

    return wanted


def _check_ends(gold: Corpus, system: Corpus, pairs: dict[str, Document]) -> None:
    """Offsets with no anchor to check them by may all count their ends the other way."""
    fits = Counter[int]()
    for document in gold.documents[:500]:
        spans = {(a.begin, a.end) for a in document.annotations}
        for a in pairs[document.iri].annotations if document.iri in pairs else ():
            fits.update(shift for shift in (0, 1, -1) if (a.begin, a.end - shift) in spans)
    for shift, side in ((1, "after"), (-1, "before")):
        if fits[shift] >= 3 + 10 * fits[0]:
            raise MismatchError(
                f"nearly all spans of {system.name} end one character {side} those of {gold.name}. "
                "Ends are inclusive in neleval's format, and exclusive in every other."
            )


def check_documents(gold: str, system: str, in_gold: int, in_system: int, shared: int) -> None:
    if not shared:
        raise MismatchError(
            f"{system} shares no document with {gold}: none has the same IRI or the same text. "
            "Check that it was run on this corpus."
        )
    if shared < in_gold:
        missed = pluralize(in_gold - shared, "document")
        notify(f"{system} has no answer for {missed} of {gold}. Their mentions count as missed.")
    if shared < in_system:
        extra = pluralize(in_system - shared, "document")
        notify(f"{system} has {extra} that {gold} lacks. They are not scored.")


def check_knowledge_bases(gold: str, system: str, in_gold: set[str], in_system: set[str]) -> None:
    if in_gold and in_system and in_gold.isdisjoint(in_system):
        raise MismatchError(
            f"{gold} links to {', '.join(sorted(in_gold)[:3])} and {system} to "
            f"{', '.join(sorted(in_system)[:3])}, so no link could match. Pass --same-as "
            "FILE with a mapping between them, or --kb if titles are in another language."
        )


def note_several_answers(system: str, spans: int) -> None:
    if spans:
        notify(
            f"{system} has {pluralize(spans, 'span')} with several links and no confidence to "
            "choose between them. Each counts as one answer, correct if any link is."
        )
