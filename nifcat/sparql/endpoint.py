"""A SPARQL endpoint: its addresses, its sets, and answers that are whole or refused."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from pyoxigraph import RdfFormat, Store, Triple, parse
from requests import Response

from nifcat.rdf.terms import format_iri, format_literal
from nifcat.runtime.errors import ServiceError, SettingError
from nifcat.runtime.feedback import track_step
from nifcat.runtime.network import check_url, redact_url
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer, Binding
from nifcat.sparql.http import Connection
from nifcat.sparql.queries import Row

_JSON = "application/sparql-results+json"
_ROW_CAP = "X-SPARQL-MaxRows"


def write_urls(query_url: str, server: str) -> tuple[str, str] | None:
    """The update and Graph Store URLs that go with a query URL, given the `Server` header."""
    url = redact_url(query_url).rstrip("/")
    stem, _, last = url.rpartition("/")
    at_root = not urlsplit(stem).path
    if stem.endswith("/repositories"):
        return f"{url}/statements", f"{url}/rdf-graphs/service"
    if "oxigraph" in server.lower() or (last == "query" and at_root):
        return f"{stem}/update", f"{stem}/store"
    if "virtuoso" in server.lower() or (last in ("sparql", "sparql-auth") and at_root):
        return f"{stem}/sparql-auth", f"{stem}/sparql-graph-crud-auth"
    if last in ("query", "sparql"):
        return f"{stem}/update", f"{stem}/data"
    return (f"{url}/update", f"{url}/data") if "fuseki" in server.lower() else None


class Endpoint:
    """A triplestore, by its query URL. Credentials come from the environment."""

    def __init__(
        self, url: str, update_url: str | None = None, store_url: str | None = None
    ) -> None:
        self.url = check_url(url)
        self._given = [url and check_url(url) for url in (update_url, store_url)]
        self._connection = Connection()

    def __str__(self) -> str:
        return redact_url(self.url)

    @cached_property
    def _write_urls(self) -> list[str]:
        headers = self._ask("ASK {}", _JSON).headers
        server = "Fuseki" if "Fuseki-Request-Id" in headers else headers.get("Server", "")
        usual = write_urls(self.url, server) or (None, None)
        urls = [
            url for given, guess in zip(self._given, usual, strict=True) if (url := given or guess)
        ]
        if len(urls) < 2:
            raise SettingError(
                f"cannot tell how to write to {self}. Pass --update-url and --store-url."
            )
        return urls

    def update(self, text: str, retry: bool = True) -> None:
        self._connection.post(self._write_urls[0], retry, data={"update": text})

    def append(self, graph: str, turtle: bytes) -> None:
        headers = {"Content-Type": "text/turtle"}
        self._connection.post(
            self._write_urls[1], params={"graph": graph}, data=turtle, headers=headers
        )

    def sets(self) -> list[Row]:
        """The graph, name and fingerprint of each set that nifcat published here."""
        return self.select(Path(__file__).with_name("sets.rq").read_text("utf-8"))

    def find(self, names: Sequence[str], vocabulary: Collection[str]) -> list[Row]:
        """The sets with these names or IRIs. `vocabulary` is the graphs of the one in use."""
        sets, found = self.sets(), []
        for name in names:
            matches = [row for row in sets if name in (row["name"], row["graph"])]
            if len(matches) > 1:
                graphs = " or ".join(row["graph"] for row in matches)
                raise SettingError(f"{self} has several sets called {name}. Say {graphs}.")
            if not matches:
                there = ", ".join(row["name"] for row in sets) or "none; run nifcat publish first"
                raise SettingError(f"{self} has no set called {name}. It has {there}.")
            if "module" in matches[0] and matches[0]["module"] not in vocabulary:
                raise SettingError(
                    f"{name} was published with other categories. Pass the same --vocabulary."
                )
            found += matches
        return found

    def select(self, query: str) -> list[Row]:
        return self.query(query).rows

    def query(self, query: str, graphs: Sequence[str] = ()) -> Answer:
        """The whole answer. If `graphs` are given, the query sees only them."""
        prologue, form, body = parts = syntax.split_query(query)
        if parts.gives_triples:
            return Answer(triples=self._triples(prologue, form, body, graphs))
        answer, cap = self._solutions(query, graphs)
        if cap:
            answer.bindings = self._paged(prologue, body, answer.variables, cap, graphs)
        return answer

    def _ask(self, query: str, accept: str, graphs: Sequence[str] = ()) -> Response:
        form = {"query": query, "default-graph-uri": graphs, "named-graph-uri": graphs}
        response = self._connection.post(self.url, data=form, headers={"Accept": accept})
        if response.status_code == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            raise ServiceError(f"{self} ran out of time and gave only part of the answer.")
        return response

    def _solutions(self, query: str, graphs: Sequence[str]) -> tuple[Answer, int]:
        """The server's answer, and its row cap if the answer reached that."""
        response = self._ask(query, _JSON, graphs)
        try:
            answer = Answer.of_json(response.content)
            cap = int(response.headers.get(_ROW_CAP, 0))
        except (ValueError, KeyError, TypeError):
            raise ServiceError(f"{self} did not answer with whole SPARQL results.") from None
        return answer, cap if len(answer.bindings) >= cap else 0

    def _paged(
        self, prologue: str, body: str, variables: list[str], cap: int, graphs: Sequence[str]
    ) -> list[Binding]:
        dataset, select = syntax.split_dataset(body)

        def around(head: str, inner: str, tail: str = "") -> Answer:
            query = f"{prologue}\nSELECT {head} {dataset} WHERE {{ {{ {inner}\n}} }} {tail}"
            return self._solutions(query, graphs)[0]

        columns = " ".join(f"?{name}" for name in variables)
        total, distinct = (
            int(around("(COUNT(*) AS ?_rows)", inner).rows[0]["_rows"])
            for inner in (select, f"SELECT DISTINCT {columns} WHERE {{ {{ {select}\n}} }}")
        )
        bindings: list[Binding] = []
        with track_step("Paging", total) as paging:
            for offset in range(0, total, cap):
                paging.done = offset
                bindings += around(columns, select, f"OFFSET {offset} LIMIT {cap}").bindings
        # A server need not keep one order from page to page, so the pages are checked.
        if (len(bindings), len({json.dumps(b, sort_keys=True) for b in bindings})) != (
            total,
            distinct,
        ):
            raise ServiceError(
                f"{self} cuts answers at {cap:,} rows, and its pages do not add up to the "
                f"{total:,} rows of this one. Add an ORDER BY, or narrow the query."
            )
        return bindings

    def _triples(self, prologue: str, form: str, body: str, graphs: Sequence[str]) -> list[Triple]:
        response = self._ask(prologue + body, "application/n-triples, text/turtle;q=0.9", graphs)
        try:
            triples = [q.triple for q in parse(response.content, RdfFormat.TURTLE, lenient=True)]
        except SyntaxError:
            raise ServiceError(f"{self} did not answer with whole RDF.") from None
        # Virtuoso cuts a graph with no sign, at one triple over the cap that a SELECT reveals.
        probe = f"SELECT (1 AS ?one) WHERE {{ ?s ?p ?o . ?a ?b ?c }} LIMIT {len(triples)}"
        cap = self._solutions(probe, ())[1] if len(triples) >= 10 else 0
        if not cap or len(triples) > cap + 1:
            return triples
        if form == "DESCRIBE":
            raise ServiceError(f"{self} cut the answer short. Use CONSTRUCT, which can be paged.")
        template, selection = syntax.split_construct(body)
        solutions = self.query(f"{prologue}\nSELECT * {selection}", graphs)
        rows = "\n".join(
            f"({' '.join(_term(binding.get(name)) for name in solutions.variables)})"
            for binding in solutions.bindings
        )
        values = f"VALUES ({' '.join(f'?{name}' for name in solutions.variables)}) {{ {rows} }}"
        built = Answer.of(Store().query(f"{prologue}\nCONSTRUCT {template} WHERE {{ {values} }}"))
        return list(dict.fromkeys(built.triples or ()))


def connect(endpoint: Endpoint | str) -> Endpoint:
    """The endpoint itself, or the one at this query URL."""
    return Endpoint(endpoint) if isinstance(endpoint, str) else endpoint


def _term(term: dict[str, str] | None) -> str:
    if term is None:
        return "UNDEF"
    if term["type"] != "literal":
        # VALUES cannot hold a blank node. Virtuoso labels them with IRIs, which serve as well.
        return format_iri(term["value"])
    text = format_literal(term["value"], term.get("xml:lang"))
    return f"{text}^^{format_iri(term['datatype'])}" if "datatype" in term else text
