import csv
import io
from pathlib import Path

import pytest
import rdflib
from rdflib.plugins.sparql import prepareQuery

import nifcat
from nifcat.rdf.terms import get_local_name
from tests.support.basics import SYSTEMS, run, run_json

pytestmark = pytest.mark.usefixtures("example")
SETS = ["gold.ttl", *SYSTEMS]


@pytest.mark.parametrize("name", nifcat.named_queries())
def test_every_named_query_has_an_answer_and_can_be_pasted(name):
    assert name in run("query", "--list").stdout
    prepareQuery(run("query", name, "--show").stdout, initNs={})
    assert run_json("query", name, *SETS)["results"]["bindings"]


def test_the_score_queries_agree_with_evaluate():
    evaluation = nifcat.evaluate(*SETS, settings=nifcat.Settings(alphas=[0.3]))
    rows = {
        (r["system"], get_local_name(r["category"])): r for r in nifcat.query("scores", *SETS).rows
    }
    for score in (s for s in evaluation.scores if s.category != "EndToEnd"):
        row = rows[score.system, score.category.replace("All", "Annotation")]
        assert (int(row["correct"]), float(row["f1"])) == (score.correct, pytest.approx(score.f1))
    fuzzy = {
        r["system"]: float(r["f1"])
        for r in nifcat.query("fuzzy", *SETS, bind={"alpha": "0.3"}).rows
    }
    assert fuzzy == pytest.approx({score.system: score.f1 for score in evaluation.fuzzy})


def test_what_every_system_missed():
    missed = {row["anchor"] for row in nifcat.query("missed-by-all", *SETS).rows}
    assert missed & {"She", "Warsaw", "Curie", "uranium"} == {"She"}


def test_a_superclass_finds_its_subclasses():
    count = "SELECT (COUNT(*) AS ?n) { ?a a %s ; nifcat:inSet ?set }"
    sizes = [
        int(nifcat.query(count % f"fel:{k}ProperForm", *SETS).rows[0]["n"])
        for k in ("", "Full", "Short", "Extended", "Alias")
    ]
    assert sizes[0] == sum(sizes[1:]) == len(nifcat.query("mentions", "gold.ttl").rows) > 0


def test_a_span_that_sets_share_is_in_the_default_graph_once():
    assert len(nifcat.query('SELECT ?s { ?s nif:anchorOf "Warsaw"@en }', *SETS).rows) == 1


def test_files_text_and_formats():
    Path("q.rq").write_text(
        "\ufeffSELECT ?link { ?a a fel:VerbPoS ; itsrdf:taIdentRef ?link }", "utf-8"
    )
    assert "wiki:Dance" in run("query", "q.rq", "gold.ttl").stdout
    assert (
        len(
            list(
                csv.DictReader(
                    io.StringIO(run("query", "q.rq", "gold.ttl", "--format", "csv").stdout)
                )
            )
        )
        == 4
    )
    assert run_json("query", "ASK { ?a a fel:ProForm }", "gold.ttl")["boolean"] is True
    turtle = run("query", "CONSTRUCT WHERE { ?a a fel:ProForm }", "gold.ttl", "--format", "turtle")
    assert len(rdflib.Graph().parse(data=turtle.stdout)) == 3


def test_a_bound_value_stays_a_value():
    value = 'gold" } #'
    assert nifcat.query('SELECT * { VALUES ?x { "" } }', *SETS, bind={"x": value}).rows == [
        {"x": value}
    ]


def test_queries_that_compare_sets_refuse_what_evaluate_refuses():
    with pytest.raises(nifcat.MismatchError):
        nifcat.query("scores", "gold.ttl", "uncategorised.csv")
    with pytest.raises(nifcat.SettingError, match="called typo"):
        nifcat.query("missed-by-all", *SETS, bind={"gold": "typo"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["SELECT * { ?s"], "syntax error"),
        (["DELETE WHERE { ?s ?p ?o }"], "starts with SELECT"),
        (["mention"], "--list"),
        (["gone.rq"], "cannot read"),
        (["mentions", "--bind", "category=ProFrom"], "Did you mean ProForm"),
        (["mentions", "--bind", "colour=red"], "no parameter"),
    ],
)
def test_mistakes(arguments, message):
    assert message in run("query", *arguments, "gold.ttl", status=2).stderr


@pytest.mark.parametrize(
    "title", ["Washington,_D.C.", "AC/DC", "(a)", "-a~", "100%25", "É!", "a.b"]
)
def test_rdflib_reads_an_answer_in_turtle(title):
    link = f"https://en.wikipedia.org/wiki/{title}"
    query = f"CONSTRUCT {{ <urn:a> itsrdf:taIdentRef <{link}> }} {{}}"
    answer = run("query", query, "gold.ttl", "--format", "turtle").stdout
    assert "itsrdf:taIdentRef" in answer
    assert list(rdflib.Graph().parse(data=answer).objects()) == [rdflib.URIRef(link)]
