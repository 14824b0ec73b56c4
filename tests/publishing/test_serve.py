import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import rdflib
import requests
from rdflib.namespace import VOID
from SPARQLWrapper import JSON, SPARQLWrapper

from nifcat.datasets.examples import EXAMPLE
from nifcat.rdf.namespaces import PREFIXES
from tests.publishing.serving import EXAMPLE_SETS, make_client, serve_sets
from tests.support.basics import MARKUP, context, mention, needs, save
from tests.support.servers import free_port, http_server, running

PRONOUNS = f"SELECT ?a {{ ?a a <{PREFIXES['fel']}ProForm> }}"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
CURIE = "https://example.org/texts/curie"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    odd = tmp_path_factory.mktemp("served") / "odd.ttl"
    save(
        odd,
        context("a\r\nb", ":lines"),
        context(f"a {MARKUP}"),
        mention(2, 2 + len(MARKUP), MARKUP, "<javascript:alert(1)>"),
    )
    with serve_sets(*EXAMPLE_SETS, odd) as url:
        yield url


def ask(server, query, accept="*/*", **more):
    return requests.post(f"{server}/sparql", {"query": query, **more}, headers={"Accept": accept})


def test_sparqlwrapper_rdflib_and_curl_can_query(server):
    needs(shutil.which("curl"), "curl is not installed")
    url = f"{server}/sparql"
    client = SPARQLWrapper(url, returnFormat=JSON)
    client.setQuery(PRONOUNS)
    assert len(client.queryAndConvert()["results"]["bindings"]) == 3
    graph = rdflib.Graph("SPARQLStore")
    graph.open(url)
    assert len(graph.query(PRONOUNS)) == 3
    headers = ["-H", "Content-Type: application/sparql-query", "-H", "Accept: text/csv"]
    assert (
        len(subprocess.check_output(["curl", "-s", *headers, "-d", PRONOUNS, url]).splitlines())
        == 4
    )


@pytest.mark.parametrize(
    ("query", "accept"),
    [(PRONOUNS, f"application/sparql-results+{kind}") for kind in ("json", "xml")]
    + [(PRONOUNS, f"text/{kind}") for kind in ("csv", "tab-separated-values")]
    + [(f"DESCRIBE <{CURIE}>", kind) for kind in ("text/turtle", "application/ld+json")],
)
def test_result_formats_and_cors(server, query, accept):
    response = ask(server, query, f"{accept}; charset=utf-8")
    assert response.headers["Content-Type"].startswith(accept)
    assert "Access-Control-Allow-Origin" not in response.headers
    assert CURIE in response.text


def test_the_protocols_dataset_parameters(server):
    only = {"default-graph-uri": "urn:nifcat:set:Namely"}
    assert ask(server, PRONOUNS, **only).json()["results"]["bindings"] == []


def test_descriptions_of_the_service_the_sets_and_a_mention(server):
    def rdf(path, **parameters):
        return rdflib.Graph().parse(data=requests.get(server + path, parameters).text)

    assert (None, None, rdflib.URIRef(f"{server}/sparql")) in rdf("/sparql")
    assert len(list(rdf("/.well-known/void").subjects(rdflib.RDF.type, VOID.Dataset))) == 4
    full_name = rdflib.URIRef(PREFIXES["fel"] + "FullProperForm")
    assert (None, rdflib.RDF.type, full_name) in rdf("/resource", iri=f"{CURIE}#char=32,38")
    assert (full_name, rdflib.RDFS.label, None) in rdf("/resource", iri=full_name)
    assert requests.get(f"{server}/resource", {"iri": "urn:nothing"}).status_code == 404


def test_what_is_refused(server):
    url = f"{server}/sparql"
    assert requests.post(url, {"update": "DROP ALL"}).status_code == 403
    assert ask(server, "DROP ALL").status_code == 400
    assert ask(server, "ASK {}" + " " * 200_000).status_code == 413
    assert ask(server, "SELECT * { ?a ?b ?c . ?d ?e ?f }").status_code == 413
    assert ask(server, "ASK " + "{" * 15_000).status_code == 400
    assert ask(server, PRONOUNS, "image/png").status_code == 406
    assert len(ask(server, PRONOUNS).json()["results"]["bindings"]) == 3


def test_service_is_refused_but_the_word_is_not(server):
    asked = []
    with http_server(lambda request: asked.append(request) or (500, "")) as other:
        for clause in (f"SERVICE <{other}>", f"FILTER(1<2)sErvice#>\nSILENT<{other}>"):
            assert ask(server, f"SELECT * {{ {clause} {{ ?s ?p ?o }} }}").status_code == 403
    assert not asked
    assert ask(server, 'SELECT ?service { ?service ?p "SERVICE <x> {}" }').status_code == 200


def test_a_runaway_query_stops_while_32_clients_are_served(server):
    with ThreadPoolExecutor(33) as pool:
        runaway = pool.submit(ask, server, RUNAWAY)
        time.sleep(0.2)
        assert ask(server, PRONOUNS).ok
        assert not runaway.done()
        answers = pool.map(lambda _: ask(server, PRONOUNS).json(), range(32))
        assert [len(answer["results"]["bindings"]) for answer in answers] == [3] * 32
    assert runaway.result().status_code == 503


def test_corpus_text_stays_text(server, page):
    page.goto(f"{server}/resource?iri=http://example.org/doc")
    assert page.inner_text(".document") == f"a {MARKUP}"
    page.click(".mention > a")
    page.click(".card >> text=javascript:alert(1)")
    assert page.inner_text("h1") == "javascript:alert(1)"
    assert page.locator("img, a[href^=javascript]").count() == 0


def test_xml_keeps_carriage_returns(server):
    answer = ask(server, "DESCRIBE <http://example.org/lines>", "application/rdf+xml")
    assert (
        rdflib.Literal("a\r\nb") in rdflib.Graph().parse(data=answer.text, format="xml").objects()
    )


@pytest.mark.parametrize(
    ("allowed", "headers", "status", "readable_by"),
    [
        ([], {}, 200, None),
        ([], {"Origin": "http://localhost"}, 200, None),
        ([], {"Host": "[::1]:8000"}, 200, None),
        ([], {"Origin": "https://other.example"}, 403, None),
        ([], {"Origin": "http://localhost:3000"}, 403, None),
        ([], {"Origin": "null"}, 403, None),
        ([], {"Host": "other.example", "Origin": "http://other.example"}, 403, None),
        (
            ["https://Mine.example/"],
            {"Origin": "https://mine.example"},
            200,
            "https://mine.example",
        ),
        (["https://mine.example"], {"Host": "mine.example"}, 200, None),
        (["https://mine.example"], {"Origin": "https://other.example"}, 403, None),
        (["*"], {"Host": "other.example", "Origin": "https://third.example"}, 200, "*"),
    ],
)
def test_other_sites_are_answered_only_if_they_are_allowed(allowed, headers, status, readable_by):
    client = make_client(EXAMPLE / "gold.ttl", origins=allowed)
    response = client.get("/resource", query_string={"iri": CURIE}, headers=headers)
    assert response.status_code == status
    assert response.headers.get("Access-Control-Allow-Origin") == readable_by


def test_a_page_of_another_origin_cannot_read_the_corpus_in_a_browser(server, page):
    read = "url => fetch(url).then((reply) => reply.status, () => 'blocked')"
    with http_server(
        lambda _: (200, "<p>Another site</p>", {"Content-Type": "text/html"})
    ) as other:
        page.goto(other)
        assert page.evaluate(read, f"{server}/sparql?query=ASK%7B%7D") == "blocked"


def test_slow_clients_hold_up_nobody(server):
    address = urlsplit(server)
    with ExitStack() as stack:
        for _ in range(200):
            slow = stack.enter_context(socket.create_connection((address.hostname, address.port)))
            slow.sendall(b"POST /sparql HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nq")
        assert requests.get(f"{server}/sparql", {"query": PRONOUNS}, timeout=10).ok


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_server(stop):
    port = free_port()
    command = [sys.executable, "-m", "nifcat", "serve", EXAMPLE / "gold.ttl", "--port", str(port)]
    with running(command, f"http://127.0.0.1:{port}/sparql", stderr=subprocess.PIPE) as process:
        process.send_signal(stop)
        # The pipe closes only when every process that has it has ended.
        assert b"Traceback" not in process.communicate(timeout=20)[1]
