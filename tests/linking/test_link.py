import json
import re
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
import requests

import nifcat
from nifcat.corpus.links import normalize_link
from nifcat.linking import adapters
from nifcat.runtime import retries
from tests.linking.wire_formats import SERVERS, form, imitate, in_completion, spotlight, tagme
from tests.support.basics import counts, run, spans
from tests.support.servers import http_server

TEXTS = ["😀😀 São Paulo is far from Évora. 𝒜 Évora is small.", "Évora, again.", "nothing here"]


@pytest.fixture(autouse=True)
def setting(here, monkeypatch):
    monkeypatch.setenv("NIFCAT_CACHE", str(here / "cache"))
    monkeypatch.setattr(retries, "RETRY_PAUSES", (0, 0))
    send = requests.Session.send

    def loopback_only(session, request, **options):
        assert urlsplit(request.url).hostname == "127.0.0.1"
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", loopback_only)
    rows = [{"document": f"d{n}", "text": text} for n, text in enumerate(TEXTS)]
    rows += [{"document": "d0", "mention": "São Paulo", "link": "Secret_gold_link"}]
    nifcat.write(nifcat.from_rows("in", rows), "in.jsonl")


def cities(text):
    return [
        (*city.span(), city[0].replace(" ", "_")) for city in re.finditer("São Paulo|Évora", text)
    ]


def link(name, url, *options, status=0):
    return run(
        "link", "in.jsonl", "--with", name, "--url", url, "-o", "out.ttl", *options, status=status
    )


def linked_words():
    documents = nifcat.read("out.ttl").documents
    return [
        (d.anchor(a), normalize_link(a.link).partition("/")[2])
        for d in documents
        for a in d.annotations
    ]


EXPECTED = [("São Paulo", "São_Paulo"), *[("Évora", "Évora")] * 3]


@pytest.mark.parametrize("options", [(), ("--sentences",), ("--max-chars", 20)])
@pytest.mark.parametrize("name", SERVERS)
def test_each_wire_format_with_emoji_and_accents(name, options):
    options += ("--model", "small") if name == "chat" else ()
    with http_server(imitate(name, cities)) as url:
        assert "Sending the text of in to 127.0.0.1" in link(name, url, *options).stderr
    assert linked_words() == EXPECTED
    assert len(nifcat.read("out.ttl").documents) == 3


@pytest.mark.parametrize(
    "system", ["AIDA", "Babelfy-relaxed", "Babelfy-strict", "FREME", "Spotlight", "TagME"]
)
def test_a_replay_of_each_of_the_papers_systems_gives_its_counts(paper, system):
    gold = replace(paper[0], documents=[d for d in paper[0].documents if d.corpus != "ACE04"])
    published = next(corpus for corpus in paper if corpus.name == system)
    answers = {document.iri: document.annotations for document in published.documents}

    def links(text):
        document = next(d for d in gold.documents if text in d.text)
        at = document.text.index(text)
        found = (a for a in answers[document.iri] if at <= a.begin and a.end <= at + len(text))
        return [(a.begin - at, a.end - at, unquote(a.link.partition("/wiki/")[2])) for a in found]

    nifcat.write(gold, "in.jsonl")
    with http_server(imitate(system.lower(), links)) as url:
        link(system.lower(), url)
    replayed = nifcat.evaluate(gold, f"{system}=out.ttl")
    assert counts(replayed.scores) == counts(nifcat.evaluate(gold, published).scores)
    assert replayed.score(system).correct > 100


@pytest.mark.parametrize(
    ("name", "file", "text", "expected"),
    [
        ("tagme", "tagme.json", "What is the birthplace of Albert Einstein?", (26, 41)),
        ("babelfy", "babelfy.json", "What is the capital of Germany?", (23, 30)),
        ("freme", "freme.ttl", None, (0, 6)),
        ("nif", "spotlight.ttl", None, (41, 48)),
    ],
)
def test_recorded_replies(data, name, file, text, expected):
    reply = data / "services" / file
    texts = nifcat.Corpus(
        "c", [nifcat.Document("urn:d", text or nifcat.read(reply).documents[0].text)]
    )
    with http_server(lambda _: (200, reply.read_bytes())) as url:
        assert expected in [
            span[:2] for span in spans(nifcat.link(texts, nifcat.Linker(name, url)))
        ]


def test_a_service_that_counts_code_points_is_understood_too():
    reply = (
        '[{"charFragment": {"start": 3, "end": 11}, "DBpediaURL": "http://dbpedia.org/resource/X"}]'
    )
    with http_server(
        lambda request: (200, reply if "Paulo" in form(request)["text"] else "[]")
    ) as url:
        link("babelfy", url)
    assert linked_words() == [("São Paulo", "X")]


def test_given_spans_are_sent_and_gold_links_never():
    bodies = []
    with http_server(
        lambda r: (
            bodies.append(r)
            or (200, SERVERS["nif"](r, cities) if b"nif:" in r.body else '{"@text": ""}')
        )
    ) as url:
        link("nif", url, "--given-spans")
        assert linked_words() == EXPECTED[:1]
        link("spotlight", url, "--given-spans")
        assert "cannot be given spans" in link("tagme", url, "--given-spans", status=2).stderr
    assert 'nif:anchorOf "São Paulo"' in bodies[0].body.decode()
    assert ElementTree.fromstring(form(bodies[1])["text"])[0].attrib == {
        "name": "São Paulo",
        "offset": "5",
    }
    assert [b"Secret" in request.body for request in bodies] == [False, False]


def test_settings_are_sent_and_recorded_and_the_key_is_only_sent(monkeypatch, here):
    monkeypatch.setenv("NIFCAT_TAGME_KEY", "s3cret")
    forms = []
    with http_server(lambda r: forms.append(form(r)) or (200, tagme(r, cities))) as url:
        result = link(
            "tagme", url, "--language", "pt", "--param", "epsilon=0.2", "--threshold", 0.1
        )
        assert "environment" in link("tagme", url, "--param", "gcube-token=x", status=2).stderr
    assert forms[0].items() >= {"gcube-token": "s3cret", "lang": "pt", "epsilon": "0.2"}.items()
    output = Path("out.ttl").read_text()
    assert all(
        part in output for part in ("epsilon=0.2", "language=pt", "threshold=0.1", "pt.wikipedia")
    )
    assert "s3cret" not in result.output + "".join(f.read_text() for f in here.rglob("*.*"))


def slow(_):
    time.sleep(0.6)
    return 200, "{}"


FAULTS = {
    "HTTP 500": lambda _: (500, "broken"),
    "HTTP 429": lambda _: (429, ""),
    "no answer in time": slow,
    "cut off": lambda _: (200, "{}", {"Content-Length": "99"}),
    "not an annotation": lambda _: (200, '{"detail": "still loading"}'),
    "malformed": lambda _: (200, "<html>"),
    "does not fit the text": lambda r: (200, spotlight(r, cities).replace('"0"', '"3"')),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_failed_document_is_named_and_the_run_resumes(cause):
    asked, faults = [], [FAULTS[cause]]

    def answer(request):
        asked.append(form(request)["text"])
        return (
            faults[0](request)
            if faults and "again" in asked[-1]
            else (200, spotlight(request, cities))
        )

    with http_server(answer) as url:
        message = link("spotlight", url, "--timeout", 0.4, "--workers", 1, status=2).stderr
        assert re.search(f"doc:d1: .*{cause}", message)
        assert not Path("out.ttl").exists()
        faults.clear()
        asked.clear()
        link("spotlight", url)
        assert asked == [TEXTS[1]]
        link("spotlight", url, "--fresh")
        assert len(asked) == 4
    assert linked_words() == EXPECTED


def test_an_empty_nif_reply_is_not_a_text_without_entities():
    with http_server(lambda _: (200, "")) as url:
        assert "does not repeat the text" in link("nif", url, status=2).stderr


def test_retry_after_and_the_rate_are_kept():
    times = []

    def answer(request):
        times.append(time.monotonic())
        return (
            (429, "", {"Retry-After": "1"})
            if len(times) == 1
            else (200, spotlight(request, cities))
        )

    with http_server(answer) as url:
        link("spotlight", url, "--workers", 1, "--rate", 5)
    assert times[1] - times[0] >= 1
    assert times[3] - times[0] >= 1.4
    assert nifcat.Linker("spotlight").requests_a_second == 2


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("tagme", (401, "bad token s3cret")),
        (
            "babelfy",
            (200, '{"message": "Your key s3cret is not valid or the daily limit is reached"}'),
        ),
        ("babelfy", (429, "", {"Retry-After": "86400"})),
    ],
)
def test_a_bad_key_or_a_spent_quota_stops_the_run_at_once(monkeypatch, name, reply):
    monkeypatch.setenv(f"NIFCAT_{name.upper()}_KEY", "s3cret")
    asked = []
    with http_server(lambda request: asked.append(request) or reply) as url:
        assert "s3cret" not in link(name, url, "--workers", 1, status=2).output
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("name", "message"), [("aida", "--url"), ("tagme", "NIFCAT_TAGME_KEY"), ("x", "one of")]
)
def test_what_a_linker_needs(name, message, monkeypatch):
    monkeypatch.delenv("NIFCAT_TAGME_KEY", raising=False)
    with pytest.raises(nifcat.SettingError, match=message):
        nifcat.Linker(name)


def test_a_users_function_on_bare_texts():
    Path("in.jsonl").write_text('{"id": 1, "text": "Évora"}\n')
    Path("my_linker.py").write_text(
        "def find(text, to): return [(0, 5, to, 0.5)]\ndef fail(text): raise KeyError('oops')\n"
    )
    run("link", "in.jsonl", "--with", "my_linker:find", "--param", "to=Évora", "-o", "out.ttl")
    assert linked_words() == [("Évora", "Évora")]
    assert (
        "doc:1: KeyError"
        in run("link", "in.jsonl", "--with", "my_linker:fail", "-o", "x.ttl", status=2).stderr
    )


@pytest.mark.parametrize("output", ["out.ttl", "out.jsonl"])
def test_a_linker_that_finds_nothing_scores_zero(output):
    nifcat.write(
        nifcat.link("in.jsonl", lambda _: []), output, "elevant-predictions" * ("json" in output)
    )
    assert counts(nifcat.evaluate("in.jsonl", output).scores)["out", "EndToEnd"] == (1, 0, 0)


def test_parameters_in_the_url_are_parameters():
    assert (
        nifcat.Linker("spotlight", "http://127.0.0.1/?confidence=0.2").all_parameters["confidence"]
        == "0.2"
    )
    for query, message in (("accessToken=x", "environment"), ("lang=de", "--language")):
        with pytest.raises(nifcat.SettingError, match=message):
            nifcat.Linker("tagme", f"http://127.0.0.1/?{query}")


ADAPTER = """
from nifcat.linking.service import FoundLink, Key, Service, make_form_request
def read_reply(body, passage):
    return [FoundLink(0, 5, body.decode())] if passage.text.startswith("Évora") else []
SERVICES = [
    Service(
        name="novel",
        make_request=make_form_request,
        read_reply=read_reply,
        key=Key("NOVEL_KEY", "pass"),
    )
]
"""


def test_a_new_linker_is_one_file(here, monkeypatch, request):
    Path("novel.py").write_text(ADAPTER, "utf-8")
    monkeypatch.setattr(adapters, "__path__", [*adapters.__path__, str(here)])
    monkeypatch.setenv("NOVEL_KEY", "Évora")
    adapters.load_services.cache_clear()
    request.addfinalizer(adapters.load_services.cache_clear)
    assert re.search(r"novel +Needs --url. Its key comes from NOVEL_KEY", run("link", "-h").stdout)
    assert "novel" in link("unknown", "http://127.0.0.1", status=2).stderr
    with http_server(lambda r: (200, f"https://en.wikipedia.org/wiki/{form(r)['pass']}")) as url:
        link("novel", url)
    assert linked_words() == [("Évora", "Évora")]


def test_every_linker_has_a_wire_format_to_test_it():
    assert adapters.load_services().keys() == SERVERS.keys()


@pytest.mark.parametrize("name", ["babelfy", "wat"])
def test_a_long_text_is_cut_to_what_the_service_takes_once_it_is_escaped(name):
    texts = nifcat.Corpus("c", [nifcat.Document("urn:d", "Река течёт мимо города Évora. " * 400)])
    with http_server(imitate(name, cities)) as url:
        assert nifcat.link(texts, nifcat.Linker(name, url)).size == 400


def test_wats_key_goes_in_the_query_and_nowhere_else(monkeypatch):
    monkeypatch.setenv("NIFCAT_TAGME_KEY", "s3cret")
    with http_server(lambda request: (400, f"bad request {request.path}")) as url:
        message = link("wat", url, status=2).stderr
    assert "gcube-token=***" in message
    assert "s3cret" not in message


def test_chat_sends_the_users_prompt_its_parameters_and_its_key(monkeypatch):
    monkeypatch.setenv("NIFCAT_CHAT_KEY", "s3cret")
    Path("prompt.txt").write_text('In {language}, list {"mention": …} for: {text}', "utf-8")
    listed = [{"mention": "évora", "entity": "Évora"}, {"mention": "Lisbon", "entity": "Lisbon"}]
    reply = in_completion(f"<think>[[x|y]]</think>```json\n{json.dumps(listed)}\n```")
    seen = []
    with http_server(lambda request: seen.append(request) or (200, reply)) as url:
        options = "--model", "small", "--prompt", "prompt.txt", "--param", "seed=7", "--workers", 1
        assert "4 further predictions" in link("chat", f"{url}/v1/", *options).stderr
    assert {(r.path, r.headers["Authorization"]) for r in seen} == {
        ("/v1/chat/completions", "Bearer s3cret")
    }
    message = {"role": "user", "content": 'In en, list {"mention": …} for: nothing here'}
    expected = {"temperature": 0, "seed": 7, "model": "small", "messages": [message]}
    assert json.loads(seen[-1].body) == expected
    assert linked_words() == [("Évora", "Évora")] * 2
    assert nifcat.read("out.ttl").unplaced == 4
    written = Path("out.ttl").read_text("utf-8")
    assert "model=small" in written
    assert "s3cret" not in written


def test_chat_needs_a_model_and_does_not_keep_a_reply_that_was_cut_off():
    with http_server(lambda _: (200, in_completion("[[Évora]], ag", "length"))) as url:
        assert "--model" in link("chat", url, status=2).stderr
        assert "cut off" in link("chat", url, "--model", "small", status=2).stderr
