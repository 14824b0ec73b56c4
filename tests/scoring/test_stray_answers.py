"""Answers that lie where they should not gain nothing."""

import json
from pathlib import Path

import pytest

import nifcat
from tests.support.basics import counts

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def gold(here):
    labels = [{"span": [0, 5], "entity_id": "Q90"}, {"span": [10, 14], "entity_id": "<NIL>"}]
    Path("gold.jsonl").write_text(
        json.dumps({"id": 1, "text": "Paris and Orla.", "labels": labels})
    )


def count(*rows, header="document,begin,end,link", **options):
    Path("mine.csv").write_text("\n".join([header, *rows]))
    return counts(nifcat.evaluate("gold.jsonl", "mine.csv", **options).scores)["mine", "EndToEnd"]


def test_further_links_inside_a_word_gain_nothing():
    assert count("1,0,4,Q90") == (1, 1, 1)
    assert count("1,0,5,Q1", "1,0,4,Q90") == (1, 1, 0)
    rows = "1,0,5,Q90", "1,0,4,Q1", "1,1,5,Q2"
    assert count(*rows) == (1, 1, 1)
    assert count(*rows, spans="exact") == (1, 3, 1)


def test_a_span_beyond_the_gold_text_is_wrong_if_we_keep_going():
    rows = "1,0,5,Q90", "1,500,510,Q1"
    with pytest.raises(nifcat.MismatchError, match="outside a text"):
        count(*rows)
    assert count(*rows, keep_going=True) == (1, 2, 1)


def test_a_sheet_with_neither_offsets_nor_texts_needs_the_gold_texts():
    assert count("1,Paris,Q90", header="document,mention,link") == (1, 1, 1)
    with pytest.raises(nifcat.InputError, match="nothing places the mentions"):
        nifcat.read("mine.csv", keep_going=True)
    no_text = [{"document": 1, "begin": 0, "end": 5, "link": "Q90"}]
    with pytest.raises(nifcat.MismatchError, match="has the text of document 1"):
        nifcat.evaluate(no_text, "mine.csv")


def test_a_real_link_on_an_ignored_nil_label_is_wrong_in_disambiguation_too():
    assert count("1,0,5,Q90", "1,10,14,Q1", "1,6,9,Q2", measure="disambiguation") == (1, 2, 1)
