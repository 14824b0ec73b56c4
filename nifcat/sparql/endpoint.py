"""A SPARQL endpoint: its addresses, the sets that it holds, and reading and writing there."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nifcat.corpus.naming import read_set_name, strip_version
from nifcat.runtime.errors import SettingError
from nifcat.runtime.network import check_url, redact_url
from nifcat.sparql.answers import Answer
from nifcat.sparql.connection import Connection
from nifcat.sparql.paging import fetch_all_solutions, fetch_all_triples
from nifcat.sparql.protocol import QueryClient
from nifcat.sparql.queries import Row
from nifcat.sparql.syntax import split_query


class WriteUrls(NamedTuple):
    update: str
    """For SPARQL Update."""
    store: str
    """For the Graph Store Protocol."""


class Endpoint:
    """A triplestore, by its query URL. Credentials come from the environment or ~/.netrc.

    `update_url` and `store_url` are needed only to publish to a store that nifcat does not know.
    """

    def __init__(
        self, url: str, update_url: str | None = None, store_url: str | None = None
    ) -> None:
        self.url = check_url(url)
        self._update_url = check_url(update_url) if update_url else None
        self._store_url = check_url(store_url) if store_url else None
        self._connection = Connection()
        self._client = QueryClient(url, self._connection)

    def __str__(self) -> str:
        return redact_url(self.url)

    def __repr__(self) -> str:
        return f"<Endpoint {self}>"

    def __reduce__(self) -> tuple[type["Endpoint"], tuple[str, str | None, str | None]]:
        """Pickle only the addresses, so that no credentials are saved."""
        return type(self), (self.url, self._update_url, self._store_url)

    @cached_property
    def is_virtuoso(self) -> bool:
        return "virtuoso" in self._client.identify_server().lower()

    def query(self, query: str, graphs: Sequence[str] = ()) -> Answer:
        """Return the whole answer. If `graphs` are given, the query sees only them."""
        if split_query(query).gives_triples:
            return Answer(triples=fetch_all_triples(self._client, query, graphs))
        return fetch_all_solutions(self._client, query, graphs)

    def select(self, query: str) -> list[Row]:
        """Return all the solutions of a SELECT, as plain strings by variable."""
        return self.query(query).rows

    def sets(self) -> list[Row]:
        """List the graph, name and fingerprint of each set that nifcat published here."""
        return self.select(Path(__file__).with_name("sets.rq").read_text("utf-8"))

    def find(self, names: Sequence[str], vocabulary: Collection[str]) -> list[Row]:
        """Find the sets with these names or IRIs.

        `vocabulary` names the graphs of the caller's vocabulary. A set that was published with
        another one is refused.
        """
        sets, found = self.sets(), []
        for name in names:
            row = self._find_one(name, sets)
            if "module" in row and row["module"] not in vocabulary:
                raise SettingError(
                    f"{name} was published with other categories. Pass the same --vocabulary."
                )
            found.append(row)
        return found

    def find_graph(self, name: str) -> str:
        """The IRI of the set with this name or IRI, whatever its vocabulary."""
        return self._find_one(name, self.sets())["graph"]

    def update(self, text: str, retry: bool = True) -> None:
        """Run a SPARQL update. Pass `retry=False` if running it twice could do harm."""
        self._connection.post(self._write_urls.update, {"update": text}, retry=retry)

    def append(self, graph: str, turtle: bytes) -> None:
        """Add triples to a named graph."""
        self._connection.post(
            self._write_urls.store,
            turtle,
            params={"graph": graph},
            headers={"Content-Type": "text/turtle"},
        )

    def _find_one(self, name: str, sets: list[Row]) -> Row:
        matches = [row for row in sets if name in (row["name"], row["graph"])]
        # A name without its version will do while the store has only one version.
        matches = matches or [row for row in sets if name in _list_series_names(row["graph"])]
        if len(matches) > 1:
            has_versions = len({row["name"] for row in matches}) == len(matches)
            choices = " or ".join(row["name" if has_versions else "graph"] for row in matches)
            raise SettingError(f"{self} has several sets called {name}. Say {choices}.")
        if not matches:
            there = ", ".join(row["name"] for row in sets) or "none; run nifcat publish first"
            raise SettingError(f"{self} has no set called {name}. It has {there}.")
        return matches[0]

    @cached_property
    def _write_urls(self) -> WriteUrls:
        if self._update_url and self._store_url:
            return WriteUrls(self._update_url, self._store_url)
        usual = find_write_urls(self.url, self._client.identify_server())
        if usual is None:
            raise SettingError(
                f"{self} does not say what software it is, so nifcat cannot tell where to write. "
                "Pass --update-url and --store-url."
            )
        return WriteUrls(self._update_url or usual.update, self._store_url or usual.store)


def _list_series_names(graph: str) -> tuple[str, str]:
    return strip_version(graph), read_set_name(strip_version(graph))


def connect(endpoint: Endpoint | str) -> Endpoint:
    """Return the endpoint itself, or the one at this query URL."""
    return Endpoint(endpoint) if isinstance(endpoint, str) else endpoint


def find_write_urls(query_url: str, server: str) -> WriteUrls | None:
    """The addresses that go with a query URL in a known store. `server` is its `Server` header.

    A path such as `/sparql` says too little, and an update must not be sent to a guess.
    """
    url, server = redact_url(query_url).rstrip("/"), server.lower()
    stem, _, last = url.rpartition("/")
    if "oxigraph" in server:
        return WriteUrls(f"{stem}/update", f"{stem}/store")
    if "virtuoso" in server:
        return WriteUrls(f"{stem}/sparql-auth", f"{stem}/sparql-graph-crud-auth")
    if "fuseki" in server:
        dataset = stem if last in ("query", "sparql") else url
        return WriteUrls(f"{dataset}/update", f"{dataset}/data")
    if stem.endswith("/repositories"):  # The paths of RDF4J's protocol, which GraphDB speaks
        return WriteUrls(f"{url}/statements", f"{url}/rdf-graphs/service")
    return None
