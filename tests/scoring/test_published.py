"""What files refuse, an endpoint refuses too, and does not score as 0."""

import json
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import counts, run

pytestmark = pytest.mark.usefixtures("here")
TEXT = "Oslo, Rome, Bern, Lima and Kyiv"
SPANS = [(0, 4), (6, 10), (12, 16), (18, 22), (27, 31)]


def publish_alone(store, name, rows, header):
    Path(f"{name}.csv").write_text("\n".join([header, *rows]) + "\n")
    run("publish", f"{name}.csv", "--endpoint", store, "--force")


@pytest.fixture
def gold(store):
    rows = [f'd,"{TEXT}",{begin},{end},Q{end}' for begin, end in SPANS]
    publish_alone(store, "truth", rows, "document,text,begin,end,link")


def assert_refused_alike(store, system, message):
    with pytest.raises(nifcat.MismatchError, match=message):
        nifcat.evaluate("truth.csv", f"{system}.csv")
    with pytest.raises(nifcat.MismatchError, match=message):
        nifcat.evaluate("truth", system, endpoint=store)
    with pytest.raises(nifcat.MismatchError, match=message):
        nifcat.query("scores", "truth", system, endpoint=nifcat.Endpoint(store))


def test_ends_that_are_one_off(store, gold):
    rows = [f"d,{begin},{end - 1},Q{end}" for begin, end in SPANS]
    publish_alone(store, "short", rows, "document,begin,end,link")
    assert_refused_alike(store, "short", "one character before")


def test_anchors_that_contradict_the_gold_text(store, gold):
    rows = [f"d,{begin},{end},Faro,Q{end}" for begin, end in SPANS]
    publish_alone(store, "elsewhere", rows, "document,begin,end,mention,link")
    assert_refused_alike(store, "elsewhere", "Faro")


def test_links_to_another_knowledge_base(store, gold):
    publish_alone(store, "titles", ["d,0,4,Oslo"], "document,begin,end,link")
    assert_refused_alike(store, "titles", "no link could match")


def test_a_gold_files_predictions_are_not_published_as_its_labels(store):
    line = {
        "id": 0,
        "text": TEXT,
        "labels": [{"span": [0, 4], "entity_id": "Q1"}, {"span": [6, 10], "entity_id": "Q2"}],
        "entity_mentions": [{"span": [0, 4], "id": "Q1"}],
    }
    Path("both.jsonl").write_text(json.dumps(line))
    unclear = run("publish", "both.jsonl", "mine=both.jsonl", "--endpoint", store, status=2)
    assert "both gold labels and predictions" in unclear.stderr
    run("publish", "gold=both.jsonl", "mine=both.jsonl", "--endpoint", store, "--force")
    result = nifcat.evaluate("gold", "mine", endpoint=store)
    assert counts(result.scores)["mine", "EndToEnd"] == (2, 1, 1)
