"""The routes: the SPARQL 1.1 Protocol, VoID, a query page, and pages to browse."""

from pathlib import PurePosixPath

from flask import Flask, Response, redirect, request
from pyoxigraph import NamedNode, RdfFormat, parse
from werkzeug import Response as BaseResponse
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    UnsupportedMediaType,
)

from nifcat.pages.rendering import render
from nifcat.publishing import metadata
from nifcat.publishing.browsing import addresses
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
from nifcat.publishing.serving.query_page import QueryPage
from nifcat.publishing.serving.query_pool import RunQuery
from nifcat.publishing.serving.resource_page import Resource
from nifcat.publishing.serving.sandbox import QueryRequest
from nifcat.publishing.serving.served_sets import BROWSE, ServedSets
from nifcat.rdf import turtle
from nifcat.rdf.terms import is_iri, repair_iri
from nifcat.sparql import syntax
from nifcat.sparql.answers import Answer

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; img-src data:"
    ),
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept",
}
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".csv": "text/csv", ".ttl": "text/turtle"}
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


def create_app(served: ServedSets, run: RunQuery, limits: Limits, origins: OriginPolicy) -> Flask:
    views = _Views(served, run, limits)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = limits.request_bytes
    app.add_url_rule("/", view_func=views.show_query_page, methods=["GET", "POST"])
    app.add_url_rule("/query.js", view_func=views.send_script)
    app.add_url_rule("/sparql", view_func=views.answer_protocol, methods=["GET", "POST"])
    app.add_url_rule("/resource", view_func=views.show_resource)
    app.add_url_rule("/vocabulary", view_func=views.show_vocabulary)
    app.add_url_rule("/.well-known/void", view_func=views.describe_sets)
    app.add_url_rule(BROWSE + metadata.CATALOGUE, view_func=views.describe_sets)
    app.add_url_rule(BROWSE, view_func=views.show_page)
    app.add_url_rule(BROWSE + "<path:path>", view_func=views.show_page)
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

    def __init__(self, served: ServedSets, run: RunQuery, limits: Limits) -> None:
        self._served = served
        self._run_query = run
        self._limits = limits
        self._query_page = QueryPage(served, self._fetch_answer)

    def answer_protocol(self) -> Response:
        queries = _read_protocol_queries()
        if not queries and request.method != "POST":
            if wants_page():
                return self.show_query_page()
            return respond_with_turtle(self._describe_service())
        if len(queries) != 1:
            raise BadRequest("Send exactly one query.")
        gives_triples = syntax.split_query(queries[0]).gives_triples
        media_type = choose_media_type(RDF_FORMATS if gives_triples else RESULTS_FORMATS)
        return Response(self._run(queries[0], media_type), mimetype=media_type)

    def show_query_page(self) -> Response:
        return self._query_page.respond(_get_endpoint_url())

    def send_script(self) -> Response:
        return Response(render("query.js"), mimetype="text/javascript")

    def show_page(self, path: str = addresses.INDEX) -> Response:
        """Any file that a static site of these sets would have."""
        path += addresses.INDEX if path.endswith("/") else ""
        mimetype = _MEDIA_TYPES.get(PurePosixPath(path).suffix)
        if make_text := self._served.pages.files.get(path):
            return Response(make_text(), mimetype=mimetype)
        for shown, dataset in zip(self._served.library.sets, self._served.datasets, strict=True):
            if shown.dump == path:
                return Response(dataset.turtle(Publication()), mimetype=mimetype)
        raise NotFound(f"There is no such page. Start from {BROWSE}.")

    def show_resource(self) -> BaseResponse | str:
        iri = request.args.get("iri", "")
        resource = Resource(self._served, NamedNode(iri)) if is_iri(iri) else None
        if resource is None or not resource.triples:
            raise NotFound("Nothing is known of this IRI.")
        if not wants_page():
            return respond_with_triples(resource.triples)
        page = self._served.find_page(iri, request.args.get("set"))
        return redirect(page, 303) if page else resource.render_page()

    def show_vocabulary(self) -> BaseResponse:
        if wants_page():
            return redirect(BROWSE + addresses.VOCABULARY, 303)
        return respond_with_turtle(self._served.vocabulary.turtle())

    def describe_sets(self) -> Response:
        records, endpoint = self._served.records, _get_endpoint_url()
        return respond_with_turtle(metadata.describe_site(Publication(), records, endpoint))

    def _run(self, text: str, media_type: str) -> bytes:
        # Flask limits the size of a body, but a query may also come in the URL.
        if len(text) > self._limits.request_bytes:
            raise RequestEntityTooLarge
        query = QueryRequest(
            text=syntax.add_prefixes(text),
            default_graphs=request.values.getlist("default-graph-uri"),
            named_graphs=request.values.getlist("named-graph-uri"),
            media_type=media_type,
        )
        return self._run_query(query)

    def _fetch_answer(self, query: str) -> Answer:
        if syntax.split_query(query).gives_triples:
            content = self._run(query, "application/n-triples")
            return Answer(triples=[quad.triple for quad in parse(content, RdfFormat.N_TRIPLES)])
        return Answer.of_json(self._run(query, "application/sparql-results+json"))

    def _describe_service(self) -> str:
        formats = ", ".join(f"<http://www.w3.org/ns/formats/{name}>" for name in _W3C_FORMAT_NAMES)
        graphs = ", ".join(f"[ sd:name <{dataset.iri}> ]" for dataset in self._served.records)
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
