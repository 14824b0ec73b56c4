"""Against a real Oxigraph server and a real Virtuoso."""

import base64
import json
import signal
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

import nifcat
from nifcat.publishing import store_lock, upload
from nifcat.querying.answer_formats import format_value
from nifcat.runtime import retries
from nifcat.sparql.endpoint import find_write_urls
from tests.support.basics import SYSTEMS, counts, expected_counts, needs, run, run_json, save
from tests.support.corpora import generate
from tests.support.servers import CREDENTIALS, PROGRAMS, http_server, triplestore
from tests.validation.rule_fixtures import FIXTURES


@pytest.fixture
def url(store):
    return store


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(retries, "RETRY_PAUSES", (0, 0))


def sizes(url):
    query = "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g"
    return {row["g"]: int(row["n"]) for row in nifcat.Endpoint(url).select(query)}


@contextmanager
def relay(url, interfere, edit=lambda reply: reply.content):
    """The store, behind a server that may answer a request in its place, or edit its reply."""
    origin, path = url.removesuffix(urlsplit(url).path), urlsplit(url).path

    def answer(request):
        if reply := interfere(request):
            return reply
        headers = {k: v for k, v in request.headers.items() if k != "Content-Length"}
        real = requests.post(origin + request.path, request.body, headers=headers, timeout=60)
        kept = {
            k: v
            for k, v in real.headers.items()
            if k.lower() in ("content-type", "www-authenticate", "server")
        }
        return real.status_code, edit(real), kept

    with http_server(answer) as address:
        yield address + path


def test_the_papers_sets_give_all_144_rows_on_the_server(url, data, paper):
    about = nifcat.Publication(base="https://example.org/paper/")
    graphs = list(nifcat.publish(*paper, endpoint=url, force=True, publication=about).values())
    remote = nifcat.evaluate(*graphs, endpoint=url)
    assert counts(remote.scores) == expected_counts(data)
    assert remote == nifcat.evaluate(*paper)
    assert nifcat.stats(*graphs, endpoint=url) == nifcat.stats(*paper)


def test_named_queries_give_what_they_give_on_files(url, example):
    names = ["truth", "Namely", "Linkmore"]
    sets = ["truth=gold.ttl", *SYSTEMS]
    run("publish", *sets, "--endpoint", url)
    for query in nifcat.named_queries():
        here, there = (
            sorted(
                [format_value(row, name) for name in answer.variables] for row in answer.bindings
            )
            for answer in (nifcat.query(query, *sets), nifcat.query(query, *names, endpoint=url))
        )
        assert there == here, query
    assert run_json("evaluate", *names, "--endpoint", url) == run_json("evaluate", *sets)
    assert nifcat.query("ASK { ?a a fel:ProperForm }", "truth", endpoint=url).truth is True
    assert nifcat.query("ASK { ?a a fel:ProperForm }", "Namely", endpoint=url).truth is False


RULES = "anchor-text span-whitespace span-mid-word link-mangled link-encoded-twice link-well-formed"
RULES += " degree-range confidence-number no-categories unknown-category several-categories"
RULES += (
    " missing-category overlap-category alternatives-overlap pro-form-anaphoric unknown-nif-term"
)
RULES += " link-placeholder link-not-article verb-as-name span-punctuation spans-cross"
RULES += " link-redirect name-left-unlinked name-linked-two-ways"


def test_validation_on_the_server_finds_what_it_finds_here(url, example):
    run("publish", "clean=gold.ttl", "--endpoint", url)
    assert run_json("validate", "clean", "--endpoint", url) == {"conforms": True, "findings": []}
    for rule in RULES.split():
        # Virtuoso's ENCODE_FOR_URI leaves letters outside ASCII as they are.
        text = FIXTURES[rule][1].replace("Évora", "Evora").replace("Ã£", "%C3%83%C2%A3")
        corpus = nifcat.read("broken=" + save("in.ttl", text))
        if rule == "anchor-text":
            corpus.documents[0].annotations[0].anchor = "Faro"
        nifcat.publish(corpus, endpoint=url, force=True)
        here, there = (
            Counter((f.rule, f.message) for f in validation.findings)
            for validation in (nifcat.validate(corpus), nifcat.validate("broken", endpoint=url))
        )
        assert there == here
        assert rule in [finding[0] for finding in there]


def test_answers_over_the_row_cap_are_whole(url):
    corpus = generate(800)[0]
    corpus.name = "large"
    graph = nifcat.publish(corpus, endpoint=url)["large"]
    size = sizes(url)[graph]
    assert size > 10_000
    pattern = f"{{ GRAPH <{graph}> {{ ?s ?p ?o }} }}"
    assert (
        len({tuple(r.values()) for r in nifcat.query(f"SELECT * {pattern}", endpoint=url).rows})
        == size
    )
    assert (
        len(nifcat.query(f"CONSTRUCT {{ ?s ?p ?o }} WHERE {pattern}", endpoint=url).triples) == size
    )
    ordered = nifcat.query(f"SELECT ?s ?p {pattern} ORDER BY STR(?p)", endpoint=url).rows
    assert [row["p"] for row in ordered] == sorted(row["p"] for row in ordered)
    assert len(ordered) == size


def test_publishing_twice_changes_nothing_even_in_small_pieces(url, example, monkeypatch):
    save("twice.ttl", FIXTURES["one-text"][0], ":a :b [ :c [ :d 0.5, 0.50 ] ] .")
    run("publish", "twice.ttl", "--endpoint", url)
    before = sizes(url)
    monkeypatch.setattr(upload, "PIECE", 1)
    run("publish", "twice.ttl", "--endpoint", url)
    assert sizes(url) == before
    assert nifcat.query(
        "ASK { ?a <http://example.org/b>/<http://example.org/c> ?b }", "twice", endpoint=url
    ).truth


def test_a_graph_that_is_not_nifcats_is_never_touched(url, example):
    nifcat.Endpoint(url).append("urn:nifcat:set:theirs", b"<urn:a> <urn:b> <urn:c> .")
    before = sizes(url)
    assert (
        "did not publish" in run("publish", "theirs=gold.ttl", "--endpoint", url, status=2).stderr
    )
    assert sizes(url) == before


@pytest.fixture
def published(url, example):
    """The scores of a published set, which a second publication would change."""
    run("publish", "old=gold.ttl", f"answers={SYSTEMS[0]}", "--endpoint", url)
    return nifcat.evaluate("old", "answers", endpoint=url)


@pytest.mark.parametrize(("reply", "message"), [((500, "full"), "HTTP 500"), ((204, ""), "stored")])
def test_a_failed_or_dropped_upload_changes_nothing(url, published, reply, message):
    before = sizes(url)
    with relay(url, lambda request: b'taConfidence "' in request.body and reply) as address:
        result = run("publish", f"answers={SYSTEMS[1]}", "--endpoint", address, status=2)
    assert message in result.stderr
    assert sizes(url) == before
    assert nifcat.evaluate("old", "answers", endpoint=url) == published


def test_a_passing_failure_is_retried(url, published):
    failures = [(503, "busy")]
    with relay(url, lambda r: "graph=" in r.path and failures and failures.pop()) as address:
        run("publish", f"answers={SYSTEMS[1]}", "--endpoint", address)
    assert not failures
    assert nifcat.evaluate("old", "answers", endpoint=url) != published


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_publication_killed_midway_leaves_the_old_scores(url, published, ending, monkeypatch):
    monkeypatch.setattr(store_lock, "LEASE", 1)
    before, midway, done = sizes(url), threading.Event(), threading.Event()

    def hold(request):
        # The set itself is staged by now, and its metadata comes next.
        if b"void:triples" in request.body:
            midway.set()
            done.wait(30)
            return 500, ""
        return None

    with relay(url, hold) as address:
        command = ["-m", "nifcat", "publish", f"answers={SYSTEMS[1]}", "--endpoint", address]
        with subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL) as process:
            assert midway.wait(30)
            process.send_signal(ending)
        done.set()
    assert nifcat.evaluate("old", "answers", endpoint=url) == published
    assert (sizes(url) == before) == (ending == signal.SIGINT)
    run("publish", f"answers={SYSTEMS[0]}", "--endpoint", url)
    assert sizes(url) == before


def test_pairing_and_evaluation_spans_work_on_the_server(url):
    gold, system = generate(100)
    gold.name, system.name = "part", "renamed"
    gold.documents.pop()
    gold.documents[0].evaluation_span = (20, 200)
    for document in system.documents:
        document.iri += "/other"
    nifcat.publish(gold, system, endpoint=url, force=True)
    assert nifcat.evaluate("part", "renamed", endpoint=url) == nifcat.evaluate(gold, system)
    precision = nifcat.evaluate(gold, system).fuzzy[0].precision
    for answer in (
        nifcat.query("fuzzy", gold, system),
        nifcat.query("fuzzy", "part", "renamed", endpoint=url),
    ):
        assert float(answer.rows[0]["precision"]) == pytest.approx(precision, abs=1e-5)
    nifcat.publish(system, endpoint=url, force=True)
    with pytest.raises(nifcat.MismatchError, match="in one command"):
        nifcat.evaluate("part", "renamed", endpoint=url)
    with pytest.raises(nifcat.MismatchError, match="in one command"):
        nifcat.query("scores", "part", "renamed", endpoint=url)
    assert "no set called nothing" in run("stats", "nothing", "--endpoint", url, status=2).stderr


@pytest.mark.parametrize("token", [None, "s3cret"])
def test_credentials_are_sent_and_never_shown(monkeypatch, token):
    monkeypatch.setenv("NIFCAT_PASSWORD", "s3cret")
    monkeypatch.setenv("NIFCAT_TOKEN", token or "")
    basic = base64.b64encode(b"dba:s3cret").decode()
    expected = f"Bearer {token}" if token else f"Basic {basic}"

    def answer(request):
        if request.headers["Authorization"] == expected:
            return 400, f"you sent {expected}"
        return 401, "", {"WWW-Authenticate": 'Basic realm="x"'}

    with http_server(answer) as address:
        shown = run("stats", "gold", "--endpoint", address, status=2).stderr
        assert "you sent" in shown
        shown += run(
            "stats", "a", "--endpoint", address.replace("//", "//me:s3cret@"), status=2
        ).stderr
    assert "s3cret" not in shown
    assert basic not in shown


@pytest.mark.parametrize(
    "reply",
    [
        (200, '{"head": {"vars": []}, "results": {"bindings": []}}', {"X-SQL-State": "S1TAT"}),
        (200, '{"head": {"vars": ["a"]}, "results": {"bindings": ['),
        (200, "{", {"Content-Length": "99"}),
        (200, "<html>Log in</html>"),
    ],
)
def test_an_answer_that_is_not_whole_is_refused(reply):
    with http_server(lambda _: reply) as address, pytest.raises(nifcat.ServiceError):
        nifcat.Endpoint(address).select("SELECT * {}")


@pytest.mark.parametrize(
    ("server", "path", "update", "store"),
    [
        ("Oxigraph/0.5", "/query", "/update", "/store"),
        ("Virtuoso/07", "/sparql", "/sparql-auth", "/sparql-graph-crud-auth"),
        ("Fuseki", "/ds/sparql", "/ds/update", "/ds/data"),
        ("Fuseki", "/ds", "/ds/update", "/ds/data"),
        (
            "GraphDB/10",
            "/repositories/r",
            "/repositories/r/statements",
            "/repositories/r/rdf-graphs/service",
        ),
    ],
)
def test_write_urls_follow_from_the_query_url_of_a_known_store(server, path, update, store):
    origin = "http://127.0.0.1"
    assert find_write_urls(origin + path, server) == (origin + update, origin + store)


@pytest.mark.parametrize("path", ["/query", "/sparql", "/ds/sparql"])
def test_nothing_is_written_to_a_store_that_does_not_say_what_it_is(path, example):
    asked = []

    def answer(request):
        asked.append(request.path)
        counted = '{"_rows": {"type": "literal", "value": "0"}}' * (b"_rows" in request.body)
        return 200, f'{{"head": {{"vars": []}}, "results": {{"bindings": [{counted}]}}}}'

    with http_server(answer) as address:
        refusal = run("publish", "gold.ttl", "--endpoint", address + path, status=2).stderr
    assert "Pass --update-url and --store-url" in refusal and set(asked) == {path}


def test_publications_of_one_set_at_once_leave_one_version_whole(url):
    versions = [generate(300, seed=seed)[0] for seed in (1, 2, 3)]
    expected = []
    for version in versions:
        version.name = "contested"
        graph = nifcat.publish(version, endpoint=url)["contested"]
        expected.append(sizes(url))
    for _ in range(3):
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda version: nifcat.publish(version, endpoint=url), versions))
        assert sizes(url) in expected
    assert len({size[graph] for size in expected}) == 3


def test_a_claim_is_waited_for_as_long_as_its_run_lives(url, monkeypatch):
    monkeypatch.setattr(store_lock, "LEASE", 0.9)
    entered = threading.Event()

    def enter():
        with store_lock.lock_store(nifcat.Endpoint(url)):
            entered.set()

    with ThreadPoolExecutor() as pool, store_lock.lock_store(nifcat.Endpoint(url)) as claim:
        pool.submit(enter)
        assert not entered.wait(2.5)
        claim.check()
    assert entered.is_set()


def cut_at(cap):
    def edit(reply):
        if not reply.text.lstrip().startswith("{"):
            return "\n".join(reply.text.splitlines()[:cap])
        content = json.loads(reply.content, strict=False)
        if "results" in content:
            del content["results"]["bindings"][cap:]
        return json.dumps(content)

    return edit


def test_a_store_that_cuts_answers_in_silence_gives_the_right_scores(url, published):
    query = "CONSTRUCT { ?a a fel:ProperForm } WHERE { ?a a fel:ProperForm }"
    whole = nifcat.query(query, "old", endpoint=url).triples
    with relay(url, lambda _: None, cut_at(15)) as address:
        try:
            assert nifcat.evaluate("old", "answers", endpoint=address) == published
        except nifcat.ServiceError as error:  # Its pages may come in changing orders.
            assert "do not add up" in str(error)
        if not nifcat.Endpoint(url).is_virtuoso:
            assert set(nifcat.query(query, "old", endpoint=address).triples) == set(whole)
    assert len(whole) > 15
    with relay(url, lambda _: None, cut_at(0)) as address, pytest.raises(nifcat.ServiceError):
        nifcat.evaluate("old", "answers", endpoint=address)


def test_a_set_can_be_fetched_back_and_removed(url, example):
    run("publish", "kept=gold.ttl", "--endpoint", url)
    before = sizes(url)
    run("publish", "brief=gold.ttl", "--endpoint", url)
    run("convert", "brief", "--endpoint", url, "-o", "back.ttl")
    run("convert", "brief=gold.ttl", "-o", "sent.ttl")
    assert Path("back.ttl").read_text() == Path("sent.ttl").read_text()
    run("publish", "--remove", "brief", "--endpoint", url)
    assert sizes(url) == before
    assert (
        "no set called" in run("publish", "--remove", "brief", "--endpoint", url, status=2).stderr
    )


def test_a_set_keeps_the_metadata_that_is_not_stated_again(url, example):
    stated = ["--title", "Texts", "--creator", "A library", "--license", "CC0-1.0"]
    run("publish", "cited=gold.ttl", "--endpoint", url, *stated, "--description", "First")
    run("publish", "cited=gold.ttl", "--endpoint", url, "--description", "Second")
    query = "SELECT ?o { GRAPH <urn:nifcat:set:cited/metadata> { ?s ?p ?o } }"
    values = {row["o"] for row in nifcat.Endpoint(url).select(query)}
    run("publish", "--remove", "cited", "--endpoint", url)
    assert {"Texts: cited", "A library", "https://spdx.org/licenses/CC0-1.0", "Second"} <= values
    assert "First" not in values


def test_a_users_module_is_needed_on_the_server_too(url, example):
    module = (
        "--vocabulary",
        save("mine.ttl", ":Fame a nifcat:Dimension . :Famous nifcat:dimension :Fame ."),
    )
    save("famed.ttl", FIXTURES["one-text"][0], ":m0-6 a :Famous .")
    run("publish", "famed.ttl", *module, "--endpoint", url)
    assert "--vocabulary" in run("stats", "famed", "--endpoint", url, status=2).stderr
    assert (
        run_json("stats", "famed", *module, "--endpoint", url)["sets"][0]["categories"]["Famous"]
        == 1
    )
    run("validate", "famed", *module, "--endpoint", url)


def test_stated_degrees_on_the_server(url, example):
    merged = nifcat.merge("gold.ttl", *SYSTEMS).corpus
    nifcat.publish(merged, SYSTEMS[0], endpoint=url, force=True)
    settings = nifcat.Settings(weights="stated")
    here = nifcat.evaluate(merged, SYSTEMS[0], settings=settings)
    there = nifcat.evaluate("merged", "Namely", settings=settings, endpoint=url)
    assert there.fuzzy[0].recall == pytest.approx(here.fuzzy[0].recall)


def test_a_store_that_unites_its_graphs_still_checks_and_queries_one_set(example):
    needs(PROGRAMS["oxigraph"], "oxigraph is not installed")
    with triplestore("oxigraph", "--union-default-graph") as url:
        nifcat.publish("gold.ttl", *SYSTEMS, endpoint=url)
        assert nifcat.validate("gold", endpoint=url).findings == []
        own = "SELECT ?a FROM <urn:nifcat:set:Namely> { ?a a nifcat:Annotation }"
        assert len(nifcat.query(own, endpoint=url).rows) == 18
