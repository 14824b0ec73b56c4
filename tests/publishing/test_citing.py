"""What a publication says of itself: who made it, how to cite it, and which sets are gold."""

import json
from pathlib import Path

import pytest
import rdflib
from bs4 import BeautifulSoup
from rdflib.namespace import DCAT, DCTERMS, FOAF

import nifcat
from nifcat.publishing.earlier_metadata import fetch_publication, read_site
from tests.support.basics import SYSTEMS, run, run_json

# ORCID documents this one as that of its test record.
ORCID = "https://orcid.org/0000-0002-1825-0097"
BASE = "https://example.org/data/"
METADATA = f"""
title = "A corpus"
creators = [{{ name = "First author", orcid = "0000-0002-1825-0097" }}, "An institute"]
licence = "cc by 4.0"
base = "{BASE}"
version = "1.10"
date = 2024-03-31
doi = "https://doi.org/10.5555/12345678"
source = "https://example.org/news"
languages = ["en", "pt-BR"]
"""
LICENCE = rdflib.URIRef("https://spdx.org/licenses/CC-BY-4.0")


@pytest.fixture
def about(example):
    Path("about.toml").write_text(METADATA)
    return nifcat.Publication.from_file("about.toml")


def read_index():
    return BeautifulSoup(Path("site/index.html").read_text("utf-8"), "html.parser")


def list_roles():
    return {
        record.name: record.role and record.role.name for record in read_site(Path("site")).records
    }


def test_the_index_the_metadata_and_the_dump_say_the_same(about):
    run("publish", "gold.ttl", "--to", "site", "--metadata", "about.toml")
    gold, void = rdflib.URIRef(BASE + "gold"), rdflib.Graph().parse("site/void.ttl")
    assert rdflib.Graph().parse("site/gold.ttl").value(gold, DCTERMS.license) == LICENCE
    assert void.value(gold, DCTERMS.license) == LICENCE
    assert str(void.value(gold, rdflib.URIRef(f"{DCAT}version"))) == "1.10"
    assert str(void.value(rdflib.URIRef(ORCID), FOAF.name)) == "First author"
    assert read_index().blockquote.text == (
        "First author; An institute (2024). A corpus. Version 1.10. Dataset. "
        "https://doi.org/10.5555/12345678"
    )
    found = read_index().find("script", type="application/ld+json").text
    assert json.loads(found)["creator"][0] == {
        "@type": "Person",
        "@id": ORCID,
        "name": "First author",
    }
    assert len(rdflib.Graph().parse(data=found, format="json-ld")) > 20


def test_a_site_remembers_all_its_metadata_and_takes_new_ones_without_a_set(about):
    nifcat.publish("gold.ttl", to="site", publication=about)
    assert read_site(Path("site")).publication == about
    notice = run("publish", "--to", "site", "--version", "2", "--date", "2025").stderr
    assert "does not inherit the doi 10.5555/12345678" in notice
    assert read_index().blockquote.text.endswith(f"(2025). A corpus. Version 2. Dataset. {BASE}")
    run("publish", "--to", "site", "--source", "", "--language", "", "--version", "")
    left = read_site(Path("site")).publication
    assert (left.source, left.languages, left.version, left.date) == (None, (), None, "2025")
    run("publish", "gold.ttl", "--to", "site", "--creator", "")
    assert read_site(Path("site")).publication.creators == []


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("A https://www.orcid.org/0000-0002-1825-0097", ORCID),
        (f"A, ORCID: {ORCID}/", ORCID),
        (
            "A <https://isni.org/isni/0000-0002-1825-0097>",
            "https://isni.org/isni/0000-0002-1825-0097",
        ),
    ],
)
def test_an_address_after_a_name(written, address):
    assert nifcat.Publication(creator=written).creators == [("A", address)]


def test_the_word_gold_does_not_make_a_gold_standard(example):
    notice = run("publish", "gold.ttl", f"run-on-gold={SYSTEMS[0]}", "--to", "site").stderr
    assert "as system output: run-on-gold." in notice


def test_options_give_what_the_file_gives(about):
    options = ["--creator", f"First author ({ORCID})", "--creator", "An institute"]
    options += ["--title", "A corpus", "--license", "CC-BY-4.0", "--base", BASE[:-1]]
    options += ["--version", "1.10", "--date", "2024-03-31", "--doi", "doi:10.5555/12345678"]
    options += ["--source", "https://example.org/news", "--language", "en,pt-BR"]
    run("publish", "gold.ttl", "--to", "site", *options)
    assert read_site(Path("site")).publication == about


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('creator = "A 0000-0002-1825-0098"', "not a valid ORCID"),
        ('creator = [{ name = "A", orcid = "1825" }]', "not a valid ORCID"),
        ('doi = "zenodo.1"', "not a DOI"),
        ('date = "2024-02-30"', "not a date"),
        ("version = 1.10", "as text in quotes"),
        ('languages = ["English"]', "not a language code"),
        ('licens = "MIT"', "Did you mean license?"),
    ],
)
def test_a_mistake_in_the_metadata_is_named(example, line, message):
    Path("bad.toml").write_text(line)
    error = run("publish", "gold.ttl", "--to", "site", "--metadata", "bad.toml", status=2).stderr
    assert "bad.toml" in error
    assert message in error


def test_a_dump_that_is_published_again_states_one_licence(about, notices):
    nifcat.publish("gold.ttl", to="site", publication=about)
    nifcat.publish("site/gold.ttl", to="other", publication=nifcat.Publication(license="MIT"))
    [licence] = rdflib.Graph().parse("other/gold.ttl").objects(None, DCTERMS.license)
    assert licence.endswith("/MIT")
    assert "stated the licence" in notices.text


def test_system_output_is_never_passed_off_as_gold(example):
    assert "neither gold nor system" in run("publish", SYSTEMS[0], "--to", "site").stderr
    assert list_roles() == {"Namely": None}
    run("publish", "--to", "site", "--system", "Namely")
    run("publish", "benchmark=gold.ttl", SYSTEMS[1], "--to", "site")
    assert list_roles() == {"Namely": "SYSTEM", "benchmark": "GOLD", "Linkmore": "SYSTEM"}
    assert len(read_index().find_all(string="system output")) == 2


def test_a_set_on_the_documents_of_an_earlier_one_is_system_output(example):
    sets = ["train=uncategorised.csv", f"test={SYSTEMS[0]}", "mine=uncategorised.csv"]
    assert "as system output: mine." in run("publish", *sets, "--to", "site").stderr
    assert list_roles() == {"train": "GOLD", "test": None, "mine": "SYSTEM"}


def test_real_benchmarks_and_their_systems_are_told_apart(data, here):
    run("publish", f"rel={data}/formats/kore50.rel.jsonl", "--to", "site")
    run("publish", data / "formats/kore50.benchmark.jsonl", "--to", "site")
    hipe = data / "benchmarks/hipe"
    sets = [
        f"ajmc={hipe}/gold/ajmc-en.tsv.gz",
        f"team={hipe}/systems/team2-bundle1-1/ajmc-en.tsv.gz",
    ]
    run("publish", *sets, "--to", "site")
    assert list(list_roles().values()) == ["SYSTEM", "GOLD", "GOLD", "SYSTEM"]
    pages = list(Path("site/ajmc/doc").glob("*/index.html"))
    assert [">team</a>" in page.read_text("utf-8") for page in pages] == [True] * 13
    run("publish", sets[0], "--to", "based", "--base", BASE)
    assert "urn:nifcat:type" not in Path("based/ajmc.ttl").read_text("utf-8")
    assert nifcat.read("based/ajmc.ttl").collect_types() == nifcat.read(sets[0]).collect_types()
    wrong = [f"labels={data}/formats/kore50.rel.jsonl", "--gold", "labels"]
    assert "gold=PATH" in run("publish", *wrong, "--to", "site", status=2).stderr


def test_systems_that_are_added_later_do_not_become_gold(example):
    nifcat.publish(f"truth={SYSTEMS[0]}", to="site")
    nifcat.publish(f"a={SYSTEMS[0]}", f"b={SYSTEMS[0]}", to="site")
    assert set(list_roles().values()) == {None}
    nifcat.publish(f"c={SYSTEMS[0]}", f"d={SYSTEMS[0]}", to="site", gold=["truth"])
    assert list(list_roles().values()) == ["GOLD"] + ["SYSTEM"] * 4


def test_a_file_that_takes_the_name_of_a_gold_standard_is_not_gold_in_silence(example):
    nifcat.publish(f"truth={SYSTEMS[0]}", to="site", gold=["truth"])
    notice = run("publish", f"truth={SYSTEMS[1]}", "--to", "site").stderr
    assert "Marked as a gold standard: truth." in notice
    run("convert", SYSTEMS[1], "-o", "truth.jsonl", "--to", "elevant-predictions")
    run("publish", "truth.jsonl", "--to", "site")
    assert list_roles() == {"truth": "SYSTEM"}


def test_the_index_names_the_rules_that_were_not_checked(example):
    run("publish", "gold.ttl", "--to", "site", "--ignore", "several-categories")
    run("publish", SYSTEMS[0], "--to", "site")
    assert "not checked against these rules: several-categories." in read_index().text


def test_two_versions_of_a_set_live_in_one_store(about, store):
    graphs = nifcat.publish("gold.ttl", SYSTEMS[0], endpoint=store, publication=about)
    kept = fetch_publication(nifcat.Endpoint(store), graphs["gold"], "gold")
    assert set(kept.creators) == set(about.creators)
    assert (kept.title, kept.date, kept.doi) == (about.title, about.date, about.doi)
    assert nifcat.stats("gold", endpoint=store)[0].annotations == 50
    assert nifcat.query("scores", endpoint=store).rows
    shorter = nifcat.read("gold.ttl")
    shorter.documents.pop()
    nifcat.publish(shorter, endpoint=store, publication=nifcat.Publication(base=BASE, version="2"))
    sizes = {
        row["name"]: int(row["annotations"]) for row in nifcat.query("sets", endpoint=store).rows
    }
    assert sizes == {"gold@1.10": 50, "gold@2": shorter.size, "Namely@1.10": 18}
    assert "Say gold@1.10 or gold@2" in run("stats", "gold", "--endpoint", store, status=2).stderr
    for name, source in (("gold@1.10", "gold.ttl"), ("gold@2", shorter)):
        found = run_json("evaluate", name, "Namely", "--endpoint", store)["scores"][-1]
        assert found["correct"] == nifcat.evaluate(source, SYSTEMS[0]).scores[-1].correct
    run("convert", "gold@2", "--endpoint", store, "-o", "back.ttl")
    assert nifcat.read("back.ttl").documents == shorter.documents
    run("publish", "--endpoint", store, "--remove", "gold@1.10", "--remove", "Namely")
    assert [about["name"] for about in nifcat.Endpoint(store).sets()] == ["gold@2"]
