"""What each command makes of the file that `resolve` wrote."""

import csv
import shlex
from pathlib import Path

import pytest

import nifcat
from nifcat.annotation.suggesting import categorizer
from nifcat.corpus.links import NIL, find_title, make_article_link, normalize_link
from nifcat.rdf.namespaces import PREFIXES
from tests.entities.small_world import save_links
from tests.support.basics import counts, expected_counts, run, run_json
from tests.support.wikis import mediawiki, wikidata

SETS = ["gold.csv", "mine.csv"]
WITH = ["--entities", "entities.ttl"]
RIGHT = (6, 6, 3)
"""Lisbon, Porto and Évora are right. A section, a band for its singer and a village are not."""


@pytest.fixture
def resolved(services):
    save_links("gold.csv", "Olisipo", "Porto", "Évora", "Alfama", "AC/DC", "100% Fun?")
    save_links("mine.csv", "Q8", "Q2", "Q3", "Q1", "Q5", "Q7")
    nifcat.resolve(*SETS, output="entities.ttl", **services)


def count(*arguments):
    row = run_json("evaluate", *arguments)["scores"][-1]
    return row["gold"], row["predicted"], row["correct"]


def count_by_query(*arguments):
    (row,) = csv.DictReader(
        run("query", "scores", *arguments, "--format", "csv").stdout.splitlines()
    )
    return int(row["mentions"]), int(row["predicted"]), int(row["correct"])


def test_the_refusal_gives_a_command_that_mends_it(resolved, services):
    Path("mine.csv").rename("my run.csv")
    refusal = run("evaluate", "gold.csv", "mine=my run.csv", "--kb", "en", status=2).stderr
    program, *command = shlex.split(refusal.splitlines()[-1])
    assert (program, command[:5]) == ("nifcat", ["resolve", "gold.csv", "my run.csv", "--kb", "en"])
    run(*command, "--wiki-api", services["wiki_api"], "--wikidata", services["wikidata"])
    assert count("gold.csv", "my run.csv", *WITH) == RIGHT


def test_tables_and_queries_agree_and_the_signature_tells_files_apart(resolved):
    assert count(*SETS, *WITH) == count_by_query(*SETS, *WITH) == RIGHT
    result = run("evaluate", *SETS, *WITH)
    assert not result.stderr and "|entities:" in result.stdout
    before = nifcat.evaluate(*SETS, entities="entities.ttl").signature
    with Path("entities.ttl").open("a") as file:
        file.write("wd:Q7 owl:sameAs wd:Q1 .")
    assert nifcat.evaluate(*SETS, entities=["entities.ttl"]).signature != before


def test_a_tie_with_a_wrong_item_is_wrong(resolved):
    with Path("mine.csv").open("a") as file:
        file.write("d,3,5,Q5,\n")
    assert count(*SETS, *WITH) == count_by_query(*SETS, *WITH) == (6, 6, 2)


def test_links_that_the_file_lacks_are_told_of_or_refused(resolved):
    save_links("mine.csv", "Q8", "Q4444")
    assert "says nothing of 1 entity" in run("evaluate", *SETS, *WITH).stderr
    assert (
        "nifcat resolve mine.csv -o more-entities.ttl" in run("validate", "mine.csv", *WITH).stderr
    )
    save_links("gold.csv", "Lisbon", "Unheard of")
    assert "nifcat resolve gold.csv mine.csv" in run("evaluate", *SETS, *WITH, status=2).stderr


def test_same_as_and_labels_add_to_the_same_knowledge(resolved):
    Path("same.csv").write_text("Q7,100% Fun?\n")
    Path("labels.csv").write_text("Q5,The singer\n")
    more = ["--same-as", "same.csv", "--labels", "labels.csv", "--errors", "errors.csv"]
    assert count(*SETS, *WITH, *more) == (6, 6, 4)
    with Path("errors.csv").open(encoding="utf-8-sig") as file:
        names = [row["predicted_names"] for row in csv.DictReader(file)]
    assert names == ["Lisbon", "Porto", "Évora", "Lisbon", "The singer", "100% Fun?"]


@pytest.mark.parametrize("wrong", ["gold.csv", "gold.ttl"])
def test_a_file_with_no_facts_is_refused(resolved, wrong):
    run("convert", "gold.csv", "-o", "gold.ttl")
    assert "no facts about entities" in run("evaluate", *SETS, "--entities", wrong, status=2).stderr


def test_no_output_replaces_the_file(resolved):
    before = Path("entities.ttl").read_bytes()
    run("merge", *SETS, *WITH, "-o", "entities.ttl", status=2)
    assert Path("entities.ttl").read_bytes() == before


def test_queries_show_names_and_can_ask_for_the_facts(resolved):
    assert "Bon Scott (wd:Q5)" in run("query", "entities", "mine.csv", *WITH).stdout
    query = "SELECT DISTINCT ?name { ?a itsrdf:taIdentRef wd:Q8 . wd:Q8 rdfs:label ?name }"
    assert nifcat.query(query, "mine.csv", entities="entities.ttl").rows == [{"name": "Lisbon"}]


def test_the_list_of_entities_joins_equal_links(resolved):
    save_links("in.csv", "Olisipo", "Q8", "Lisbon", "Porto", "NIL")
    rows = nifcat.query("entities", "in.csv", entities="entities.ttl").rows
    assert [row["mentions"] for row in rows] == ["3", "1"]


def test_the_report_shows_names(resolved, page, here):
    run("report", *SETS, *WITH)
    page.goto((here / "report.html").as_uri())
    page.click("nav >> text=Outcomes")
    link = page.get_by_role("link", name="Bon Scott").first
    assert link.get_attribute("href") == PREFIXES["wd"] + "Q5"


def test_merging_counts_equal_links_as_one_vote_and_keeps_them_as_written(resolved):
    assert "nifcat resolve" in run("merge", *SETS, "-o", "merged.ttl", status=2).stderr
    merged = nifcat.merge(*SETS, entities="entities.ttl")
    assert (merged.corpus.size, merged.agreements[0].links) == (9, 0.5)
    nifcat.write(merged.corpus, "merged.ttl")
    assert (
        "Olisipo" in Path("merged.ttl").read_text()
        and "joinedBy" not in Path("merged.ttl").read_text()
    )


def test_validation_knows_pages_and_aliases(services):
    text = "To America, Mercury, Lisbon or Nowhere"
    links = {"America": "USA", "Mercury": "Mercure", "Lisbon": "Q8", "Nowhere": "Nowhere"}
    corpus = nifcat.from_rows("in", [{"text": text, "mention": m, "link": links[m]} for m in links])
    nifcat.resolve(corpus, output="entities.ttl", **services)

    def list_findings(**options):
        findings = nifcat.validate(corpus, **options).findings
        return [(finding.rule, finding.excerpt.span) for finding in findings if finding.excerpt]

    assert list_findings() == [("name-unlike-entity", "America")]
    assert sorted(list_findings(entities="entities.ttl")) == [
        ("link-disambiguation", "Mercury"),
        ("link-missing", "Nowhere"),
        *(("link-redirect", words) for words in ("America", "Lisbon", "Mercury")),
    ]


@pytest.fixture(scope="module")
def loaded_encoder(encoder):
    """Loading may mean a download, so it is done before these tests are held to loopback."""
    categorizer._load(encoder)
    return encoder


def test_categories_are_suggested_from_the_labels_of_items(resolved, loaded_encoder, notices):
    corpus = nifcat.from_rows(
        "in", [{"text": "We saw Scott there.", "mention": "Scott", "link": "Q5"}]
    )
    (annotation,) = nifcat.categorize(
        corpus, model=loaded_encoder, language="en", entities="entities.ttl"
    ).annotations()
    assert annotation.categories[0].endswith("ShortProperForm") and "No label" not in notices.text


def test_sets_that_are_published_with_the_file_compare_equal_in_the_store(resolved, store):
    names = ["gold", "mine", "--endpoint", store]
    for file in SETS:
        run("publish", file, "--endpoint", store, *WITH)
    assert count(*names) == count(*names, *WITH) == count_by_query(*names) == RIGHT
    assert (
        run_json("evaluate", *names)["signature"] == run_json("evaluate", *SETS, *WITH)["signature"]
    )
    assert "Bon Scott (wd:Q5)" in run("query", "entities", "mine", "--endpoint", store).stdout
    findings = run_json("validate", "gold", "--endpoint", store)["findings"]
    assert "link-redirect" in [finding["rule"] for finding in findings]


def test_sets_that_were_published_without_it_can_be_scored_with_it(resolved, services, store):
    names = ["gold", "mine", "--endpoint", store]
    run("publish", *SETS, "--endpoint", store)
    _, *command = shlex.split(run("evaluate", *names, status=2).stderr.splitlines()[-1])
    run(*command, "--wiki-api", services["wiki_api"], "--wikidata", services["wikidata"])
    assert count(*names, *WITH) == count_by_query(*names, *WITH) == RIGHT
    run("publish", "mine.csv", "--endpoint", store, *WITH)
    assert "published with different" in run("evaluate", *names, status=2).stderr
    assert count(*names, *WITH) == RIGHT


def test_a_mapping_joins_sets_that_are_published_one_by_one(store):
    Path("same.csv").write_text("Q1,Lisbon\nQ2,Porto\n")
    for file in (save_links("gold.csv", "Lisbon", "Braga"), save_links("mine.csv", "Q1", "Q2")):
        run("publish", file, "--endpoint", store, "--same-as", "same.csv")
    assert count("gold", "mine", "--endpoint", store) == (2, 2, 1)
    # The mapping has neither Braga nor Q9, so they may be equal.
    run("publish", save_links("mine.csv", "Q1", "Q9"), "--endpoint", store, "--same-as", "same.csv")
    run("evaluate", "gold", "mine", "--endpoint", store, status=2)


def test_tagme_in_q_numbers_and_redirects_gives_its_published_rows(paper, data, has_servers):
    gold, tagme = paper[0], next(system for system in paper if system.name == "TagME").copy()
    entities = {entity for corpus in (gold, tagme) for entity in corpus.entities().values()} - {NIL}
    numbers = {find_title(entity): number for number, entity in enumerate(sorted(entities), 1)}
    pages = {title: {"wikibase_item": f"Q{number}"} for title, number in numbers.items()}
    for position, annotation in enumerate(tagme.annotations()):
        title = find_title(normalize_link(annotation.link))
        annotation.link = f"{PREFIXES['wd']}Q{numbers[title]}"
        if position % 4 == 0:
            pages[f"Redirect {numbers[title]}"] = {"to": title}
            annotation.link = make_article_link(f"Redirect {numbers[title]}", "en")
    items = "".join(
        f"<{make_article_link(title, 'en')}> schema:about wd:Q{number} ; "
        "schema:isPartOf <https://en.wikipedia.org/> .\n"
        for title, number in numbers.items()
    )
    with mediawiki(pages) as wiki_api, wikidata(items) as sparql:
        nifcat.resolve(gold, tagme, output="entities.ttl", wiki_api=wiki_api, wikidata=sparql)
    published = {row: n for row, n in expected_counts(data).items() if row[0] == "TagME"}
    assert len(published) == 24
    assert counts(nifcat.evaluate(gold, tagme, entities="entities.ttl").scores) == published
