"""What stands out about the annotations of one document. Each observation is a Turtle clause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from nifcat.corpus.links import NIL, find_wikipedia
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities import terms
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.likeness import Likeness, measure_likeness
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import format_literal, read_value
from nifcat.validation.index.entries import Entry, IndexedDocument
from nifcat.validation.index.repeats import find_unlinked_repeats

_REFERENCE = ns.expand("fel:ReferenceClass")
_PRO_FORM = ns.expand("fel:ProForm")
_ALIAS = ns.expand("fel:AliasProperForm")
_NUMERIC = ns.expand("fel:NumericTemporalForm")
_AROUND = 20
"""The characters that are quoted on each side of a repeat."""
_CLEAR_MAJORITY = 0.8
_FEWEST_OWN_LINKS = 3
"""With so many links, a document that never uses the set's Wikipedia is taken to have its own."""
_PAIRS = ("()", "[]", '"“”„«»')
"""Marks that come in twos. Languages pair the quotes in all sorts of ways."""
_MARKS = ".!?" + "".join(_PAIRS)


class Observation(NamedTuple):
    entry: Entry
    clause: str


class Observer:
    def __init__(
        self, documents: list[IndexedDocument], knowledge: Knowledge, vocabulary: Vocabulary
    ) -> None:
        self._knowledge = knowledge
        self._vocabulary = vocabulary
        self._find_wikipedia = cache(find_wikipedia)
        self._list_labels = cache(knowledge.list_labels)
        self._find_reference = cache(lambda kinds: tuple(vocabulary.within(kinds, _REFERENCE)))
        self._documents_with = Counter(
            pair for d in documents for pair in {(e.words, e.entity) for e in d.entries}
        )
        uses = self._count_wikipedias([entry for d in documents for entry in d.entries])
        self._has_one_wikipedia = len(uses) < 2
        clear = (code for code, count in uses.items() if count >= _CLEAR_MAJORITY * uses.total())
        self._wikipedia_of_set = next(clear, None)

    def observe(self, document: IndexedDocument) -> Iterator[Observation]:
        entries = [entry for entry in document.entries if not entry.is_second_choice]
        names = [entry for entry in entries if entry.is_name]
        mentions = defaultdict(list)
        for entry in entries:
            mentions[entry.mention].append(entry)
        alternatives = list(mentions.values())
        yield from self._compare_with_labels(entries)
        yield from self._find_unusual_links(alternatives)
        yield from self._find_unusual_wikipedias(alternatives)
        yield from self._find_antecedents(entries)
        yield from self._find_repeats(document, names)
        yield from self._find_nil_alternatives(alternatives)
        yield from _find_edge_marks(entries)

    def name_entity(self, entry: Entry) -> str:
        """For messages."""
        labels = self._list_labels(entry.entity)
        return NIL if entry.entity == NIL else labels[0] if labels else read_value(entry.link)

    def _identify(self, entry: Entry) -> str:
        return self._knowledge.equalities.representatives.get(entry.entity, entry.entity)

    def _compare_with_labels(self, entries: list[Entry]) -> Iterator[Observation]:
        """The likeness of each name and number to its entity. An equal name is no news."""
        uses = defaultdict(list)
        for entry in entries:
            if entry.entity != NIL and (entry.is_name or _NUMERIC in entry.categories):
                uses[entry.words, entry.entity, entry.is_name].append(entry)
        for (words, entity, is_name), same in uses.items():
            labels = self._list_labels(entity)
            if is_name and words in labels:
                continue
            to_label = to_any = measure_likeness(words, labels)
            if to_label <= Likeness.UNKNOWN:
                to_any = measure_likeness(words, [*labels, *self._knowledge.list_aliases(entity)])
            yield Observation(same[0], f"rule:timesInDocument {len(same)}")
            yield Observation(same[0], f"rule:documents {self._documents_with[words, entity]}")
            for entry in same:
                yield Observation(entry, f'rule:likenessToLabel "{to_label.name.lower()}"')
                yield Observation(entry, f'rule:likenessToAnyName "{to_any.name.lower()}"')

    def _find_unusual_links(self, mentions: list[list[Entry]]) -> Iterator[Observation]:
        """The mentions of a name that lack the entity which it has most often, or else first."""
        by_name: dict[object, list[list[Entry]]] = defaultdict(list)
        for alternatives in mentions:
            first = alternatives[0]
            if first.is_name:
                # A country and its government may well share a name, if one use is metonymic.
                references = frozenset(self._find_reference(a.categories) for a in alternatives)
                by_name[first.words, references].append(alternatives)
        for same_name in (same for same in by_name.values() if len(same) > 1):
            entries = [entry for alternatives in same_name for entry in alternatives]
            usual, _ = Counter(map(self._identify, entries)).most_common(1)[0]
            example = next(entry for entry in entries if self._identify(entry) == usual)
            for alternatives in same_name:
                if usual not in map(self._identify, alternatives):
                    label = self.name_entity(example)
                    if label == self.name_entity(alternatives[0]):
                        label = read_value(example.link)
                    yield Observation(alternatives[0], f"rule:usualLabel {format_literal(label)}")

    def _count_wikipedias(self, entries: list[Entry]) -> Counter[str]:
        return Counter(filter(None, (self._find_wikipedia(entry.entity) for entry in entries)))

    def _find_unusual_wikipedias(self, mentions: list[list[Entry]]) -> Iterator[Observation]:
        """The first use of each link that is not to the Wikipedia of the set or the document."""
        if self._has_one_wikipedia:
            return
        uses = self._count_wikipedias([entry for same in mentions for entry in same])
        usual = self._wikipedia_of_set
        if not (usual and (usual in uses or uses.total() < _FEWEST_OWN_LINKS)):
            usual = max(uses, key=uses.__getitem__, default=None)
        if not usual:
            return
        unusual = defaultdict(list)
        for alternatives in mentions:
            codes = {self._find_wikipedia(entry.entity): entry for entry in alternatives}
            for code, entry in codes.items():
                if code and usual not in codes:
                    unusual[code, entry.entity].append(entry)
        for (code, entity), (first, *_) in unusual.items():
            yield Observation(first, f'rule:wikipedia "{code}" ; rule:usualWikipedia "{usual}"')
            if self._knowledge.states(entity, terms.state_lack_of_article(usual)):
                yield Observation(first, "rule:lacksUsualArticle true")

    def _find_antecedents(self, entries: list[Entry]) -> Iterator[Observation]:
        """For each pro-form and alias, whether a mention of another form has its entity."""
        for form in (_PRO_FORM, _ALIAS):
            if of_form := [e for e in entries if form in e.categories and e.entity != NIL]:
                named = {self._identify(e) for e in entries if form not in e.categories}
                for entry in of_form:
                    is_named = "true" if self._identify(entry) in named else "false"
                    yield Observation(entry, f"rule:isNamedInDocument {is_named}")

    def _find_repeats(self, document: IndexedDocument, names: list[Entry]) -> Iterator[Observation]:
        first_uses = {entry.words: entry for entry in reversed(names) if entry.entity != NIL}
        text = document.text or ""
        for words, (begin, *others) in find_unlinked_repeats(document, first_uses).items():
            end = begin + len(words)
            quoted = f"{text[max(0, begin - _AROUND) : begin]}[{words}]{text[end : end + _AROUND]}"
            clauses = [
                f"rule:unlinkedRepeats {1 + len(others)}",
                f"rule:firstRepeatBegin {begin}",
                f"rule:firstRepeatQuote {format_literal(' '.join(quoted.split()))}",
            ]
            yield Observation(first_uses[words], " ; ".join(clauses))

    def _find_nil_alternatives(self, mentions: list[list[Entry]]) -> Iterator[Observation]:
        for alternatives in (same for same in mentions if len(same) > 1):
            # A part is another way to link the words, and a confidence makes a link a candidate.
            equals = [a for a in alternatives if not (a.node[ns.PART_OF] or a.node[ns.CONFIDENCE])]
            real = next((entry for entry in equals if entry.entity != NIL), None)
            for entry in equals:
                if real and entry.entity == NIL:
                    label = format_literal(self.name_entity(real))
                    yield Observation(entry, f"rule:isNil true ; rule:alternativeLabel {label}")


def _find_edge_marks(entries: list[Entry]) -> Iterator[Observation]:
    """The mark that ends a sentence or lacks its partner, at either end of the words."""
    for entry in entries:
        words = entry.words
        if words and (words[0] in _MARKS or words[-1] in _MARKS):
            lone = [pair for pair in _PAIRS if sum(map(words.count, pair)) % 2]
            marks = [mark for mark in (words[0], words[-1]) if any(mark in p for p in lone)]
            marks += re.findall(r"[.!?]$", words)
            for mark in marks[:1]:
                yield Observation(entry, f"rule:edgeMark {format_literal(mark)}")
