"""Comparing sets on an endpoint. They are refused for what files are, and counted in the store."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nifcat.corpus.model import Corpus, Document
from nifcat.corpus.pairing import pair_documents
from nifcat.corpus.protocols import DEFAULT_PROTOCOL
from nifcat.corpus.vocabulary import Vocabulary
from nifcat.entities.advice import format_resolve_command
from nifcat.runtime.errors import MismatchError
from nifcat.runtime.feedback import track_step
from nifcat.scoring import refusals
from nifcat.scoring.counting import Counts, build_counting_queries, choose_degrees, collect_counts
from nifcat.scoring.counting_units import Unit
from nifcat.scoring.gold_facts import GoldFacts, group_protocols
from nifcat.scoring.published_sets import PublishedDocument, PublishedSet, are_joined_alike
from nifcat.scoring.query_files import build_query, leave_out_needless
from nifcat.scoring.settings import Settings
from nifcat.scoring.weights import Weights
from nifcat.sparql.endpoint import Endpoint
from nifcat.sparql.mirror import run_nested_queries
from nifcat.sparql.queries import Row
from nifcat.sparql.syntax import add_prefixes


class PublishedComparison:
    """A gold standard and its systems on an endpoint. It raises for sets that do not fit."""

    def __init__(
        self,
        endpoint: Endpoint,
        gold: Row,
        systems: Sequence[Row],
        vocabulary: Vocabulary,
        by_corpus: bool = False,
    ) -> None:
        self._endpoint = endpoint
        self._vocabulary = vocabulary
        self._gold = PublishedSet(endpoint, gold, vocabulary)
        self._systems = [PublishedSet(endpoint, system, vocabulary) for system in systems]
        with track_step(f"Comparing the sets on {endpoint}"):
            if not are_joined_alike([gold, *systems]):
                raise MismatchError(
                    "these sets were published with different --entities or --same-as, or with "
                    "files that lack some of their links. Pass --entities entities.ttl, after:"
                    f"\n  {self._suggest_resolve()}"
                )
            self._gold_by_key = {published.key: published for published in self._gold.documents}
            self._units = {p.key: self._make_unit(p.document) for p in self._gold.documents}
            self.coverages = list(map(self._check_system, self._systems))
        refusals.check_coverages(self.coverages, by_corpus)

    def describe_gold(self) -> GoldFacts:
        gold, protocols = self._gold, self._vocabulary.protocols
        units = (self._units[key] for key in self._gold_by_key)
        return GoldFacts(
            name=gold.name,
            fingerprint=gold.fingerprint,
            suggestions=gold.suggestions,
            joined_by=gold.joined_by,
            unplaced=_sum_unplaced(gold.documents),
            protocols=group_protocols((protocols[unit.protocol], unit.corpus) for unit in units),
        )

    def count(self, weights: Weights, settings: Settings) -> dict[Unit, Counts]:
        by_document = bool(settings.macro or settings.by)
        systems = [system.graph for system in self._systems]
        replacements = leave_out_needless(self._is_used)
        replacements |= choose_degrees(
            None if weights is None else weights.items(), settings.degree
        )
        units = self._units
        if not by_document:
            replacements["unit"] = 'BIND("" AS ?unit)'
            units = {"": Unit(self._gold.name, DEFAULT_PROTOCOL)}
        queries = build_counting_queries(self._gold.graph, systems, replacements)
        with track_step(f"Counting on {self._endpoint}"):
            answers = run_nested_queries(self._endpoint, queries, [self._gold.graph, *systems])
        return collect_counts((row for a in answers for row in a.rows), systems, units, {})

    def _suggest_resolve(self) -> str:
        names = [published.name for published in (self._gold, *self._systems)]
        return format_resolve_command([*names, "--endpoint", str(self._endpoint)])

    def _is_used(self, term: str) -> bool:
        graphs = [published.graph for published in (self._gold, *self._systems)]
        return bool(self._endpoint.query(add_prefixes(f"ASK {{ ?s {term} ?o }}"), graphs).truth)

    def _make_unit(self, document: Document) -> Unit:
        return Unit(document.corpus or self._gold.name, document.protocol, document.iri)

    def _check_system(self, system: PublishedSet) -> refusals.Coverage:
        shared = [p for p in system.documents if p.key in self._gold_by_key]
        extra = [p for p in system.documents if p.key not in self._gold_by_key]
        shared_keys = {published.key for published in shared}
        lacking = [p for key, p in self._gold_by_key.items() if key not in shared_keys]
        self._check_unpaired(system, extra, lacking)
        self._check_texts(system, shared)
        self._check_words(system, shared)
        if self._gold.omits_empty_documents:
            self._admit_unlisted(system, shared, extra)
            shared, extra = system.documents, []
        query = build_query("endpoint/answered", self._gold.graph, system.graph)
        totals = Counter(
            {k: int(v) for row in self._endpoint.select(query) for k, v in row.items()}
        )
        unanswered = Counter(self._units[published.key].corpus for published in lacking)
        coverage = refusals.Coverage(
            gold=self._gold.name,
            system=system.name,
            shared=len(shared_keys),
            unanswered=unanswered,
            corpora_not_run=sorted(
                unanswered.keys() - {self._units[k].corpus for k in shared_keys}
            ),
            borrowed=refusals.find_borrowed_corpora(
                (self._gold_by_key[own.key].document, own.document)
                for own in shared
                if own.key in shared_keys
            ),
            unscored=len({published.document.iri for published in extra}),
            ties=totals["ties"],
            unplaced=_sum_unplaced(shared),
        )
        names = self._gold.name, system.name
        if refusals.may_have_shifted_ends(totals["spans"], totals["exact"]):
            refusals.check_ends(*names, self._gold.fetch_spans(), system.fetch_spans())
        bases = self._gold.knowledge_bases, system.knowledge_bases
        refusals.check_knowledge_bases(*names, *bases, self._suggest_resolve())
        return coverage

    def _ask_to_publish_together(self, system: PublishedSet, problem: str) -> MismatchError:
        gold = self._gold.name
        return MismatchError(
            f"{gold} and {system.name} cannot be compared as they were published: {problem}. "
            f"Publish them in one command, {gold} first, so that their documents are paired."
        )

    def _check_unpaired(
        self, system: PublishedSet, extra: list[PublishedDocument], lacking: list[PublishedDocument]
    ) -> None:
        """Refuse documents that files would pair by their ids or their texts, and keys do not."""
        by_text = {published.text_digest: published for published in lacking}
        by_id: dict[str, list[PublishedDocument]] = {}
        for published in lacking:
            by_id.setdefault(published.document.id, []).append(published)
        for own in extra:
            could_be_namesake = any(
                other.document.corpus == own.document.corpus
                or not (own.text_digest and other.text_digest)
                for other in by_id.get(own.document.id, ())
            )
            if could_be_namesake or (own.text_digest and own.text_digest in by_text):
                problem = f"document {own.document.iri} has another IRI in {self._gold.name}"
                raise self._ask_to_publish_together(system, problem)

    def _check_texts(self, system: PublishedSet, shared: list[PublishedDocument]) -> None:
        unchecked = []
        for own in shared:
            theirs = self._gold_by_key[own.key]
            if own.text_digest and theirs.text_digest and own.text_digest != theirs.text_digest:
                problem = f"document {theirs.document.iri} has different text in the two"
                raise self._ask_to_publish_together(system, problem)
            if own.text_digest != theirs.text_digest:
                unchecked.append(theirs)
        if unchecked:
            # Where one side has no text, its spans are held against the other's, as in files.
            gold, own_set = (_download(side, unchecked) for side in (self._gold, system))
            if any(twin.carried is not twin.source for twin in pair_documents(gold, own_set)):
                raise self._ask_to_publish_together(system, "their offsets count differently")

    def _check_words(self, system: PublishedSet, shared: list[PublishedDocument]) -> None:
        """Spans can be widened only if the system's were given their words when it was written."""
        for own in shared:
            theirs = self._gold_by_key[own.key]
            knows_words = system.has_word_keys and own.text_digest == theirs.text_digest
            if (
                self._vocabulary.protocols[theirs.document.protocol].widens_spans
                and not knows_words
            ):
                problem = f"the spans of {system.name} were not widened to the words of the text"
                raise self._ask_to_publish_together(system, problem)

    def _admit_unlisted(
        self, system: PublishedSet, shared: list[PublishedDocument], extra: list[PublishedDocument]
    ) -> None:
        """The queries count every document that such a gold standard does not list."""
        gold_corpus_of = {own.document.corpus: self._units[own.key].corpus for own in shared}
        for own in extra if shared else ():
            if own.document.corpus not in gold_corpus_of:
                raise MismatchError(
                    f"{self._gold.name} lists no documents without mentions, and has none of "
                    f"{own.document.corpus} in {system.name}. Publish {system.name} without that."
                )
            corpus = gold_corpus_of[own.document.corpus]
            self._units[own.key] = Unit(corpus, DEFAULT_PROTOCOL, own.document.iri)


def _sum_unplaced(documents: Iterable[PublishedDocument]) -> int:
    return sum({p.document.iri: p.document.unplaced for p in documents}.values())


def _download(published: PublishedSet, wanted: list[PublishedDocument]) -> Corpus:
    """The `wanted` documents, with their texts or else with their spans."""
    documents = []
    for other in wanted:
        quoting = published.quotations.get(other.key, Document(""))
        documents.append(
            replace(quoting, iri=other.document.iri, text=published.texts.get(other.key))
        )
    return Corpus(published.name, documents)
