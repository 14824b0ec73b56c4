"""What goes over the wire to a store, seen from a scripted server."""

import base64
import copy
import json
import pickle
import time
import urllib.request
from urllib.parse import parse_qs

import pytest
import SPARQLWrapper

import nifcat
from nifcat.runtime import retries
from nifcat.sparql import connection
from tests.support.servers import free_port, http_server

# This serves both as the answer to a query and as the count of its rows.
ROWS = [{"_rows": {"type": "literal", "value": "1"}}]
ONE_ROW = 200, json.dumps({"head": {"vars": []}, "results": {"bindings": ROWS}})
QUERY = "SELECT * {}"


@pytest.fixture(autouse=True)
def environment(monkeypatch, here):
    for name in ("NIFCAT_USER", "NIFCAT_PASSWORD", "NIFCAT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NETRC", str(here / "netrc"))
    monkeypatch.setattr(retries, "RETRY_PAUSES", (0, 0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "query",
    [
        "PREFIX a: <urn:a> # delete nothing\nSELECT * { ?s ?p 'é+&' }",
        "PREFIX a: <urn:a> SELECT * { ?s a: <urn:b> ; ?p ?address }",
    ],
)
def test_sparqlwrapper_sends_the_query_and_its_dataset_and_nothing_else(monkeypatch, query):
    asked, wrapped, send = [], [], SPARQLWrapper.SPARQLWrapper.query
    monkeypatch.setattr(
        SPARQLWrapper.SPARQLWrapper, "query", lambda self: wrapped.append(self) or send(self)
    )
    graphs = ["urn:g:1", "urn:g:2"]
    with http_server(lambda request: asked.append(copy.copy(request)) or ONE_ROW) as url:
        nifcat.Endpoint(f"{url}/q?key=1").query(query, graphs)
    request, _count = asked
    assert (len(wrapped), request.command, request.path) == (2, "POST", "/q?key=1")
    assert request.headers["User-Agent"] == f"nifcat/{nifcat.__version__}"
    form = {"query": [query], "default-graph-uri": graphs, "named-graph-uri": graphs}
    assert parse_qs(request.body.decode()) == form


def test_credentials_come_from_netrc(here):
    (here / "netrc").write_text("machine 127.0.0.1 login me password s3cret")
    asked = []
    with http_server(lambda request: asked.append(request) or ONE_ROW) as url:
        nifcat.Endpoint(url).select(QUERY)
    assert asked[0].headers["Authorization"] == f"Basic {base64.b64encode(b'me:s3cret').decode()}"


def test_digest_leaves_no_trace_in_the_process_or_in_a_pickle(monkeypatch):
    monkeypatch.setenv("NIFCAT_USER", "me")
    monkeypatch.setenv("NIFCAT_PASSWORD", "s3cret")
    opener = urllib.request._opener

    def answer(request):
        if request.headers.get("Authorization", "").startswith('Digest username="me"'):
            return ONE_ROW
        return 401, "", {"WWW-Authenticate": 'Digest realm="any", nonce="1", qop="auth"'}

    with http_server(answer) as url:
        endpoint = nifcat.Endpoint(url)
        assert endpoint.select(QUERY) == [{"_rows": "1"}]
        saved = pickle.dumps(endpoint)
        assert pickle.loads(saved).select(QUERY) == [{"_rows": "1"}]
    assert b"s3cret" not in saved
    assert urllib.request._opener is opener


@pytest.mark.parametrize("status", [301, 302, 307])
def test_a_redirect_is_refused_and_its_target_gets_nothing(monkeypatch, status):
    monkeypatch.setenv("NIFCAT_TOKEN", "s3cret")
    asked = []
    with (
        http_server(lambda request: asked.append(request) or ONE_ROW) as target,
        http_server(lambda _: (status, "", {"Location": target})) as url,
        pytest.raises(nifcat.ServiceError, match=f"moved to {target}"),
    ):
        nifcat.Endpoint(url).select(QUERY)
    assert not asked


def test_a_silent_or_absent_server_is_described_in_plain_words(monkeypatch):
    monkeypatch.setattr(connection, "ANSWER_SECONDS", 0.05)
    with (
        http_server(lambda _: time.sleep(0.5) or ONE_ROW) as url,
        pytest.raises(nifcat.ServiceError, match="no answer in time"),
    ):
        nifcat.Endpoint(url).select(QUERY)
    with pytest.raises(nifcat.ServiceError, match=r"/q: the connection failed$"):
        nifcat.Endpoint(f"http://127.0.0.1:{free_port()}/q?key=s3cret").select(QUERY)


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        ((503, "busy"), 3),
        ((400, "bad query"), 1),
        ((500, "Virtuoso 37000 Error"), 1),
        ((429, "", {"Retry-After": "86400"}), 1),
    ],
)
def test_only_a_transient_failure_is_retried(reply, attempts):
    asked = []
    with (
        http_server(lambda request: asked.append(request) or reply) as url,
        pytest.raises(nifcat.ServiceError, match=f"HTTP {reply[0]}"),
    ):
        nifcat.Endpoint(url).select(QUERY)
    assert len(asked) == attempts
