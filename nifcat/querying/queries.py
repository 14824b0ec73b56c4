"""SPARQL over sets, in files or on an endpoint."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple, Unpack

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.corpus.model import Corpus
from nifcat.corpus.pairing import check_names, twins
from nifcat.corpus.vocabulary import Vocabulary, load_default_vocabulary
from nifcat.formats.builder import parse_number
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_sets
from nifcat.formats.source import Source
from nifcat.rdf import turtle
from nifcat.rdf.terms import format_decimal, format_iri, format_literal
from nifcat.runtime.errors import SettingError
from nifcat.runtime.feedback import notify, track_step
from nifcat.runtime.memory import pause_collector
from nifcat.scoring.comparison import Comparison
from nifcat.scoring.settings import Settings
from nifcat.scoring.signature import Gold
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer

_NAMED = Path(__file__).with_name("named")
_PARAMETER = re.compile(r"(VALUES \?(\w+) \{ )(\S+)( \})")


class NamedQuery(NamedTuple):
    """A query that ships with nifcat. Its text runs as it is in any SPARQL client."""

    name: str
    question: str
    text: str

    @property
    def parameters(self) -> dict[str, str]:
        return {found[2]: found[3] for found in _PARAMETER.finditer(self.text)}


def named_queries() -> dict[str, NamedQuery]:
    """The queries that ship with nifcat, by name."""
    texts = {file.stem: file.read_text("utf-8") for file in sorted(_NAMED.glob("*.rq"))}
    return {
        name: NamedQuery(name, text[2 : text.index("\n")], text) for name, text in texts.items()
    }


def query_text(query: str, bind: Mapping[str, str], vocabulary: Vocabulary | None = None) -> str:
    """The SPARQL for a query's name, a file or text, with its `VALUES ?name { … }` filled in."""
    if query in (named := named_queries()):
        text = named[query].text
    elif re.search(r"[{<]|^\s*DESCRIBE\s", query, re.IGNORECASE):
        text = query
    elif Path(query).suffix or Path(query).exists():
        text = Source(Path(query)).text()
    else:
        raise SettingError(
            f"{query} is not a named query, a file or SPARQL. See nifcat query --list."
        )
    if unknown := bind.keys() - {found[2] for found in _PARAMETER.finditer(text)}:
        raise SettingError(f"this query has no parameter {min(unknown)}. See nifcat query --list.")

    if not 0 <= (parse_number(bind.get("alpha", 0)) or 0) <= 1:
        raise SettingError("alpha must lie between 0 and 1.")

    def filled(found: re.Match[str]) -> str:
        known = vocabulary or load_default_vocabulary()
        value = _term(bind[found[2]], found[3], known) if found[2] in bind else found[3]
        return found[1] + value + found[4]

    return syntax.add_prefixes(_PARAMETER.sub(filled, text))


def _term(value: str, default: str, vocabulary: Vocabulary) -> str:
    """The value as a term of the same kind as the parameter's default."""
    if default.startswith('"'):
        return format_literal(value)
    if not default[0].isdigit():
        return format_iri(vocabulary.require(value))
    if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", value):
        raise SettingError(f"{value!r} is not a number.")
    return format_decimal(float(value))


def load_store(
    corpora: Sequence[Corpus], default_graph: bool = True, named_graphs: bool = True
) -> Store:
    """Each set and the vocabulary as a named graph, and all of them merged as the default graph."""
    check_names([corpus.name for corpus in corpora])
    store = Store()
    graphs = {name: [text] for name, text in corpora[0].vocabulary.graphs().items()}
    for corpus in corpora:
        named = corpus.renamed(None)
        graphs[named.iri] = list(to_turtle(named, twins(corpora[0], corpus), name_blanks=True))
    with track_step("Loading"):
        for name, pieces in graphs.items():
            for graph in compress([None, NamedNode(name)], [default_graph, named_graphs]):
                store.load(
                    turtle.open_stream(pieces), RdfFormat.TURTLE, to_graph=graph, lenient=True
                )
    return store


def query(
    query: str,
    *sets: SetLike,
    endpoint: str | None = None,
    bind: Mapping[str, str] | None = None,
    **options: Unpack[ReadOptions],
) -> Answer:
    """Run a named query, a `.rq` file or SPARQL text, with the usual prefixes declared.

    On an `endpoint`, the sets are names; with none, the query sees every set that nifcat published
    there. A named query takes the first set for the gold standard, unless `bind` says otherwise.
    """
    reading = start_reading(options)
    bind, named = dict(bind or {}), named_queries().get(query)
    text = query_text(query, bind, reading.vocabulary)
    if syntax.split_query(text).form not in ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"):
        raise SettingError(
            "a query starts with SELECT, ASK, CONSTRUCT or DESCRIBE, after its prefixes."
        )
    if endpoint:
        return _on_endpoint(endpoint, named, text, [*map(str, sets)], bind, reading.vocabulary)
    if not sets:
        raise SettingError("give at least one set to query, or --endpoint URL.")
    with pause_collector():
        compares = named is not None and "gold" in named.parameters
        corpora = read_sets(sets, options, gold_first=compares and "gold" not in bind)
        if compares:
            gold = corpora.pop(_gold_among([corpus.name for corpus in corpora], bind))
            Comparison(gold, corpora, Settings(), reading.wiki).check()
            _warn(Gold(gold.name, "", gold.suggestions))
            corpora.insert(0, gold)
            text = query_text(query, bind | {"gold": gold.name}, reading.vocabulary)
        store = load_store(corpora, not named, syntax.names_graphs(text))
    try:
        with track_step("Querying"):
            return Answer.of(store.query(text))
    except (SyntaxError, RuntimeError, OSError) as error:
        raise SettingError(f"this query cannot be run: {str(error)[:300]}") from None


def _gold_among(names: list[str], bind: Mapping[str, str]) -> int:
    gold = bind.get("gold") or names[0]
    if gold not in names or len(names) < 2:
        raise SettingError(
            f"this query needs a gold standard called {gold}, and at least one system."
        )
    return names.index(gold)


def _warn(gold: Gold) -> None:
    for caveat in gold.caveats():
        notify(caveat)


def _on_endpoint(
    url: str,
    named: NamedQuery | None,
    text: str,
    names: list[str],
    bind: dict[str, str],
    vocabulary: Vocabulary,
) -> Answer:
    from nifcat.scoring.remote import check_pair
    from nifcat.sparql.endpoint import Endpoint

    endpoint = Endpoint(url)
    # A user's query that names its own graphs may look anywhere, unless sets were given.
    if not (names or named) and syntax.names_graphs(text):
        return endpoint.query(text)
    sets = endpoint.find(names, vocabulary.graphs()) if names else endpoint.sets()
    if named:
        check_names([row["name"] for row in sets])
    if named and "gold" in named.parameters:
        bind = bind if names else {"gold": "gold"} | bind
        gold = sets[_gold_among([row["name"] for row in sets], bind)]
        for system in (row for row in sets if row is not gold):
            check_pair(endpoint, gold, system)
        _warn(Gold.published(gold))
        text = query_text(named.name, bind | {"gold": gold["name"]}, vocabulary)
    modules = [row["module"] for row in sets if "module" in row]
    graphs = dict.fromkeys([*(row["graph"] for row in sets), *vocabulary.graphs(), *modules])
    return endpoint.query(text, list(graphs) if sets else [])
