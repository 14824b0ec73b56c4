import csv
from pathlib import Path

import pytest
from hypothesis import given

import nifcat
from tests.support.basics import SYSTEMS, run, run_json
from tests.support.strategies import gold_and_system

TEXT = "Marie Curie left Warsaw for Paris, and France welcomed her."


def make(name, *mentions, text=TEXT, document="d"):
    """Each mention is its words, its link and perhaps its reference."""
    rows = [
        {
            "document": document,
            "text": text,
            **dict(zip(("mention", "link", "reference"), m, strict=False)),
        }
        for m in mentions
    ]
    return nifcat.from_rows(name, rows)


def list_changes(old, new, **options):
    return [(d.kind, d.mention, d.old, d.new) for d in nifcat.diff(old, new, **options).differences]


def test_each_kind_of_change_is_told_apart():
    old = make(
        "v1",
        ("Curie", "Marie Curie"),
        ("Warsaw", "Warsaw"),
        ("Paris", "Paris, Texas"),
        ("France", "France", "Direct"),
    )
    new = make(
        "v2",
        ("Marie Curie", "Marie Curie"),
        ("Paris", "Paris"),
        ("France", "dbr:France", "Metonymic"),
        ("her", "NIL"),
    )
    assert list_changes(old, new) == [
        ("span", "Marie Curie", "Curie", "Marie Curie"),
        ("removed", "Warsaw", "Warsaw", ""),
        ("link", "Paris", "Paris, Texas", "Paris"),
        ("categories", "France", "Direct", "Metonymic"),
        ("added", "her", "", "NIL"),
    ]
    assert "| Marie Curie left Warsaw for [Paris], and" in nifcat.format_diff(nifcat.diff(old, new))


def test_spans_follow_a_corrected_text():
    old = make("v1", ("Curie", "Marie Curie"), ("Warsaw", "Warsaw"), ("France", "France"))
    text = "In 1891, " + TEXT.replace("Warsaw", "Poland")
    new = make("v2", ("Curie", "Marie Curie"), ("France", "France"), text=text)
    assert [change[:2] for change in list_changes(old, new)] == [
        ("text", "I"),
        ("removed", "Warsaw"),
    ]


def test_the_mentions_of_a_document_come_and_go_with_it():
    old, new = make("v1", ("Paris", "Paris")), make("v2", ("Paris", "Paris"))
    new.documents += make("more", ("Oslo", "Oslo"), text="To Oslo", document="e").documents
    assert list_changes(old, new) == [
        ("document", "", "absent", "present"),
        ("added", "Oslo", "", "Oslo"),
    ]
    assert list_changes(new, old) == [
        ("document", "", "present", "absent"),
        ("removed", "Oslo", "Oslo", ""),
    ]


def test_types_and_how_a_document_is_scored_are_compared():
    old, new = make("v1", ("Paris", "Paris")), make("v2", ("Paris", "Paris"))
    document = new.documents[0]
    document.protocol, document.evaluation_span, document.language = "elevant", (0, 40), "en"
    document.annotations[0].types = ("http://dbpedia.org/ontology/Place",)
    assert list_changes(old, new) == [
        ("document", "", "protocol paper", "protocol elevant"),
        ("document", "", "scored whole", "scored from 0 to 40"),
        ("document", "", "language unknown", "language en"),
        ("types", "Paris", "", "dbo:Place"),
    ]


def test_another_format_is_no_change(example):
    run("convert", "gold.ttl", "-o", "gold.xlsx")
    assert "have the same annotations" in run("diff", "gold.ttl", "gold.xlsx").stdout


def test_equal_links_are_no_change_and_other_knowledge_bases_are_refused(here):
    old, new = make("v1", ("Paris", "Paris")), make("v2", ("Paris", "Q90"))
    with pytest.raises(nifcat.MismatchError, match="no link could match"):
        nifcat.diff(old, new)
    Path("same.csv").write_text("Q90,Paris")
    assert list_changes(old, new, same_as="same.csv") == []


def check_effects_add_up(gold, old, new):
    result = nifcat.diff(old, new, gold=gold)
    counts = {row.category: row.fixed - row.broke for row in result.counts}
    before, after = (
        {s.category: s for s in result.evaluation.scores if s.system == name}
        for name in (result.old, result.new)
    )
    for category in before.keys() - {"EndToEnd"}:
        assert counts.get(category, 0) == after[category].correct - before[category].correct
    strays = [side["EndToEnd"].predicted - side["All"].predicted for side in (before, after)]
    assert counts["Strays"] == strays[0] - strays[1]
    assert (
        sum(1 if e.kind == "fixed" else -1 for e in result.effects)
        == counts["All"] + counts["Strays"]
    )


@given(gold_and_system())
def test_what_was_fixed_and_broke_adds_up_to_the_change_in_the_table(sets):
    gold, system = sets
    check_effects_add_up(gold, system, gold)


def test_it_adds_up_on_the_papers_systems(paper):
    check_effects_add_up(paper[0], paper[1], paper[-1])


def test_the_command_lists_what_broke_in_every_format(example):
    command = ["diff", *SYSTEMS, "--gold", "gold.ttl"]
    effects = run_json(*command)["effects"]
    rows = list(csv.DictReader(run(*command, "--format", "csv").stdout.splitlines()))
    assert [row["mention"] for row in rows] == [effect["mention"] for effect in effects]
    broke = sum(effect["kind"] == "broke" for effect in effects)
    assert broke and f"Broke ({broke})" in run(*command).stdout
