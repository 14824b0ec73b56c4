"""The rewrite rules, on the servers that they are written for."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import pytest
import rdflib
import requests

import nifcat
from tests.support.basics import ROOT, needs
from tests.support.servers import free_port, running

MODULES = "mpm_event authz_core dir mime rewrite headers"
APACHE = """
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {home}/pid
ErrorLog {home}/log
DocumentRoot {home}/www
TypesConfig /dev/null
AddType text/html .html
<Directory {home}/www>
    AllowOverride All
</Directory>
"""
NGINX = """
daemon off; master_process off; pid {home}/pid; error_log {home}/log; events {{}}
http {{
    access_log off; types {{ text/html html; }}
    client_body_temp_path {home}; proxy_temp_path {home}; fastcgi_temp_path {home};
    uwsgi_temp_path {home}; scgi_temp_path {home};
    server {{
        listen 127.0.0.1:{port}; root {home}/www; include {home}/www/data/rewrite-nginx.conf;
    }}
}}
"""
BROWSER = "text/html,application/xhtml+xml,*/*;q=0.8"


@pytest.fixture
def home():
    """A folder that a server can read after it has given up the rights of root."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@contextmanager
def host(kind, home, port):
    program = shutil.which(kind, path="/usr/sbin")
    needs(program, f"{kind} is not installed")
    if kind == "apache2":
        folder = "/usr/lib/apache2/modules"
        settings = "".join(f"LoadModule {m}_module {folder}/mod_{m}.so\n" for m in MODULES.split())
        settings += APACHE.format(home=home, port=port)
        shutil.copy(home / "www/data/rewrite-apache.conf", home / "www/data/.htaccess")
        options = ["-X", "-f"]
    else:
        settings, options = NGINX.format(home=home, port=port), ["-e", home / "log", "-c"]
    (home / "settings").write_text(settings)
    with running([program, *options, home / "settings"], f"http://127.0.0.1:{port}/data/"):
        yield


def publish(home, port):
    sheets = {"é 100%": "1,Paris won,0,5,Paris\n2,Rome won,0,4,Rome", "b": "1,Oslo won,0,4,Oslo"}
    for name, rows in sheets.items():
        (home / f"{name}.csv").write_text(f"document,text,begin,end,link\n{rows}\n")
    about = nifcat.Publication(base=f"http://127.0.0.1:{port}/data/")
    nifcat.publish(*sorted(home.glob("*.csv")), to=home / "www/data", publication=about)
    return about.base


def get(address, accept):
    response = requests.get(address, headers={"Accept": accept})
    assert response.ok, address
    return response


@pytest.mark.parametrize("kind", ["apache2", "nginx"])
def test_each_iri_gives_a_page_to_a_browser_and_its_triples_to_a_program(kind, home):
    port = free_port()
    base = publish(home, port)
    with host(kind, home, port):
        assert get(base, "text/turtle").url == f"{base}void.ttl"
        for dump in ("b.ttl", "é-100.ttl"):
            for iri in set(rdflib.Graph().parse(home / "www/data" / dump).subjects()):
                address = urldefrag(iri).url
                assert get(address, BROWSER).headers["Content-Type"].startswith("text/html")
                rdf = get(address, "application/rdf+xml, text/turtle;q=0.9")
                assert rdf.headers["Content-Type"].startswith("text/turtle")
                assert (iri, None, None) in rdflib.Graph().parse(data=rdf.content)


def test_the_rules_for_w3id_lead_to_the_vocabulary_and_the_shapes(home):
    port = free_port()
    base = publish(home, port)
    rules = (ROOT / "ontology/w3id.htaccess").read_text("utf-8")
    (home / "www/nifcat").mkdir()
    (home / "www/nifcat/.htaccess").write_text(
        rules.replace("https://example.org/nifcat", base[:-1])
    )
    with host("apache2", home, port):
        for path in ("/nifcat", "/nifcat/1.1", "/nifcat/el", "/nifcat/NIL/7"):
            assert get(urljoin(base, path), BROWSER).url == f"{base}vocabulary.html"
            assert get(urljoin(base, path), "text/turtle").url == f"{base}vocabulary.ttl"
        assert get(urljoin(base, "/nifcat/shapes"), BROWSER).url == f"{base}shapes.ttl"
