"""`vocabulary=` holds for a set in memory as it does for a file."""

from pathlib import Path

import pytest

import nifcat
from nifcat.publishing.serving import server
from tests.support.basics import save
from tests.validation.rule_fixtures import GOOD


@pytest.fixture
def fame(here):
    module = save("mine.ttl", ":Fame a nifcat:Dimension . :Famous nifcat:dimension :Fame .")
    return nifcat.Vocabulary(module)


@pytest.fixture(params=[str, nifcat.read], ids=["file", "corpus"])
def source(request, here):
    return request.param(save("famed.ttl", GOOD, ":m0-6 a :Famous ."))


def test_publish(source, fame):
    nifcat.publish(source, to="site", vocabulary=fame, force=True)
    for file in ("vocabulary.ttl", "vocabulary.html", "void.ttl"):
        assert "Famous" in Path("site", file).read_text("utf-8")


def test_serve(source, fame, monkeypatch):
    apps = []
    monkeypatch.setattr(server, "_run_server", lambda app, *_: apps.append(app))
    nifcat.serve(source, port=0, vocabulary=fame)
    for path in ("/vocabulary", "/.well-known/void"):
        assert "Famous" in apps[0].test_client().get(path).text


def test_link(source, fame):
    assert nifcat.link(source, lambda _: [], vocabulary=fame).vocabulary is fame
