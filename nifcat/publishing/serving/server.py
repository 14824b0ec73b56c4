"""Serving sets over HTTP."""

import logging
import os
import socket
from collections.abc import Collection
from typing import Unpack

from werkzeug.serving import ForkingWSGIServer, WSGIRequestHandler

from nifcat.entities.advice import learn_entities
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.pages.rendering import load_templates
from nifcat.publishing.serving.app import create_app
from nifcat.publishing.serving.limits import Limits
from nifcat.publishing.serving.origins import OriginPolicy
from nifcat.runtime.errors import NifcatError, ServiceError, SettingError
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector

MOST_CLIENTS = 64


class _Handler(WSGIRequestHandler):
    # A client that is silent for this many seconds gives its place back.
    timeout = 30


def serve(
    *sets: SetLike,
    host: str = "127.0.0.1",
    port: int = 8000,
    limits: Limits | None = None,
    allow_origins: Collection[str] = (),
    **options: Unpack[EntityOptions],
) -> None:
    """Serve a read-only SPARQL endpoint at `/sparql`, until interrupted.

    It answers no other web page than its own and those from the `allow_origins`, which may be `*`.

    Unlike the other functions, this one forks even without `allow_speedups`, so it needs Linux or
    macOS. Each request has a process of its own, so that a slow one holds up no other.
    """
    if not hasattr(os, "fork"):
        raise NifcatError("serving needs Linux or macOS. Publish to a triplestore instead.")
    if not sets:
        raise SettingError("give at least one set to serve.")
    files, read_options = split_entity_options(options)
    origins = OriginPolicy(host, allow_origins)
    # The port is taken first, so that a busy one is reported before the sets are read.
    with _listen(host, port) as listener:
        with pause_collector():
            corpora = read_located(locate_all(sets, read_options), read_options, "first")
            knowledge = learn_entities(corpora, files, read_options)
            corpora = list(map(knowledge.describe, corpora))
            wiki = start_reading(read_options).wiki
            app = create_app(corpora, limits or Limits(), origins, wiki)
        load_templates()
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        server = ForkingWSGIServer(
            host, port, app, processes=MOST_CLIENTS, handler=_Handler, fd=listener.fileno()
        )
        server.block_on_close = False
        url_host = f"[{host}]" if listener.family == socket.AF_INET6 else host
        address = f"http://{url_host}:{listener.getsockname()[1]}"
        notify(f"Browse {address}/ or query {address}/sparql. Press Ctrl-C to stop.")
        server.serve_forever()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4 * MOST_CLIENTS)
    except OSError as error:
        raise ServiceError(
            f"cannot listen on {host}:{port}: {error}. Try another --port."
        ) from None
