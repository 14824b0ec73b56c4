"""Scoring from Python has no surprises."""

import gc
import os
import pickle
from dataclasses import fields

import pytest

import nifcat
from nifcat.scoring.settings import SettingOptions
from tests.support.basics import SYSTEMS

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
