import socket

import pytest

from nifcat.runtime import retries
from tests.entities.small_world import ITEMS, PAGES
from tests.support.basics import needs
from tests.support.servers import PROGRAMS
from tests.support.wikis import HAS_MEDIAWIKI, mediawiki, wikidata


@pytest.fixture(autouse=True)
def stay_on_loopback(here, monkeypatch):
    """No test may reach for a default address, or share a cache with another."""
    find_address = socket.getaddrinfo

    def find_only_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} was about to be contacted")
        return find_address(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", find_only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("NIFCAT_CACHE", str(here / "cache"))
    monkeypatch.setattr(retries, "RETRY_PAUSES", (0, 0, 0, 0))


@pytest.fixture(scope="session")
def has_servers():
    needs(HAS_MEDIAWIKI, "MediaWiki and PHP are not installed as Debian installs them")
    needs(PROGRAMS["oxigraph"], "oxigraph is not installed")


@pytest.fixture(scope="session")
def services(has_servers):
    """The keywords that point `resolve` at the small world."""
    with mediawiki(PAGES) as wiki_api, wikidata(ITEMS) as sparql:
        yield {"wiki_api": wiki_api, "wikidata": sparql}
