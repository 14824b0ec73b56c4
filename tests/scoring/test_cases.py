"""Small inputs that each show one trait of real files. Their labels are model-labelled."""

from pathlib import Path

import pytest

import nifcat
from tests.support.basics import run, run_json

FOLDER = Path(__file__).with_name("cases")

# The folder, the arguments of `evaluate`, and the gold, predicted and correct counts.
CASES = [
    ("same-id-two-corpora", "gold mine", (2, 2, 2)),
    ("same-id-no-text", "gold mine", (3, 2, 2)),
    ("same-id-corpus-column", "gold.csv mine.csv", (2, 1, 1)),
    ("trailing-space", "gold.jsonl mine.jsonl", (1, 1, 1)),
    ("decomposed-accents", "gold.jsonl mine.jsonl", (1, 1, 1)),
    ("one-document-or-many", "gold.jsonl mine.jsonl", (2, 2, 2)),
    ("masked-text", "gold.jsonl system.jsonl", (1, 1, 1)),
    ("utf16-without-anchors", "gold.ttl system.ttl", (2, 2, 2)),
    ("optional-labels", "gold.jsonl oracle.jsonl", (1, 1, 1)),
    ("ranked-candidates", "gold.csv topk.csv", (1, 1, 0)),
    ("ranked-candidates", "gold.csv topk.csv --top 99", (1, 1, 0)),
    ("ranked-candidates", "gold.csv topk.csv --top 100", (1, 1, 1)),
    ("every-candidate", "gold.csv mine.csv", (1, 1, 0)),
    ("every-candidate", "gold.csv mine.csv --top 2", (1, 1, 0)),
    ("every-candidate", "gold.csv mine.csv --top 3", (1, 1, 1)),
    ("outranked-twice", "gold.csv mine.csv", (1, 1, 0)),
    ("made-up-mentions", "gold.csv llm.csv --keep-going", (3, 3, 1)),
    ("made-up-mentions", "gold.csv llm.csv", (3, 3, 1)),
    ("conll-zelda", "gold.conll x=gold.conll", (1, 1, 1)),
    ("conll-nil", "gold.conll x=gold.conll", (2, 2, 2)),
    ("ids-from-pandas", "gold.csv mine.csv --kb geonames", (2, 2, 2)),
    ("other-nil", "gold.csv mine.csv", (2, 2, 2)),
    ("sssom-no-term", "gold.csv mine.csv --same-as map.sssom.tsv", (1, 1, 0)),
    ("neleval-empty-document", "gold.tsv system.tsv", (1, 2, 1)),
    ("span-without-link", "gold.ttl system.ttl --measure recognition", (2, 2, 2)),
    ("hipe-iobes", "gold.tsv system.tsv", (2, 2, 2)),
    ("hipe-ranked", "gold.tsv system.tsv", (2, 2, 1)),
    ("hipe-ranked", "gold.tsv system.tsv --top 2", (2, 2, 2)),
    ("hipe-no-comments", "gold.tsv system.tsv", (3, 3, 3)),
    ("hipe-blank-misc", "gold.tsv system.tsv", (2, 2, 2)),
    ("hipe-metonymic-nil", "gold.tsv system.tsv", (1, 1, 0)),
]
WITHOUT_OPTIONS = [case for case in CASES if "--" not in case[1]]


@pytest.mark.parametrize(("folder", "arguments", "expected"), CASES)
def test_counts(monkeypatch, folder, arguments, expected):
    monkeypatch.chdir(FOLDER / folder)
    scores = run_json("evaluate", *arguments.split())["scores"]
    [row] = [row for row in scores if row["category"] == "EndToEnd"]
    assert (row["gold"], row["predicted"], row["correct"]) == expected


@pytest.mark.parametrize(("folder", "arguments", "expected"), WITHOUT_OPTIONS)
def test_the_named_query_agrees(monkeypatch, folder, arguments, expected):
    monkeypatch.chdir(FOLDER / folder)
    gold, predicted, correct = expected
    [row] = nifcat.query("fuzzy", *arguments.split()).rows
    assert float(row["precision"]) == pytest.approx(correct / predicted)
    assert float(row["recall"]) == pytest.approx(correct / gold)


def test_a_mapping_that_lacks_both_links_of_a_mention_names_them(monkeypatch):
    monkeypatch.chdir(FOLDER / "partial-mapping")
    message = run("evaluate", "gold.csv", "mine.csv", "--same-as", "map.csv", status=2).stderr
    assert "wiki/Berlin" in message
    assert "Q64" in message


def test_equal_literal_and_metonymic_links_are_valid():
    run("validate", FOLDER / "hipe-equal-readings/gold.tsv", "--strict")


def test_keeping_going_enters_the_signature(monkeypatch):
    monkeypatch.chdir(FOLDER / "made-up-mentions")
    assert "keep-going" in run_json("evaluate", "gold.csv", "llm.csv", "--keep-going")["signature"]
    assert "keep-going" not in run_json("evaluate", "gold.csv", "llm.csv")["signature"]


def test_aidas_file_without_tokens_is_called_that():
    message = run("stats", FOLDER / "conll-annotations-only/gold.tsv", status=2).stderr
    assert "AIDA's annotation file, which has no tokens" in message


def test_bare_ids_need_their_knowledge_base():
    message = run("stats", FOLDER / "ids-from-pandas/mine.csv", status=2).stderr
    assert "mine.csv:2: the links are bare ids" in message
    assert "--kb" in message
