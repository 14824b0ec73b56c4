"""DataFrames, tables in a notebook, and scoring in a training loop."""

from importlib.util import find_spec
from pathlib import Path

import pandas
import pytest

import nifcat
from tests.support.basics import MARKUP, SYSTEMS, counts, needs, run_json

pytestmark = pytest.mark.usefixtures("example")


def test_a_corpus_goes_through_a_frame_jsonl_and_parquet_unchanged():
    expected = nifcat.evaluate("gold.ttl", *SYSTEMS)
    frame = nifcat.to_pandas(nifcat.read("gold.ttl"))
    frame.to_json("rows.jsonl", orient="records", lines=True)
    frame.to_json("rows.json", orient="records", indent=2)
    frame.to_parquet("rows.parquet")
    nifcat.convert("gold.ttl", "own.parquet")
    frames = [frame, frame.set_index("document"), frame.convert_dtypes()]
    frames.append(pandas.read_parquet("own.parquet"))
    for gold in (*frames, "rows.jsonl", "rows.json", "rows.parquet", "own.parquet"):
        evaluation = nifcat.evaluate(gold, *SYSTEMS)
        assert counts(evaluation.scores) == counts(expected.scores)
        assert evaluation.signature.partition("@")[2] == expected.signature.partition("@")[2]


def test_ids_that_pandas_made_floats_are_still_ids():
    gold = [{"document": 1, "begin": 0, "end": 4, "link": "geonames:7"}]
    mine = pandas.DataFrame({"document": [1.0], "begin": [0.0], "end": [4.0], "link": [7.0]})
    assert nifcat.evaluate(gold, mine, kb="geonames").score().f1 == 1


def test_every_result_is_a_table_and_a_frame():
    evaluation = nifcat.evaluate("gold.ttl", f"{MARKUP.replace('=', '')}={SYSTEMS[0]}")
    results = {
        "f1": evaluation,
        "mentions": nifcat.stats("gold.ttl"),
        "severity": nifcat.validate(
            "uncategorised.csv", checks=nifcat.Checks(require_categories=True)
        ),
        "n": nifcat.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", "gold.ttl"),
        "mention": nifcat.diff(*SYSTEMS),
    }
    for column, result in results.items():
        assert len(result.to_pandas()[column]) == len(result.list_rows()) > 0
        assert result._repr_html_().startswith("<table>")
    assert results["n"].to_pandas().n.dtype == "int64"
    assert "EndToEnd" in evaluation._repr_html_()
    assert "<img" not in evaluation._repr_html_()
    assert set(nifcat.to_pandas(nifcat.outcomes(evaluation)).outcome) > {"correct", "missed"}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "document,begin,end,link\n"), ("a.jsonl", ""), ("a.ttl", ""), ("a.neleval", "")],
)
def test_a_system_with_no_predictions_scores_0(name, content):
    Path(name).write_text(content)
    printed = run_json("evaluate", "gold.ttl", name)
    assert (printed["scores"][-1]["gold"], printed["scores"][-1]["f1"]) == (48, 0)
    assert printed["notes"] == ["a has no predictions, so it scores 0."]
    with pytest.raises(nifcat.InputError, match="no annotations"):
        nifcat.evaluate(name, "gold.ttl")


def test_a_scorer_reads_its_gold_standard_once():
    expected = nifcat.evaluate("gold.ttl", *SYSTEMS, nil="ignore")
    scorer = nifcat.Scorer("gold.ttl", nil="ignore")
    Path("gold.ttl").unlink()
    for nothing in ([], pandas.DataFrame(), nifcat.from_rows("mine", [])):
        assert scorer(nothing).score().f1 == 0
    assert scorer(*SYSTEMS) == expected


def test_spacys_documents_are_a_systems_answers():
    needs(find_spec("spacy"), "spaCy is not installed")
    import spacy

    gold = nifcat.read("gold.ttl")
    docs = [spacy.blank("en")(document.text) for document in gold.documents]
    first = gold.documents[0].annotations[0]
    docs[0].ents = [docs[0].char_span(first.begin, first.end, "X", kb_id=first.link)]
    score = nifcat.evaluate(gold, docs[::-1]).score()
    assert (score.gold, score.predicted, score.correct) == (48, 1, 1)
    assert nifcat.evaluate(gold, docs[0]).score().correct == 1
    assert nifcat.evaluate(gold, nifcat.from_spacy("mine", docs)).score("mine").correct == 1
