"""Looking entities up, in a real MediaWiki and on a real SPARQL server."""

import json
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import rdflib
import requests

import nifcat
from nifcat.entities.lookup import cache
from nifcat.rdf.namespaces import abbreviate
from nifcat.runtime import retries
from tests.entities.small_world import save_links
from tests.support.basics import WIKI, run
from tests.support.servers import http_server


def read_facts(path="e.ttl"):
    """Each subject's statements, as rdflib reads them."""
    facts = {}
    for subject, predicate, value in rdflib.Graph().parse(path):
        statement = f"{abbreviate(str(predicate))} {abbreviate(str(value))}"
        facts.setdefault(abbreviate(str(subject)), set()).add(statement)
    return facts


def resolve(services, *links, **options):
    return nifcat.resolve(save_links("in.csv", *links), output="e.ttl", **services | options)


@contextmanager
def relay(url, spoil=lambda number, reply: None):
    """A server in front of a real one, and the requests that it got. `spoil` may give another
    answer in place of the real reply to the request with that number."""
    seen = []

    def answer(request):
        seen.append(request)
        kept = {name: request.headers[name] for name in ("Accept", "Content-Type")}
        query = urlsplit(request.path).query
        reply = requests.request(
            request.command, url, params=query, data=request.body, headers=kept
        )
        return spoil(len(seen), reply) or (reply.status_code, reply.content)

    with http_server(answer) as address:
        yield address, seen


def get_parameters(request):
    return {name: values[0] for name, values in parse_qs(urlsplit(request.path).query).items()}


def test_an_article_gets_its_item_its_names_and_its_description(services):
    resolve(services, "http://dbpedia.org/resource/Lisbon", "100% Fun?", "NIL")
    facts = read_facts()
    assert facts["wiki:Lisbon"] == {
        "rdf:type schema:Article",
        "schema:about wd:Q1",
        "rdfs:label Lisbon",
        "schema:description Capital of Portugal",
    }
    assert {"skos:altLabel City of Seven Hills", 'schema:description a "white" city'} < facts[
        "wd:Q1"
    ]
    assert "rdf:type nifcat:PageWithoutItem" in facts["wiki:100%25_Fun%3F"]
    sources = {f"dct:source {url}" for url in services.values()}
    assert sources | {f"dct:date {date.today()}"} < facts["urn:nifcat:entities"]


def test_redirects_are_followed_unless_they_name_another_entity(services):
    found = resolve(services, "Olisipo", "Alfama", "Bon Scott", "Ping", WIKI + "Porto#History")
    facts = read_facts()
    assert facts["wiki:Olisipo"] == {"dbo:wikiPageRedirects wiki:Lisboa"}
    assert facts["wiki:Lisboa"] == {"dbo:wikiPageRedirects wiki:Lisbon"}
    assert facts["wiki:Alfama"] == {"nifcat:redirectsToSection wiki:Lisbon#Old_town"}
    assert facts["wiki:Porto%23History"] == {"nifcat:redirectsToSection wiki:Porto#History"}
    assert "schema:about wd:Q5" in facts["wiki:Bon_Scott"] and "wiki:AC/DC" not in facts
    assert (found.entities, found.redirects) == (5, 2)


def test_only_what_the_wiki_lacks_is_missing(services):
    absent = ["Nowhere", "wikt:Lisbon", *(WIKI + t for t in ("Lisbon%7CPorto", "A%3Cb", "%1Fx"))]
    found = resolve(services, *absent, "Paris", "Mercury", "x" * 300)
    assert (found.missing, found.disambiguation_pages) == (6, 1)
    # The page knows of an item that the query service does not have yet.
    assert "wd:Q32" not in read_facts()


def test_an_item_gets_its_article_or_is_known_to_have_none(services):
    found = resolve(services, "Q3", "Q6", "Q7", "Q8", "Q99")
    facts = read_facts()
    assert facts["wiki:Évora"] == {"schema:about wd:Q3"}
    assert "rdf:type nifcat:DisambiguationPage" in facts["wd:Q6"]
    assert "nifcat:lacksArticleIn https://en.wikipedia.org/" in facts["wd:Q7"]
    assert (facts["wd:Q8"], facts["wiki:Lisbon"]) == ({"owl:sameAs wd:Q1"}, {"schema:about wd:Q1"})
    assert facts["wd:Q99"] == {"rdf:type nifcat:MissingPage"} and found.missing == 1


def test_both_the_labels_and_the_predictions_of_a_file_are_looked_up(services):
    line = {"id": 1, "text": "ab", "labels": [{"span": [0, 2], "entity_id": "Q1"}]}
    line["entity_mentions"] = [{"span": [0, 2], "id": "Q2"}]
    Path("run.jsonl").write_text(json.dumps(line))
    assert nifcat.resolve("run.jsonl", output="e.ttl", **services).entities == 2


def test_one_wiki_is_not_asked_for_the_titles_of_another(services, notices):
    found = resolve(services, "Lisbon", "Porto", "https://de.wikipedia.org/wiki/Wien")
    assert (found.missing, found.left_out) == (0, 1) and "{language}" in notices.text
    with relay(services["wiki_api"]) as (url, seen):
        nifcat.resolve("in.csv", output="e.ttl", wiki_api=url + "/{language}/api.php")
    assert {request.path[:4] for request in seen} == {"/en/", "/de/"}


def test_requests_follow_the_etiquette_and_carry_no_secret(services, monkeypatch, here, notices):
    (here / "netrc").write_text("default login user password secret")
    secrets = {"NIFCAT_TOKEN": "secret", "NIFCAT_USER": "user", "NETRC": str(here / "netrc")}
    for name, value in (secrets | {"NIFCAT_CONTACT": "me@example.org"}).items():
        monkeypatch.setenv(name, value)
    links = ["Q1", *(f"Page {n}" for n in range(101)), *("語" * 80 + str(n) for n in range(20))]
    with relay(services["wiki_api"]) as (wiki, asked), relay(services["wikidata"]) as (items, more):
        assert resolve({"wiki_api": wiki, "wikidata": items}, *links).missing == 121
    assert f"Asking {wiki} about 121 links" in notices.text and f"Asking {items}" in notices.text
    for request in asked + more:
        assert request.headers["User-Agent"].startswith(
            f"nifcat/{nifcat.__version__} (me@example.org)"
        )
        assert "gzip" in request.headers["Accept-Encoding"] and not request.headers["Authorization"]
    assert len(asked) == 5 and len(more) == 1
    assert all(r.command == "GET" and len(r.path) < 8000 for r in asked)
    assert {get_parameters(request)["maxlag"] for request in asked} == {"5"}


def drop_last(reply, *path):
    content = rows = reply.json()
    for key in path:
        rows = rows[key]
    rows.pop()
    return 200, json.dumps(content)


LAGGED = json.dumps({"error": {"code": "maxlag", "info": "Waiting for a database server"}})
FAULTS = {
    "too many requests": lambda reply: (429, "Slow down", {"Retry-After": "0"}),
    "cut off": lambda reply: (200, reply.content[:40], {"Content-Length": str(len(reply.content))}),
    "cut off with no sign": lambda reply: (200, reply.content[:-20]),
    "another page": lambda reply: (200, "<html>Log in to this network</html>"),
    "empty": lambda reply: (200, "{}"),
}
FAULTS_OF = {
    "wiki_api": FAULTS
    | {"lag": lambda reply: (200, LAGGED), "a row short": lambda r: drop_last(r, "query", "pages")},
    "wikidata": FAULTS | {"a row short": lambda reply: drop_last(reply, "results", "bindings")},
}


@pytest.mark.parametrize(("service", "fault"), [(s, f) for s in FAULTS_OF for f in FAULTS_OF[s]])
def test_a_failure_is_retried_and_never_taken_for_a_missing_page(services, service, fault):
    spoil, links = FAULTS_OF[service][fault], ["Lisbon", "Porto", "Q3"]
    with relay(services[service], lambda _, reply: spoil(reply)) as (url, seen):
        with pytest.raises(nifcat.ServiceError, match="Nothing was written"):
            resolve(services | {service: url}, *links)
        assert len(seen) == 5 and not Path("e.ttl").exists()
    with relay(services[service], lambda n, reply: n < 3 and spoil(reply)) as (url, _):
        found = resolve(services | {service: url}, *links)
    assert (found.entities, found.missing) == (3, 0)


def test_a_lagging_wiki_gets_the_pause_that_it_asks_for(services, monkeypatch):
    pauses = []
    monkeypatch.setattr(retries.call_with_retries, "__defaults__", (pauses.append,))
    lag_once = lambda number, _: number == 1 and (200, LAGGED, {"Retry-After": "5"})  # noqa: E731
    with relay(services["wiki_api"], lag_once) as (url, _):
        resolve({"wiki_api": url}, "Lisbon")
    assert pauses == [5]


def test_a_failed_run_resumes_and_a_whole_one_repeats_without_asking(services, monkeypatch):
    links, failing = [f"Page {n}" for n in range(150)], {3}
    with relay(services["wiki_api"], lambda n, _: n in failing and (400, "No")) as (url, seen):
        with pytest.raises(nifcat.ServiceError, match="HTTP 400"):
            resolve({"wiki_api": url}, *links)
        assert resolve({"wiki_api": url}, *links).entities == 150 and len(seen) == 4
        first = Path("e.ttl").read_bytes()
        resolve({"wiki_api": url}, *reversed(links))
        assert len(seen) == 4 and Path("e.ttl").read_bytes() == first
        resolve({"wiki_api": url}, "Page 1", fresh=True)
        monkeypatch.setattr(cache, "LIFETIME", timedelta(0))
        resolve({"wiki_api": url}, "Page 1")
        assert len(seen) == 6


def test_keep_going_leaves_out_the_links_of_a_service_that_fails(services):
    with http_server(lambda _: (404, "No such wiki")) as url:
        found = resolve(services | {"wiki_api": url}, "Nowhere", "Q1", keep_going=True)
    assert (found.entities, found.missing, found.left_out) == (1, 0, 1)


def test_the_command_says_what_it_found_and_spares_other_files(services):
    options = ["--wiki-api", services["wiki_api"], "--wikidata", services["wikidata"]]
    run("convert", save_links("in.csv", "Lisboa", "Nowhere", "http://example.org/x"), "-o", "a.ttl")
    before = Path("a.ttl").read_bytes()
    assert (
        "will not write over" in run("resolve", "in.csv", "-o", "a.ttl", *options, status=2).stderr
    )
    assert Path("a.ttl").read_bytes() == before
    said = run("resolve", "in.csv", "-o", "e.ttl", *options).stderr
    assert "2 entities to e.ttl, with 1 redirect, 1 missing page" in said and "1 other link" in said


def test_a_file_that_knows_more_is_not_replaced(services):
    resolve(services, "Lisbon", "Q2")
    whole = Path("e.ttl").read_bytes()
    with (
        http_server(lambda _: (404, "")) as url,
        pytest.raises(nifcat.ServiceError, match="left as"),
    ):
        resolve(services | {"wiki_api": url}, "Lisbon", "Q2", keep_going=True)
    assert Path("e.ttl").read_bytes() == whole
    Path("e.ttl").write_bytes(whole.replace(b"\n", b"\r\n"))
    resolve(services, "Lisbon")
    Path("e.ttl").write_bytes(whole + b"wd:Q2 owl:sameAs wd:Q3 .")
    with pytest.raises(nifcat.OutputError, match="was edited"):
        resolve(services, "Lisbon")


def test_a_service_that_has_no_item_at_all_is_not_believed(services):
    with pytest.raises(nifcat.ServiceError, match="knows none of the 5 items"):
        resolve(services, *(f"Q90{number}" for number in range(5)))
