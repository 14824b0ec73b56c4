import pytest

from nifcat.corpus.links import NIL, normalize_link
from tests.support.basics import WIKI


@pytest.mark.parametrize(
    "link",
    [
        "http://en.wikipedia.org/wiki/São_Paulo",
        "https://en.wikipedia.org/wiki/S%C3%A3o%20Paulo",
        "https://en.wikipedia.org/wiki/sa\u0303o Paulo",
        "https://en.m.wikipedia.org/wiki/São_Paulo",
        "http://dbpedia.org/resource/São_Paulo",
        "https://en.dbpedia.org/page/São_Paulo",
    ],
)
def test_spellings_of_one_article(link):
    assert normalize_link(link) == normalize_link(WIKI + "São_Paulo")


def test_spellings_of_one_wikidata_item():
    links = ["Q5", "http://www.wikidata.org/entity/Q5", "https://www.wikidata.org/wiki/Q5"]
    assert len(set(map(normalize_link, links))) == 1


def test_different_entities_stay_different():
    titles = ["AC/DC", "DC", "Dc", "Q5", "Nile", "NIL", "Unknown_(magazine)", "Per%F3n", "Per%E9n"]
    links = [WIKI + title for title in titles] + ["http://de.dbpedia.org/resource/DC", "Q5"]
    assert len({*map(normalize_link, links), NIL}) == len(links) + 1


@pytest.mark.parametrize(
    "link", ["http://aksw.org/notInWiki/X", WIKI + "NotInLexico", "http://e.org/NIL/12"]
)
def test_nil(link):
    assert normalize_link(link) == NIL
