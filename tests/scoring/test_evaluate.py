import csv
import io
import json
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import HEADER, SYSTEMS, context, counts, mention, run, run_json, save

pytestmark = pytest.mark.usefixtures("here")
TEXT = context("Lisbon and Porto met")
FULL = "; a fel:FullProperForm, fel:DirectReference"
GOLD = (
    TEXT,
    mention(0, 6, "Lisbon", more=FULL),
    mention(0, 6, "Lisbon", "wiki:Government", ":alt", more="; a fel:MetonymicReference"),
    mention(11, 16, "Porto", "wiki:Porto", more=FULL),
    mention(17, 20, "met", "wiki:Meeting", more="; a fel:CommonForm"),
)


def evaluate(*statements, gold=GOLD):
    return nifcat.evaluate(save("gold.ttl", *gold), save("s.ttl", *statements))


def row(evaluation, category):
    return counts(evaluation.scores)["s", category]


def test_a_case_worked_by_hand():
    result = evaluate(
        TEXT,
        mention(0, 6, "Lisbon", "dbr:Government"),
        mention(7, 10, "and", "wiki:And"),
        mention(11, 16, "Porto", "wiki:Porto"),
    )
    assert row(result, "FullProperForm") == (2, 2, 1)
    assert row(result, "MetonymicReference") == (1, 1, 1)
    assert row(result, "CommonForm") == (1, 0, 0)
    assert row(result, "All") == (3, 2, 2)
    assert row(result, "EndToEnd") == (3, 3, 2)
    # Only Porto is strict: Lisbon takes the degree of its metonymic alternative.
    assert [fuzzy.recall for fuzzy in result.fuzzy] == pytest.approx([1, 1.5 / 2, 2 / 3])


@pytest.mark.parametrize(("right", "correct"), [(0.9, 1), (0.1, 0)])
def test_the_best_scored_link_is_the_answer(right, correct):
    result = evaluate(
        TEXT,
        mention(0, 6, "Lisbon", more=f"; itsrdf:taConfidence {right}"),
        mention(0, 6, "Lisbon", "wiki:Other", ":b", more="; itsrdf:taConfidence 0.5"),
    )
    assert row(result, "EndToEnd") == (3, 1, correct)


def test_several_links_with_nothing_to_rank_them_must_all_be_right(notices):
    result = evaluate(TEXT, mention(0, 6, "Lisbon", "wiki:Other, wiki:Lisbon, wiki:Government"))
    assert row(result, "EndToEnd") == (3, 1, 0)
    assert "1 span with several links" in notices.text
    result = evaluate(TEXT, mention(0, 6, "Lisbon", "wiki:Lisbon, wiki:Government"))
    assert row(result, "EndToEnd") == (3, 1, 1)


def test_documents_pair_by_text_when_their_iris_differ():
    result = evaluate(context("Lisbon and Porto met", ":b"), mention(0, 6, "Lisbon", within=":b"))
    assert row(result, "EndToEnd") == (3, 1, 1)


def test_unanswered_documents_are_missed_and_extra_ones_are_not_scored(notices):
    def other(name):
        return context(name, f":{name}"), mention(0, 1, None, name=f":m{name}", within=f":{name}")

    result = evaluate(TEXT, mention(0, 6, "Lisbon"), *other("extra"), gold=GOLD + other("unseen"))
    assert row(result, "EndToEnd") == (4, 1, 1)
    assert "no answer for 1 document" in notices.text
    assert "1 document that gold lacks" in notices.text


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ((context("Faro", ":b"), mention(0, 4, "Faro", within=":b")), "shares no document"),
        ((context("Lisbon or Porto"), mention(0, 6, "Lisbon")), "different text.*offset 7"),
        ((mention(1, 7, "Lisbon"),), "different text"),
        ((TEXT, mention(0, 6, "Lisbon", "wd:Q597")), "en.wikipedia.org and s to wikidata.org"),
    ],
)
def test_sets_that_cannot_be_compared_say_so(system, message):
    with pytest.raises(nifcat.MismatchError, match=message):
        evaluate(*system)


def test_a_gold_standard_without_categories_gets_overall_scores():
    result = evaluate(*GOLD[:2], gold=(TEXT, mention(0, 6, "Lisbon")))
    assert [(s.category, s.f1) for s in result.scores] == [("All", 1), ("EndToEnd", 1)]
    assert "has no categories" in nifcat.format_scores(result)


def test_a_mistyped_category_never_stops_scoring():
    gold = (TEXT, mention(0, 6, "Lisbon", more="; a fel:FulProperForm, fel:NoOverlap"))
    assert row(evaluate(*GOLD[:2], gold=gold), "NoOverlap") == (1, 1, 1)


def test_a_users_module_adds_rows():
    Path("mine.ttl").write_text(
        HEADER + ':Fame a nifcat:Dimension ; rdfs:label "Fame" .\n'
        ':Famous nifcat:dimension :Fame ; rdfs:label "Famous" ; rdfs:subClassOf nifcat:Annotation .'
    )
    save("gold.ttl", TEXT, mention(0, 6, "Lisbon", more="; a :Famous"))
    result = run_json("evaluate", "gold.ttl", "gold.ttl", "--vocabulary", "mine.ttl")
    assert [s["correct"] for s in result["scores"] if s["category"] == "Famous"] == [1]
    assert "vocabulary:" in result["signature"]


def test_the_signature_changes_with_the_gold_standard_and_the_settings():
    first = evaluate(*GOLD).signature
    other_alpha = nifcat.evaluate("gold.ttl", "s.ttl", settings=nifcat.Settings(alphas=[0.3]))
    assert len({first, other_alpha.signature, evaluate(*GOLD, gold=GOLD[:-1]).signature}) == 3
    assert evaluate(*GOLD, gold=GOLD[::-1]).signature == first


@pytest.mark.parametrize("number", [1, 6])
def test_the_table_fits_80_columns(example, number):
    systems = [f"A-longer-name-{n}={SYSTEMS[n % 2]}" for n in range(number)]
    table = run("evaluate", "gold.ttl", *systems).stdout
    assert max(map(len, table.splitlines())) <= 80
    assert all(f"A-longer-name-{n}" in table for n in range(number))
    assert "–" in table


def test_every_format_carries_the_scores_and_the_signature(example):
    name = "=a_b|c"
    arguments = "evaluate", "gold.ttl", "--alpha", "0.3", "--format"
    Path(SYSTEMS[0]).rename(f"{name}.ttl")
    out = {
        f: run(*arguments, f, f"{name}.ttl").stdout for f in ("json", "csv", "markdown", "latex")
    }
    assert len(json.loads(out["json"])["scores"]) == 24
    rows = list(csv.DictReader(io.StringIO(out["csv"])))
    assert (len(rows), rows[0]["system"], rows[-1]["alpha"]) == (25, "'" + name, "0.3")
    assert r"=a\_b\|c F1" in out["markdown"]
    assert r"{=a\_b\textbar{}c}" in out["latex"]
    assert all("nifcat:" + nifcat.__version__ in text for text in out.values())


def test_alpha_out_of_range(example):
    assert "between 0 and 1" in run("evaluate", "gold.ttl", *SYSTEMS, "--alpha", 2, status=2).stderr
