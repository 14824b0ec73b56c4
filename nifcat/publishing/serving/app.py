"""The routes: the SPARQL 1.1 Protocol, VoID, a query page, and a page or RDF for each IRI."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from flask import Flask, Response, request
from pyoxigraph import NamedNode, QueryResultsFormat, RdfFormat, Triple, parse, serialize
from werkzeug.datastructures import MIMEAccept
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    NotAcceptable,
    NotFound,
    RequestEntityTooLarge,
    UnsupportedMediaType,
)

from nifcat.corpus.model import Corpus
from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.publishing.serving.resources import Resource, Term
from nifcat.publishing.serving.sandbox import Limits, run_query
from nifcat.publishing.vocabulary_page import render_vocabulary
from nifcat.querying.printing import TABLE_ROWS, cell
from nifcat.querying.queries import load_store, named_queries, query_text
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import PREFIXES
from nifcat.rdf.terms import is_iri, repair_iri
from nifcat.runtime.feedback import pluralize
from nifcat.scoring.statistics import stats
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer

F = TypeVar("F")

_RESULTS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
_RDF = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
}
_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST, OPTIONS",
    "Access-Control-Allow-Headers": "Accept, Content-Type",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept",
}
_FORMATS = "SPARQL_Results_JSON SPARQL_Results_XML SPARQL_Results_CSV SPARQL_Results_TSV"
_FORMATS += " Turtle N-Triples RDF_XML JSON-LD"


def _negotiated(offers: Mapping[str, F]) -> tuple[str, F]:
    # A parameter such as charset changes nothing here, and would keep a type from matching.
    accepted = MIMEAccept([(name.partition(";")[0], q) for name, q in request.accept_mimetypes])
    is_indifferent = not accepted or accepted.best == "text/html"
    chosen = next(iter(offers)) if is_indifferent else accepted.best_match(offers)
    if chosen is None:
        raise NotAcceptable(f"This answer comes as {', '.join(offers)}.")
    return chosen, offers[chosen]


def _wants_page() -> bool:
    return request.accept_mimetypes.best_match([*_RDF, "text/html"]) == "text/html"


def _rdf(triples: Iterable[Triple] | str) -> Response:
    if isinstance(triples, str):
        triples = [quad.triple for quad in parse(triples, RdfFormat.TURTLE)]
    media_type, syntax_ = _negotiated(_RDF)
    prefixes = {prefix: PREFIXES[prefix] for prefix in (*turtle.NIF_PREFIXES, "sd", "void")}
    return Response(serialize(triples, format=syntax_, prefixes=prefixes), mimetype=media_type)


def _endpoint() -> str:
    return repair_iri(request.host_url + "sparql")


class Site:
    def __init__(self, corpora: Sequence[Corpus], limits: Limits) -> None:
        self._store = load_store(corpora)
        self._limits = limits
        self._vocabulary = corpora[0].vocabulary
        self._datasets = []
        for corpus in (original.renamed(None) for original in corpora):
            dataset = Dataset(corpus.name, corpus.iri, (), corpus, stats(corpus)[0])
            quads = self._store.quads_for_pattern(None, None, None, NamedNode(corpus.iri))
            self._datasets.append((dataset, sum(1 for _ in quads)))

    def app(self) -> Flask:
        app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = self._limits.request_bytes
        app.add_url_rule("/", view_func=self.home, methods=["GET", "POST"])
        app.add_url_rule("/sparql", view_func=self.sparql, methods=["GET", "POST"])
        app.add_url_rule("/resource", view_func=self.resource)
        app.add_url_rule("/vocabulary", view_func=self.vocabulary)
        app.add_url_rule("/.well-known/void", view_func=self.void)

        @app.after_request
        def finish(response: Response) -> Response:
            response.headers.update(_HEADERS)
            if str(response.mimetype).endswith("xml"):
                response.set_data(turtle.escape_carriage_returns(response.get_data()))
            return response

        @app.errorhandler(HTTPException)
        def explain(error: HTTPException) -> Response:
            return Response(f"{error.description}\n", error.code, mimetype="text/plain")

        return app

    def sparql(self) -> Response | str:
        if "update" in request.values or request.mimetype == "application/sparql-update":
            raise Forbidden("This endpoint is read-only.")
        if request.mimetype == "application/sparql-query":
            queries = [request.get_data(as_text=True)]
        elif request.method == "POST" and request.mimetype != "application/x-www-form-urlencoded":
            raise UnsupportedMediaType("Send a form, or application/sparql-query.")
        else:
            queries = request.values.getlist("query")
        if not queries and request.method != "POST":
            return self.home() if _wants_page() else _rdf(self._service_description())
        if len(queries) != 1:
            raise BadRequest("Send exactly one query.")
        if syntax.split_query(queries[0]).gives_triples:
            media_type, rdf_format = _negotiated(_RDF)
            formats = QueryResultsFormat.JSON, rdf_format
        else:
            media_type, results_format = _negotiated(_RESULTS)
            formats = results_format, RdfFormat.TURTLE
        return Response(self._run(queries[0], formats), mimetype=media_type)

    def _run(self, query: str, formats: tuple[QueryResultsFormat, RdfFormat]) -> bytes:
        if len(query) > self._limits.request_bytes:
            raise RequestEntityTooLarge
        graphs = (request.values.getlist(f"{kind}-graph-uri") for kind in ("default", "named"))
        return run_query(self._store, syntax.add_prefixes(query), formats, self._limits, *graphs)

    def home(self) -> str:
        named = named_queries()
        name = request.args.get("name", "")
        query = request.values.get("query", "")
        if name in named:
            gold = {"gold": self._datasets[0][0].name} if "gold" in named[name].parameters else {}
            query = query_text(name, gold, self._vocabulary)
        shown: dict[str, object] = {"problem": None, "columns": None}
        try:
            shown |= self._table(query) if query else {}
        except HTTPException as error:
            shown["problem"] = error.description
        return render(
            "query.html",
            endpoint=_endpoint(),
            sets=[Term(dataset.name, dataset.iri) for dataset, _ in self._datasets],
            named_queries=named.values(),
            query=query or named["mentions"].text,
            **shown,
        )

    def _table(self, query: str) -> dict[str, object]:
        content = self._run(query, (QueryResultsFormat.JSON, RdfFormat.N_TRIPLES))
        if syntax.split_query(query).gives_triples:
            answer = Answer(
                triples=[q.triple for q in parse(content, RdfFormat.N_TRIPLES)]
            ).as_solutions()
        else:
            answer = Answer.of_json(content)
        if answer.truth is not None:
            return {
                "summary": "Answer",
                "columns": ["ask"],
                "rows": [[Term(str(answer.truth).lower())]],
            }
        rows = [
            [
                Term(
                    cell(row, name),
                    row[name]["value"] if row.get(name, {}).get("type") == "uri" else None,
                )
                for name in answer.variables
            ]
            for row in answer.bindings[:TABLE_ROWS]
        ]
        summary = pluralize(len(answer.bindings), "row")
        if len(rows) < len(answer.bindings):
            summary += f", the first {len(rows):,} shown"
        return {"summary": summary, "columns": answer.variables, "rows": rows}

    def resource(self) -> Response | str:
        iri = request.args.get("iri", "")
        found = Resource(self._store, NamedNode(iri)) if is_iri(iri) else None
        if found is None or not found.triples():
            raise NotFound("Nothing is known of this IRI.")
        return found.page() if _wants_page() else _rdf(found.triples())

    def vocabulary(self) -> Response | str:
        if _wants_page():
            return render_vocabulary(self._vocabulary)
        return _rdf(self._vocabulary.turtle())

    def void(self) -> Response:
        about = Publication()
        parts = [metadata.describe(d, about, size, (), _endpoint()) for d, size in self._datasets]
        catalogue = metadata.catalogue(about, [dataset for dataset, _ in self._datasets])
        return _rdf(metadata.HEADER + catalogue + "".join(parts))

    def _service_description(self) -> str:
        formats = ", ".join(f"<http://www.w3.org/ns/formats/{name}>" for name in _FORMATS.split())
        graphs = ", ".join(f"[ sd:name <{dataset.iri}> ]" for dataset, _ in self._datasets)
        clauses = ["a sd:Service", f"sd:endpoint <{_endpoint()}>", f"sd:resultFormat {formats}"]
        clauses += ["sd:supportedLanguage sd:SPARQL11Query", "sd:feature sd:UnionDefaultGraph"]
        clauses.append(f"sd:defaultDataset [ a sd:Dataset ; sd:namedGraph {graphs} ]")
        return turtle.format_prefixes(["sd"]) + turtle.format_block("[]", clauses)
