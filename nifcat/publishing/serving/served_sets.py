"""The sets of one server: in a store for queries, and as pages to browse."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from urllib.parse import quote

from pyoxigraph import DefaultGraph, NamedNode

from nifcat.corpus.model import Corpus
from nifcat.corpus.pairing import pair_if_possible
from nifcat.pages.document_view import format_fragment
from nifcat.publishing.browsing import addresses
from nifcat.publishing.browsing.library import Entity, Library, ShownDocument
from nifcat.publishing.browsing.pages import Pages
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.publishing.roles import Role, announce_roles, infer_roles
from nifcat.querying.running import check_comparable, load_store
from nifcat.rdf import namespaces as ns
from nifcat.rdf.terms import get_local_name, read_value
from nifcat.runtime.feedback import silence_notices
from nifcat.scoring.statistics import stats

BROWSE = "/browse/"
"""The path under which the server has the pages of a site."""


class ServedSets:
    """`kb` is what bare links belong to, and `stated` has the roles that the user gave."""

    def __init__(self, corpora: Sequence[Corpus], kb: str, stated: Mapping[str, Role]) -> None:
        roles = infer_roles(corpora, stated, corpora)
        announce_roles(roles, [corpus.name for corpus in corpora if corpus.name not in stated])
        # The other sets are paired with the first, and compared with it.
        corpora = sorted(corpora, key=lambda corpus: roles.get(corpus.name) is not Role.GOLD)
        self._corpora = corpora
        self._kb = kb
        self.vocabulary = corpora[0].vocabulary
        self.store = load_store(corpora)
        self.datasets = [self._make_dataset(corpus) for corpus in corpora]
        for dataset in self.datasets:
            dataset.role = roles.get(dataset.name)
        self.records = [d.make_record(self._count_triples(d.iri)) for d in self.datasets]
        self.library = Library(self.records, self.datasets, self.vocabulary)
        self.pages = Pages(self.library, Publication(), query_page="/")

    def list_caveats(self) -> list[str]:
        """The caveats of scoring the other sets against the first. Sets that do not fit raise."""
        with silence_notices():
            return check_comparable(self._corpora, self._kb)

    @cached_property
    def entities(self) -> dict[str, Entity]:
        """The entity of each link."""
        return {link: e for shown in self.library.sets for link, e in shown.entities.items()}

    def find_page(self, iri: str, set_name: str | None) -> str | None:
        """The address of the page that shows an IRI, if possible in the set of that name."""
        paths = {shown.record.iri: shown.path for shown in self.library.sets}
        if iri in self.entities:
            return BROWSE + quote(self.entities[iri].path)
        if iri in paths:
            return BROWSE + quote(paths[iri])
        if self.vocabulary.values(iri, "skos:definition") or iri in self.vocabulary.categories:
            return f"{BROWSE}{addresses.VOCABULARY}#{quote(get_local_name(iri))}"
        return self._find_in_document(iri, set_name)

    def find_anchor(self, iri: str) -> str | None:
        """The words of a span, or of an annotation's span."""
        return next(iter(self._find_values(self._find_span(iri), ns.ANCHOR)), None)

    def _make_dataset(self, original: Corpus) -> Dataset:
        # In the store, a set's IRI comes from its name, whatever its file said.
        corpus, first = original.renamed(None), self._corpora[0]
        with silence_notices():
            twins = [] if original is first else pair_if_possible(first, original)
        return Dataset(
            name=corpus.name,
            iri=corpus.iri,
            files=(),
            corpus=corpus,
            statistics=stats(corpus)[0],
            twins=twins,
        )

    def _count_triples(self, graph: str) -> int:
        return sum(1 for _ in self.store.quads_for_pattern(None, None, None, NamedNode(graph)))

    @cached_property
    def _documents(self) -> dict[str, list[ShownDocument]]:
        by_iri: dict[str, list[ShownDocument]] = {}
        for document in (d for shown in self.library.sets for d in shown.documents):
            by_iri.setdefault(document.iri, []).append(document)
        return by_iri

    def _find_in_document(self, iri: str, set_name: str | None) -> str | None:
        span = self._find_span(iri)
        units = [iri] if span != iri else self._find_values(span, ns.UNIT)
        sets = {in_set for unit in units for in_set in self._find_values(unit, ns.IN_SET)}
        context = self._find_values(span, ns.CONTEXT)[0] if sets else iri
        views = [
            v for v in self._documents.get(context, ()) if not sets or v.set.record.iri in sets
        ]
        if not views:
            return None
        chosen = next((view for view in views if view.set.record.name == set_name), views[0])
        if not sets:
            return BROWSE + quote(chosen.path)
        begin, end = (int(self._find_values(span, name)[0]) for name in (ns.BEGIN, ns.END))
        return f"{BROWSE}{quote(chosen.path)}#{format_fragment(begin, end)}"

    def _find_span(self, iri: str) -> str:
        """The span of an annotation. For anything else it is the IRI itself."""
        predicate = NamedNode(read_value(ns.UNIT))
        quads = self.store.quads_for_pattern(None, predicate, NamedNode(iri), DefaultGraph())
        return next((read_value(str(quad.subject)) for quad in quads), iri)

    def _find_values(self, iri: str, predicate: str) -> list[str]:
        terms = NamedNode(iri), NamedNode(read_value(predicate))
        quads = self.store.quads_for_pattern(*terms, None, DefaultGraph())
        return [getattr(quad.object, "value", "") for quad in quads]
