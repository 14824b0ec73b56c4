"""The routes: the SPARQL 1.1 Protocol, VoID, a query page, and a page or RDF for each IRI."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Flask, Response, request
from pyoxigraph import NamedNode, QueryResultsFormat, RdfFormat, parse
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    UnsupportedMediaType,
)

from nifcat.corpus.model import Corpus
from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.datasets import Dataset
from nifcat.publishing.publication import Publication
from nifcat.publishing.serving.limits import Limits
from nifcat.publishing.serving.negotiation import (
    RDF_FORMATS,
    RESULTS_FORMATS,
    choose_media_type,
    respond_with_triples,
    respond_with_turtle,
    wants_page,
)
from nifcat.publishing.serving.origins import OriginPolicy
from nifcat.publishing.serving.resource_page import Resource, ShownTerm
from nifcat.publishing.serving.sandbox import QueryRequest, run_query
from nifcat.publishing.vocabulary_page import render_vocabulary
from nifcat.querying.answer_formats import TABLE_ROWS, format_value
from nifcat.querying.named_query import NamedQuery, named_queries, query_text
from nifcat.querying.running import check_comparable, load_store
from nifcat.rdf import turtle
from nifcat.rdf.terms import is_iri, repair_iri
from nifcat.runtime.errors import NifcatError
from nifcat.runtime.feedback import pluralize, silence_notices
from nifcat.scoring.statistics import stats
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer, Binding

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept",
}
_W3C_FORMAT_NAMES = (
    "SPARQL_Results_JSON",
    "SPARQL_Results_XML",
    "SPARQL_Results_CSV",
    "SPARQL_Results_TSV",
    "Turtle",
    "N-Triples",
    "RDF_XML",
    "JSON-LD",
)


class _AnswerTable(NamedTuple):
    """An answer as the query page shows it."""

    summary: str
    columns: list[str]
    rows: list[list[ShownTerm]]


def create_app(
    corpora: Sequence[Corpus], limits: Limits, origins: OriginPolicy, wiki: str
) -> Flask:
    """Load the sets into a store, and route requests to it. `wiki` is that of bare titles."""
    views = _Views(corpora, limits, wiki)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = limits.request_bytes
    app.add_url_rule("/", view_func=views.show_query_page, methods=["GET", "POST"])
    app.add_url_rule("/sparql", view_func=views.answer_protocol, methods=["GET", "POST"])
    app.add_url_rule("/resource", view_func=views.show_resource)
    app.add_url_rule("/vocabulary", view_func=views.show_vocabulary)
    app.add_url_rule("/.well-known/void", view_func=views.describe_sets)
    app.before_request(origins.check_request)

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if str(response.mimetype).endswith("xml"):
            response.set_data(turtle.escape_carriage_returns(response.get_data()))
        return origins.add_headers(response)

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        return Response(f"{error.description}\n", error.code, mimetype="text/plain")

    return app


class _Views:
    """The served sets, with a public method for each route."""

    def __init__(self, corpora: Sequence[Corpus], limits: Limits, wiki: str) -> None:
        self._corpora = corpora
        self._wiki = wiki
        self._store = load_store(corpora)
        self._limits = limits
        self._vocabulary = corpora[0].vocabulary
        # In the store, a set's IRI comes from its name, whatever its file said.
        renamed = [corpus.renamed(None) for corpus in corpora]
        datasets = (
            Dataset(name=c.name, iri=c.iri, files=(), corpus=c, statistics=stats(c)[0])
            for c in renamed
        )
        self._datasets = [d.make_record(self._count_triples(d.iri)) for d in datasets]

    def answer_protocol(self) -> Response | str:
        queries = _read_protocol_queries()
        if not queries and request.method != "POST":
            if wants_page():
                return self.show_query_page()
            return respond_with_turtle(self._describe_service())
        if len(queries) != 1:
            raise BadRequest("Send exactly one query.")
        if syntax.split_query(queries[0]).gives_triples:
            media_type = choose_media_type(RDF_FORMATS)
            content = self._run(queries[0], rdf_format=RDF_FORMATS[media_type])
        else:
            media_type = choose_media_type(RESULTS_FORMATS)
            content = self._run(queries[0], results_format=RESULTS_FORMATS[media_type])
        return Response(content, mimetype=media_type)

    def show_query_page(self) -> str:
        named = named_queries()
        name = request.args.get("name", "")
        query = request.values.get("query", "")
        table, problem = None, None
        caveats: list[str] = []
        try:
            if name in named:
                query, caveats = self._prepare_named_query(named[name])
            if query:
                table = _tabulate_answer(self._fetch_answer(query))
        except HTTPException as error:
            problem = error.description
        except NifcatError as error:
            problem = f"{name} was not run: {error}"
        return render(
            "query.html",
            endpoint=_get_endpoint_url(),
            sets=[ShownTerm(dataset.name, dataset.iri) for dataset in self._datasets],
            named_queries=named.values(),
            query=query or named["mentions"].text,
            table=table,
            problem=problem,
            caveats=caveats,
        )

    def show_resource(self) -> Response | str:
        iri = request.args.get("iri", "")
        resource = Resource(self._store, NamedNode(iri)) if is_iri(iri) else None
        if resource is None or not resource.triples:
            raise NotFound("Nothing is known of this IRI.")
        return resource.render_page() if wants_page() else respond_with_triples(resource.triples)

    def show_vocabulary(self) -> Response | str:
        if wants_page():
            return render_vocabulary(self._vocabulary)
        return respond_with_turtle(self._vocabulary.turtle())

    def describe_sets(self) -> Response:
        publication = Publication()
        text = metadata.HEADER + metadata.describe_catalogue(publication, self._datasets)
        for dataset in self._datasets:
            text += metadata.describe_dataset(dataset, publication, _get_endpoint_url())
        return respond_with_turtle(text)

    def _prepare_named_query(self, named: NamedQuery) -> tuple[str, list[str]]:
        """Its text, and the caveats of its answer. The first set is the gold standard."""
        if "gold" not in named.parameters:
            return query_text(named.name, {}, self._vocabulary), []
        with silence_notices():
            caveats = check_comparable(self._corpora, self._wiki)
        return query_text(named.name, {"gold": self._datasets[0].name}, self._vocabulary), caveats

    def _count_triples(self, graph: str) -> int:
        return sum(1 for _ in self._store.quads_for_pattern(None, None, None, NamedNode(graph)))

    def _run(
        self,
        text: str,
        results_format: QueryResultsFormat = QueryResultsFormat.JSON,
        rdf_format: RdfFormat = RdfFormat.TURTLE,
    ) -> bytes:
        # Flask limits the size of a body, but a query may also come in the URL.
        if len(text) > self._limits.request_bytes:
            raise RequestEntityTooLarge
        query = QueryRequest(
            text=syntax.add_prefixes(text),
            default_graphs=request.values.getlist("default-graph-uri"),
            named_graphs=request.values.getlist("named-graph-uri"),
            results_format=results_format,
            rdf_format=rdf_format,
        )
        return run_query(self._store, query, self._limits)

    def _fetch_answer(self, query: str) -> Answer:
        content = self._run(query, rdf_format=RdfFormat.N_TRIPLES)
        if syntax.split_query(query).gives_triples:
            return Answer(triples=[quad.triple for quad in parse(content, RdfFormat.N_TRIPLES)])
        return Answer.of_json(content)

    def _describe_service(self) -> str:
        formats = ", ".join(f"<http://www.w3.org/ns/formats/{name}>" for name in _W3C_FORMAT_NAMES)
        graphs = ", ".join(f"[ sd:name <{dataset.iri}> ]" for dataset in self._datasets)
        clauses = [
            "a sd:Service",
            f"sd:endpoint <{_get_endpoint_url()}>",
            f"sd:resultFormat {formats}",
            "sd:supportedLanguage sd:SPARQL11Query",
            "sd:feature sd:UnionDefaultGraph",
            f"sd:defaultDataset [ a sd:Dataset ; sd:namedGraph {graphs} ]",
        ]
        return turtle.format_prefixes(["sd"]) + turtle.format_block("[]", clauses)


def _get_endpoint_url() -> str:
    return repair_iri(request.host_url + "sparql")


def _read_protocol_queries() -> list[str]:
    """Find the queries in a request, which the protocol allows in the URL, a form or the body."""
    if "update" in request.values or request.mimetype == "application/sparql-update":
        raise Forbidden("This endpoint is read-only.")
    if request.mimetype == "application/sparql-query":
        return [request.get_data(as_text=True)]
    if request.method == "POST" and request.mimetype != "application/x-www-form-urlencoded":
        raise UnsupportedMediaType("Send a form, or application/sparql-query.")
    return request.values.getlist("query")


def _tabulate_answer(answer: Answer) -> _AnswerTable:
    if answer.truth is not None:
        return _AnswerTable("Answer", ["ask"], [[ShownTerm(str(answer.truth).lower())]])
    solutions = answer.as_solutions()
    rows = [
        [_show_value(binding, name) for name in solutions.variables]
        for binding in solutions.bindings[:TABLE_ROWS]
    ]
    summary = pluralize(len(solutions.bindings), "row")
    if len(rows) < len(solutions.bindings):
        summary += f", the first {len(rows):,} shown"
    return _AnswerTable(summary, solutions.variables, rows)


def _show_value(binding: Binding, variable: str) -> ShownTerm:
    term = binding.get(variable)
    iri = term["value"] if term and term["type"] == "uri" else None
    return ShownTerm(format_value(binding, variable), iri)
