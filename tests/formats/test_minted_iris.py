"""An IRI that nifcat mints names one thing for good, and other tools can read its spans."""

from pathlib import Path

import pytest
import rdflib
from pynif import NIFCollection

import nifcat
from nifcat.rdf.namespaces import PREFIXES
from tests.support.basics import WIKI, counts, mention, run, run_json, save

NIF, ITS = rdflib.Namespace(PREFIXES["nif"]), rdflib.Namespace(PREFIXES["itsrdf"])
COLUMNS = "document,text,begin,end,link,types,confidence\n"
PARIS = "1,Paris won,0,5,Paris,LOC,\n"
NO_TEXT = "1,0,5,Paris\n", "document,begin,end,link\n"
RANKED = "1,Paris won,0,5,Paris,LOC,0.9\n1,Paris won,0,5,Paris Hilton,PER,\n"


def sheet(name, rows, columns=COLUMNS):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(columns + rows, "utf-8")
    return name


def convert(source, *options):
    return rdflib.Graph().parse(data=run("convert", source, "-o", "-", *options).stdout)


def dump(source):
    return convert(source, "--to", "turtle")


def list_contexts(graph):
    return set(graph.objects(None, NIF.referenceContext))


def test_a_document_is_named_after_its_id_and_text_and_not_its_file(here):
    paris = list_contexts(dump(sheet("a.csv", PARIS)))
    assert paris == list_contexts(dump(sheet("b.csv", "0,Oslo,,,,,\n" + PARIS)))
    assert not paris & list_contexts(dump(sheet("c/a.csv", "1,Tokyo won,0,5,Tokyo,,\n")))


def test_documents_with_no_text_are_not_taken_for_each_other(here):
    news, tweets = (dump(sheet(name, *NO_TEXT)) for name in ("news.csv", "tweets.csv"))
    assert not list_contexts(news) & list_contexts(tweets)


@pytest.mark.parametrize("rows", [(PARIS,), NO_TEXT])
def test_a_system_with_no_text_shares_the_spans_of_its_gold_standard(here, rows):
    sets = sheet("gold.csv", *rows), sheet("mine.csv", *NO_TEXT)
    assert len(nifcat.query("SELECT DISTINCT ?s { ?s nif:annotationUnit ?u }", *sets).rows) == 1


@pytest.mark.parametrize("first", [("1,Tokyo won,0,5,Tokyo,,\n",), ("1,0,5,Tokyo\n", NO_TEXT[1])])
def test_an_unrelated_set_with_no_text_shares_no_document(here, first):
    sets = sheet("news.csv", *first), sheet("tweets.csv", *NO_TEXT)
    assert len(nifcat.query("SELECT DISTINCT ?d { ?d a nif:Context }", *sets).rows) == 2


def test_two_corpora_may_have_the_same_text_under_the_same_id(here):
    for name in ("gold/a.csv", "gold/b.csv"):
        sheet(name, PARIS)
    run("convert", "gold", "-o", "gold.ttl")
    assert [(d.corpus, d.id) for d in nifcat.read("gold.ttl").documents] == [("a", "1"), ("b", "1")]


def test_a_new_link_on_a_span_renames_no_other(here):
    before = set(dump(sheet("gold.csv", PARIS)).subject_objects(ITS.taIdentRef))
    after = dump(sheet("gold.csv", "1,Paris won,0,5,France,,\n" + PARIS))
    assert before < set(after.subject_objects(ITS.taIdentRef))


@pytest.mark.parametrize("base", [None, "https://example.org/data/"])
@pytest.mark.parametrize("rows", [(RANKED,), NO_TEXT])
def test_a_dump_reads_back_whole_and_converts_to_itself(here, base, rows):
    source = sheet("gold.csv", *rows)
    nifcat.publish(source, to="site", publication=nifcat.Publication(base=base))
    text = Path("site/gold.ttl").read_text("utf-8")
    assert nifcat.read("site/gold.ttl").documents == nifcat.read(source).documents
    assert run("convert", "site/gold.ttl", "-o", "-", "--to", "turtle").stdout == text
    assert ("urn:nifcat:" in text) == (base is None)


def test_a_system_may_call_a_document_by_its_minted_iri(here):
    [context] = list_contexts(dump(sheet("gold.csv", PARIS)))
    mine = save("mine.ttl", mention(0, 5, None, "wiki:Paris", within=f"<{context}>"))
    assert counts(nifcat.evaluate("gold.csv", mine).scores)["mine", "EndToEnd"] == (1, 1, 1)


def test_a_dump_of_version_1_scores_beside_a_new_one(here):
    old = save("old.ttl", mention(0, 5, None, "wiki:Paris", within="<urn:nifcat:doc:1>"))
    run("convert", sheet("gold.csv", PARIS), "-o", "gold.ttl")
    assert run_json("evaluate", "gold.ttl", old)["scores"][-1]["correct"] == 1


@pytest.mark.parametrize("format", ["turtle", "flat-nif"])
def test_pynif_sees_only_the_answer_with_its_confidence_and_type(here, format):
    text = run("convert", sheet("mine.csv", RANKED), "-o", "-", "--to", format).stdout
    [[phrase]] = [context.phrases for context in NIFCollection.loads(text).contexts]
    assert (phrase.taIdentRef, phrase.score) == (WIKI + "Paris", 0.9)
    assert phrase.taClassRef == ["urn:nifcat:type:LOC"]


def test_flat_nif_has_one_node_for_each_mention_and_scores_alike(data, here):
    result = run("convert", data / "paper/gold", "-o", "flat.ttl", "--to", "flat-nif")
    assert "sentences" in result.stderr
    graph = rdflib.Graph().parse("flat.ttl")
    placed = set(graph.subjects(NIF.referenceContext))
    assert placed == set(graph.subjects(ITS.taIdentRef))
    assert len(placed) == nifcat.stats(data / "paper/gold")[0].mentions
    flat, whole = (
        counts(nifcat.evaluate(gold, data / "paper/systems/TagME").scores)["TagME", "EndToEnd"]
        for gold in ("flat.ttl", data / "paper/gold")
    )
    assert flat == whole


def test_flat_nif_says_what_it_leaves_out(here):
    result = run("convert", sheet("mine.csv", RANKED), "-o", "flat.ttl", "--to", "flat-nif")
    assert "Left out of flat.ttl: the links that are no answers." in result.stderr
