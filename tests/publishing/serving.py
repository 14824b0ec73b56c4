"""Servers for the tests of publishing: nifcat's own, and a plain static host."""

import sys
from contextlib import contextmanager
from functools import partial

import nifcat
from nifcat.datasets.examples import EXAMPLE
from nifcat.publishing.serving.app import create_app
from nifcat.publishing.serving.origins import OriginPolicy
from nifcat.publishing.serving.sandbox import run_query
from nifcat.publishing.serving.served_sets import ServedSets
from tests.support.servers import free_port, running

EXAMPLE_SETS = [EXAMPLE / "gold.ttl", *sorted(EXAMPLE.glob("systems/*"))]


@contextmanager
def serve_sets(*sets):
    port = free_port()
    limits = ["--port", str(port), "--timeout", "3", "--max-result", "1"]
    url = f"http://127.0.0.1:{port}"
    with running([sys.executable, "-m", "nifcat", "serve", *sets, *limits], f"{url}/sparql"):
        yield url


def make_client(*sets, origins=()):
    """A client of the server's routes, which needs no socket."""
    served, limits = ServedSets(nifcat.read_all(sets), "en", {}), nifcat.Limits()
    run = partial(run_query, served.store, limits=limits)
    return create_app(served, run, limits, OriginPolicy("127.0.0.1", origins)).test_client()


@contextmanager
def host_site(folder, *sets, **options):
    """Publish the sets under the address at which `python -m http.server` then serves them."""
    port = free_port()
    base = f"http://127.0.0.1:{port}/data/"
    nifcat.publish(*sets, to=folder / "data", publication=nifcat.Publication(base=base), **options)
    command = [sys.executable, "-m", "http.server", str(port), "--bind", "127.0.0.1"]
    with running(command, base, cwd=folder):
        yield base
