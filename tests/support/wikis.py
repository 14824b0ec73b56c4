"""A real MediaWiki, and a real SPARQL server that plays Wikidata, both on loopback."""

import os
import secrets
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

import requests

from nifcat.rdf.turtle import format_prefixes
from tests.support.servers import free_port, running, triplestore

MEDIAWIKI = Path("/usr/share/mediawiki")
HAS_MEDIAWIKI = MEDIAWIKI.is_dir() and shutil.which("php")


@contextmanager
def mediawiki(pages):
    """The API of a new wiki. `pages` gives each title its page properties, and a redirect its
    target under `to`."""
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}
        install = [
            *("php", MEDIAWIKI / "maintenance/install.php", "--dbtype", "sqlite"),
            *("--dbpath", folder, "--confpath", folder, "--dbname", "wiki", "--scriptpath", ""),
            *(
                "--server",
                f"http://127.0.0.1:{port}",
                "--pass",
                secrets.token_hex(),
                "Test",
                "Admin",
            ),
        ]
        subprocess.run(install, env=environment, check=True, capture_output=True)
        (folder / "pages.xml").write_text(_format_dump(pages), "utf-8")
        load = [
            "php",
            MEDIAWIKI / "maintenance/importDump.php",
            "--no-updates",
            folder / "pages.xml",
        ]
        subprocess.run(load, env=environment, check=True, capture_output=True)
        _add_properties(folder / "wiki.sqlite", pages)
        url = f"http://127.0.0.1:{port}/api.php"
        with running(["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], url, env=environment):
            yield url


def _format_dump(pages):
    entries = (
        f"<page><title>{escape(title)}</title><revision><timestamp>2020-01-01T00:00:00Z</timestamp>"
        f"<text>{escape('#REDIRECT [[' + about['to'] + ']]' if 'to' in about else 'Text.')}</text>"
        "</revision></page>"
        for title, about in pages.items()
    )
    return f'<mediawiki version="0.11">{"".join(entries)}</mediawiki>'


def _add_properties(database, pages):
    """Wikipedia's extensions would write these rows."""
    rows = [
        (name, value, title.replace(" ", "_"))
        for title, about in pages.items()
        for name, value in about.items()
        if name != "to"
    ]
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.executemany(
            "INSERT INTO page_props (pp_page, pp_propname, pp_value) "
            "SELECT page_id, ?, ? FROM page WHERE page_namespace = 0 AND page_title = ?",
            rows,
        )


@contextmanager
def wikidata(turtle):
    """The query URL of an Oxigraph with these triples, which may use the usual prefixes."""
    prefixes = format_prefixes(["owl", "rdfs", "schema", "skos", "wd", "wiki"])
    prefixes += "@prefix wdt: <http://www.wikidata.org/prop/direct/> .\n"
    with triplestore("oxigraph") as url:
        requests.post(
            url.replace("/query", "/store?default"),
            (prefixes + turtle).encode(),
            headers={"Content-Type": "text/turtle"},
        ).raise_for_status()
        yield url
