"""SPARQL over sets, in files or on an endpoint."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from pyoxigraph import NamedNode, RdfFormat, Store

from nifcat.base.feedback import step
from nifcat.base.memory import collector_paused
from nifcat.corpus.model import Corpus
from nifcat.corpus.pairing import check_names, twins
from nifcat.corpus.vocabulary import Vocabulary, default_vocabulary
from nifcat.errors import SettingError
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.policy import ReadOptions, start_reading
from nifcat.formats.reading import SetLike, read_all
from nifcat.formats.source import Source
from nifcat.rdf import turtle
from nifcat.rdf.terms import decimal, iri, literal
from nifcat.store import syntax
from nifcat.store.answers import Answer
from nifcat.store.queries import QUERIES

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
    texts = {file.stem: file.read_text("utf-8") for file in sorted(QUERIES.glob("named/*.rq"))}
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

    def filled(found: re.Match[str]) -> str:
        known = vocabulary or default_vocabulary()
        value = _term(bind[found[2]], found[3], known) if found[2] in bind else found[3]
        return found[1] + value + found[4]

    return syntax.with_prefixes(_PARAMETER.sub(filled, text))


def _term(value: str, default: str, vocabulary: Vocabulary) -> str:
    """The value as a term of the same kind as the parameter's default."""
    if default.startswith('"'):
        return literal(value)
    if not default[0].isdigit():
        return iri(vocabulary.require(value))
    if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", value):
        raise SettingError(f"{value!r} is not a number.")
    return decimal(float(value))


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
    with step("Loading"):
        for name, pieces in graphs.items():
            for graph in [*[None] * default_graph, *[NamedNode(name)] * named_graphs]:
                store.load(turtle.stream(pieces), RdfFormat.TURTLE, to_graph=graph, lenient=True)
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
    vocabulary = start_reading(options).vocabulary
    bind = dict(bind or {})
    named = named_queries().get(query)
    form = syntax.parts(query_text(query, bind, vocabulary)).form
    if form not in ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"):
        raise SettingError(
            "a query starts with SELECT, ASK, CONSTRUCT or DESCRIBE, after its prefixes."
        )

    def text_for(names: Sequence[str]) -> str:
        first = {"gold": names[0]} if names and named and "gold" in named.parameters else {}
        return query_text(query, first | bind, vocabulary)

    if endpoint:
        from nifcat.store.endpoint import Endpoint

        remote = Endpoint(endpoint)
        chosen = remote.find([str(name) for name in sets])
        graphs = [row["graph"] for row in chosen or remote.sets()]
        text = text_for([row["name"] for row in chosen])
        # A query that names its own graphs may look anywhere, unless sets were given.
        free = not sets and re.search(r"\b(GRAPH|FROM)\b", syntax.masked(text), re.IGNORECASE)
        return remote.query(text, [] if free or not graphs else [*graphs, *vocabulary.graphs()])
    if not sets:
        raise SettingError("give at least one set to query, or --endpoint URL.")
    with collector_paused():
        corpora = read_all(sets, **options)
        text = text_for([corpus.name for corpus in corpora])
        store = load_store(corpora, not named, bool(re.search("GRAPH|FROM", text, re.IGNORECASE)))
    try:
        with step("Querying"):
            return Answer.of(store.query(text))
    except (SyntaxError, RuntimeError) as error:
        raise SettingError(f"this query cannot be run: {str(error)[:300]}") from None
