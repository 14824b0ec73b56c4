"""Sending one query to an endpoint through SPARQLWrapper, and reading the one response."""

from collections.abc import Sequence
from typing import cast

import SPARQLWrapper
from pyoxigraph import RdfFormat, Triple, parse
from requests import Response

from nifcat.runtime.errors import ServiceError
from nifcat.runtime.network import redact_url
from nifcat.runtime.retries import TransientError
from nifcat.sparql.answers import Answer
from nifcat.sparql.connection import Connection
from nifcat.sparql.syntax import list_dataset, split_query


class _ConnectedWrapper(SPARQLWrapper.SPARQLWrapper):
    """SPARQLWrapper, with its requests carried by a `Connection`.

    By itself it uses urllib's process-wide opener. That follows a redirect and sends the
    credentials along, and SPARQLWrapper replaces it for the whole program to use Digest.
    """

    def __init__(self, url: str, connection: Connection) -> None:
        super().__init__(url, agent=connection.user_agent)
        self._connection = connection
        self.setMethod(SPARQLWrapper.POST)
        self.setOnlyConneg(True)

    def _parseQueryType(self, query: str) -> str:
        # SPARQLWrapper searches for any keyword, and would send a query as an update if it first
        # met "add" or "delete" in a comment or a name.
        form = split_query(query).form
        return form if form in ("ASK", "CONSTRUCT", "DESCRIBE") else "SELECT"

    def _query(self) -> tuple[Response, str]:  # type: ignore[override]
        request = self._createRequest()
        body, headers = cast(bytes, request.data), dict(request.header_items())
        return self._connection.post(self.endpoint, body, headers=headers), self.returnFormat


class QueryClient:
    """Asks one query URL. An answer may be cut at the server's row cap; see `paging`."""

    def __init__(self, url: str, connection: Connection) -> None:
        self._url = url
        self._connection = connection

    def __str__(self) -> str:
        return redact_url(self._url)

    def fetch_page(self, query: str, graphs: Sequence[str] = ()) -> Answer:
        """Run a SELECT or an ASK. If `graphs` are given, the query sees only them."""
        response = self._send(query, graphs)
        try:
            return Answer.of_json(response.content)
        except (ValueError, KeyError, TypeError):
            raise TransientError(f"{self} did not answer with whole SPARQL results.") from None

    def fetch_triples(self, query: str, graphs: Sequence[str] = ()) -> list[Triple]:
        """Run a CONSTRUCT or a DESCRIBE. If `graphs` are given, the query sees only them."""
        content = self._send(query, graphs).content
        try:
            return [quad.triple for quad in parse(content, RdfFormat.TURTLE, lenient=True)]
        except SyntaxError:
            raise ServiceError(f"{self} did not answer with whole RDF.") from None

    def identify_server(self) -> str:
        """Ask what software answers. The result is empty if it does not say."""
        headers = self._send("ASK {}", ()).headers
        return "Fuseki" if "Fuseki-Request-Id" in headers else headers.get("Server", "")

    def _send(self, query: str, graphs: Sequence[str]) -> Response:
        wrapper = _ConnectedWrapper(self._url, self._connection)
        wrapper.setQuery(query)
        for graph in graphs:
            wrapper.addParameter("default-graph-uri", graph)
            wrapper.addParameter("named-graph-uri", graph)
        # Oxigraph with --union-default-graph ignores FROM, but obeys these parameters.
        for parameter, graph in () if graphs else list_dataset(query):
            wrapper.addParameter(parameter, graph)
        # SPARQLWrapper's own Accept headers also allow formats that nifcat does not read.
        if split_query(query).gives_triples:
            wrapper.addCustomHttpHeader("Accept", "application/n-triples, text/turtle;q=0.9")
        else:
            wrapper.addCustomHttpHeader("Accept", "application/sparql-results+json")
        response = cast(Response, wrapper.query().response)
        # Either of these is how Virtuoso marks the part of an answer that it found in time.
        if response.status_code == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            raise ServiceError(f"{self} ran out of time and gave only part of the answer.")
        return response
