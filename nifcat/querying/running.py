"""Running SPARQL over sets, in files or on an endpoint."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Unpack

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.corpus.model import Corpus
from nifcat.corpus.naming import check_set_names
from nifcat.corpus.pairing import pair_if_possible
from nifcat.entities.advice import learn_entities
from nifcat.entities.entity_files import EntityFiles
from nifcat.entities.knowledge import Knowledge
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.querying.entity_names import add_names, fetch_labels
from nifcat.querying.mistakes import explain_failure, find_misspelt_categories
from nifcat.querying.named_query import (
    NamedQuery,
    build_named_query,
    fill_in_query,
    named_queries,
    query_text,
)
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import expand
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, track_step
from nifcat.runtime.memory import pause_collector
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.evaluator import describe_gold
from nifcat.scoring.gold_facts import GoldFacts
from nifcat.scoring.query_files import leave_out_needless
from nifcat.scoring.refusals import Coverage
from nifcat.scoring.settings import Settings
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer

if TYPE_CHECKING:
    from nifcat.sparql.endpoint import Endpoint


@dataclass
class _Request:
    query: str
    """A name, a file or SPARQL text."""
    bind: dict[str, str]
    files: EntityFiles
    options: ReadOptions

    def __post_init__(self) -> None:
        self.vocabulary = start_reading(self.options).vocabulary
        self.named: NamedQuery | None = named_queries().get(self.query)
        self.compares_sets = self.named is not None and "gold" in self.named.parameters
        self.written = fill_in_query(self.query, self.bind, self.vocabulary)
        self.text = syntax.add_prefixes(self.written)

    def choose_gold(self, names: list[str], default: str) -> int:
        """The index of the gold standard among the sets. The text then names it."""
        gold = self.bind.get("gold") or default
        versions = [name for name in names if name.startswith(f"{gold}@")]
        if gold not in names and len(versions) == 1:
            gold = versions[0]
        if gold not in names or len(names) < 2:
            raise SettingError(
                f"this query needs a gold standard called {gold}, and at least one system."
            )
        self.bind["gold"] = gold
        self.text = query_text(self.query, self.bind, self.vocabulary)
        return names.index(gold)

    def drop_needless_lines(self, store: Store) -> None:
        """Shorten a query that compares sets by what can match nothing in this store."""

        def is_used(term: str) -> bool:
            return any(store.quads_for_pattern(None, NamedNode(expand(term)), None))

        shortened = build_named_query(self.query, leave_out_needless(is_used))
        self.text = query_text(shortened.text, self.bind, self.vocabulary)


def query(
    query: str,
    *sets: SetLike,
    endpoint: "Endpoint | str | None" = None,
    bind: Mapping[str, str] | None = None,
    **options: Unpack[EntityOptions],
) -> Answer:
    """Run a named query, a `.rq` file or SPARQL text, with the usual prefixes declared.

    On an `endpoint`, the sets are names; with none, the query sees every set that nifcat published
    there. A named query takes the first set for the gold standard, unless `bind` says otherwise.
    """
    request = _Request(query, dict(bind or {}), *split_entity_options(options))
    if syntax.split_query(request.text).form not in ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"):
        raise SettingError(
            "a query starts with SELECT, ASK, CONSTRUCT or DESCRIBE, after its prefixes."
        )
    _announce(find_misspelt_categories(request.written, request.vocabulary))
    if endpoint:
        return _run_on_endpoint(request, endpoint, list(map(str, sets)))
    if not sets:
        raise SettingError("give at least one set to query, or --endpoint URL.")
    with pause_collector():
        return _run_here(request, _read_sets(request, sets))


def _read_sets(request: _Request, sets: Sequence[SetLike]) -> list[Corpus]:
    """The sets, with the gold standard first."""
    options = request.options
    starts_with_gold = request.compares_sets and "gold" not in request.bind
    located = locate_all(sets, options, "gold" if starts_with_gold else "unknown")
    if not request.compares_sets:
        return read_located(located, options, "first")
    if "gold" in request.bind:
        located.insert(0, located.pop(request.choose_gold([item.name for item in located], "")))
    return read_located(located, options, "gold")


def _run_here(request: _Request, corpora: list[Corpus]) -> Answer:
    """Run the query on the embedded store. One that compares sets checks first that they fit."""
    knowledge = learn_entities(corpora, request.files, request.options)
    corpora = list(map(knowledge.describe, corpora))
    if request.compares_sets:
        request.choose_gold([corpus.name for corpus in corpora], default=corpora[0].name)
        _announce(check_comparable(corpora, start_reading(request.options).kb))
    store = load_store(
        corpora,
        default_graph=not request.named,
        named_graphs=syntax.names_graphs(request.text),
        with_spans=not request.named or " nif:" in request.text,
    )
    if request.compares_sets:
        request.drop_needless_lines(store)
    try:
        with track_step("Querying"):
            return add_names(Answer.of(store.query(request.text)), knowledge)
    except (SyntaxError, RuntimeError, OSError) as error:
        raise SettingError(explain_failure(str(error), request.written)) from None


def load_store(
    corpora: Sequence[Corpus],
    *,
    default_graph: bool = True,
    named_graphs: bool = True,
    with_spans: bool = True,
) -> Store:
    """Each set and the vocabulary as a named graph, and all of them merged as the default graph.

    The spans are half of the triples, and a query that uses no term of NIF can do without them.
    """
    check_set_names([corpus.name for corpus in corpora])
    first = corpora[0]
    graphs = {name: [text] for name, text in first.vocabulary.graphs().items()}
    for corpus in corpora:
        named = corpus.renamed(None)
        twins = [] if corpus is first else pair_if_possible(first, corpus)
        graphs[named.iri] = list(to_turtle(named, twins, name_blanks=True, with_spans=with_spans))
    store = Store()
    with track_step("Loading"):
        for name, pieces in graphs.items():
            targets: list[NamedNode | None] = [None] if default_graph else []
            targets += [NamedNode(name)] if named_graphs else []
            for graph in targets:
                store.load(
                    turtle.open_stream(pieces), RdfFormat.TURTLE, to_graph=graph, lenient=True
                )
    return store


def check_comparable(corpora: Sequence[Corpus], kb: str) -> list[str]:
    """Raise unless the later sets can be scored against the first, and return the caveats."""
    gold, *systems = corpora
    if not systems:
        raise SettingError("this query needs a gold standard, and at least one system.")
    comparison = Comparison(gold, systems, Settings(), kb)
    return _list_caveats(describe_gold(comparison), comparison.coverages)


def _list_caveats(gold: GoldFacts, coverages: Iterable[Coverage]) -> list[str]:
    of_systems = (coverage.list_caveats(by_corpus=False) for coverage in coverages)
    return list(chain(gold.list_caveats(), *of_systems))


def _announce(caveats: list[str]) -> None:
    """The answer to a query has no place for them, so they are notices."""
    for caveat in caveats:
        notify(caveat)


def _run_on_endpoint(request: _Request, endpoint: "Endpoint | str", names: list[str]) -> Answer:
    # The libraries for the network take long to load.
    from nifcat.scoring.published import PublishedComparison
    from nifcat.scoring.published_sets import are_joined_alike
    from nifcat.sparql.endpoint import connect
    from nifcat.sparql.fetching import fetch_corpus
    from nifcat.sparql.mirror import run_nested_queries

    store, vocabulary, files = connect(endpoint), request.vocabulary, request.files
    # A user's query that names its own graphs may look anywhere, unless sets were given.
    if not (names or request.named or files.paths) and syntax.names_graphs(request.text):
        return store.query(request.text)
    sets = store.find(names, vocabulary.graphs()) if names else store.sets()
    set_names = [about["name"] for about in sets]
    if request.named:
        if not sets:
            raise SettingError(f"{store} has no set that nifcat published.")
        check_set_names(set_names)
    if request.compares_sets:
        sets.insert(0, sets.pop(request.choose_gold(set_names, set_names[0] if names else "gold")))
    if sets and (files.labels or (files.signature and not are_joined_alike(sets, files.signature))):
        # The store does not know what the files say, so the sets are queried here.
        return _run_here(request, [fetch_corpus(store, about, request.options) for about in sets])
    modules = [about["module"] for about in sets if "module" in about]
    graphs = list(dict.fromkeys([*(a["graph"] for a in sets), *vocabulary.graphs(), *modules]))
    if request.compares_sets:
        comparison = PublishedComparison(store, sets[0], sets[1:], vocabulary)
        _announce(_list_caveats(comparison.describe_gold(), comparison.coverages))
        answer = run_nested_queries(store, [request.text], graphs)[0]
    else:
        answer = store.query(request.text, graphs if sets else [])
    in_store = fetch_labels(store, answer, graphs) if sets else {}
    knowledge = Knowledge(EntityFiles(entities=files.entities), (), "en", described=[in_store])
    return add_names(answer, knowledge)
