"""Scoring from Python has no surprises."""

import gc
import os
import pickle
from dataclasses import fields
from pathlib import Path

import pytest

import nifcat
from nifcat.scoring.settings import SettingOptions
from tests.support.basics import SYSTEMS, context, mention, save

pytestmark = pytest.mark.usefixtures("example")


def test_every_setting_is_a_keyword_too():
    assert set(SettingOptions.__annotations__) == {field.name for field in fields(nifcat.Settings)}
    by_keyword = nifcat.evaluate("gold.ttl", *SYSTEMS, nil="ignore")
    settings = nifcat.Settings(nil="ignore")
    assert by_keyword == nifcat.evaluate("gold.ttl", *SYSTEMS, settings=settings)
    assert "nil:ignore" in by_keyword.signature


def test_a_misspelt_keyword_is_refused():
    with pytest.raises((TypeError, nifcat.SettingError), match="nill"):
        nifcat.evaluate("gold.ttl", *SYSTEMS, nill="ignore")


def test_results_can_be_pickled():
    result = nifcat.evaluate("gold.ttl", *SYSTEMS, by="corpus", intervals=True, resamples=100)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert list(nifcat.outcomes(copy)) == list(nifcat.outcomes(result))
    assert pickle.loads(pickle.dumps(nifcat.stats("gold.ttl"))) == nifcat.stats("gold.ttl")


def test_tables_have_no_colour_unless_asked():
    result = nifcat.evaluate("gold.ttl", *SYSTEMS)
    assert "\x1b" not in nifcat.format_scores(result)
    assert "\x1b" in nifcat.format_scores(result, color=True)


def test_an_unknown_format_is_a_setting_error():
    with pytest.raises(nifcat.SettingError, match="docx"):
        nifcat.format_scores(nifcat.evaluate("gold.ttl", *SYSTEMS), "docx")


def test_scoring_neither_forks_nor_stops_the_collector(monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("stopped the collector"))
    assert nifcat.evaluate("gold.ttl", *SYSTEMS).score("Namely").correct


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_an_error_list_replaces_only_an_error_list(suffix):
    result, path = nifcat.evaluate("gold.ttl", *SYSTEMS), Path(f"errors.{suffix}")
    nifcat.write_outcomes(result, path)
    nifcat.write_outcomes(result, path)
    answers = {
        "csv": "system,document,begin,end,link\nmine,1,0,4,Q1\n",
        "jsonl": '{"system": "mine", "id": 1, "predictions": []}\n',
    }
    path.write_text(answers[suffix])
    with pytest.raises(nifcat.OutputError, match="not an error list"):
        nifcat.write_outcomes(result, path)
    assert path.read_text() == answers[suffix]


def test_a_path_is_no_vocabulary():
    for source in ("gold.ttl", nifcat.read("gold.ttl")):
        with pytest.raises(nifcat.SettingError, match=r"Vocabulary\(path\)"):
            nifcat.stats(source, vocabulary="mine.ttl")


def test_a_users_category_shows_in_statistics_and_queries():
    category = ':Nickname a owl:Class ; rdfs:label "Nickname" ; rdfs:subClassOf fel:ProperForm'
    dimension = nifcat.Vocabulary().dimensions[0].iri
    module = save("module.ttl", f"{category} ; nifcat:dimension <{dimension}> .")
    own = nifcat.Vocabulary(module)
    data = save("own.ttl", context("Lisbon"), mention(0, 6, "Lisbon", more="; a :Nickname"))
    assert "Nickname" in nifcat.format_stats(nifcat.stats(data, vocabulary=own))
    rows = nifcat.query("categories-by-corpus", data, vocabulary=own).rows
    assert [row["category"] for row in rows] == ["http://example.org/Nickname"]


def test_an_unknown_format_is_refused_for_a_set_in_memory_too(example):
    with pytest.raises(nifcat.SettingError, match="docx"):
        nifcat.stats(nifcat.read("gold.ttl"), format="docx")
