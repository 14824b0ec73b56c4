"""Serving sets over HTTP."""

import logging
import os
import socket
import sys
from collections.abc import Collection
from typing import Unpack

from flask import Flask
from waitress.server import create_server

from nifcat.entities.advice import learn_entities
from nifcat.entities.options import EntityOptions, split_entity_options
from nifcat.formats.policy import start_reading
from nifcat.formats.reading import SetLike, locate_all, read_located
from nifcat.publishing.roles import state_roles
from nifcat.publishing.serving.app import create_app
from nifcat.publishing.serving.limits import Limits
from nifcat.publishing.serving.origins import OriginPolicy
from nifcat.publishing.serving.query_pool import QUERIES_AT_ONCE, start_query_pool
from nifcat.publishing.serving.served_sets import ServedSets
from nifcat.runtime.errors import NifcatError, ServiceError, SettingError
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector

MOST_CONNECTIONS = 500
IDLE_SECONDS = 30


def serve(
    *sets: SetLike,
    host: str = "127.0.0.1",
    port: int = 8000,
    limits: Limits | None = None,
    allow_origins: Collection[str] = (),
    gold: Collection[str] = (),
    systems: Collection[str] = (),
    **options: Unpack[EntityOptions],
) -> None:
    """Serve a read-only SPARQL endpoint at `/sparql`, until interrupted.

    It answers no other web page than its own and those from the `allow_origins`, which may be `*`.
    `gold` and `systems` name the sets that are gold standards and system output, as in `publish`.

    Unlike the other functions, this one forks even without `allow_speedups`, so it needs Linux or
    macOS. Each query has a process of its own, so that a slow one can be stopped.
    """
    if not hasattr(os, "fork"):
        raise NifcatError("serving needs Linux or macOS. Publish to a triplestore instead.")
    if not sets:
        raise SettingError("give at least one set to serve.")
    files, read_options = split_entity_options(options)
    origins, limits = OriginPolicy(host, allow_origins), limits or Limits()
    # The port is taken first, so that a busy one is reported before the sets are read.
    with _listen(host, port) as listener:
        with pause_collector():
            corpora = read_located(locate_all(sets, read_options), read_options, "first")
            knowledge = learn_entities(corpora, files, read_options)
            corpora = list(map(knowledge.describe, corpora))
            roles = state_roles(gold, systems, corpora)
            served = ServedSets(corpora, start_reading(read_options).kb, roles)
        with start_query_pool(served.store, limits) as run:
            app = create_app(served, run, limits, origins)
            url_host = f"[{host}]" if listener.family == socket.AF_INET6 else host
            address = f"http://{url_host}:{listener.getsockname()[1]}"
            notify(f"Browse {address}/ or query {address}/sparql. Press Ctrl-C to stop.")
            _run_server(app, listener, limits)


def _run_server(app: Flask, listener: socket.socket, limits: Limits) -> None:
    """Waitress reads and writes for all clients in one loop, so a slow one takes up no thread."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever requests wait.
    server = create_server(
        app,
        sockets=[listener],
        ident="nifcat",
        threads=4 * QUERIES_AT_ONCE,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 6,
        # Percent-encoding can triple a query in an address, and the Referer repeats the last one.
        max_request_header_size=8 * limits.request_bytes + 65_536,
        max_request_body_size=8 * limits.request_bytes,
        # Beyond this a thread would wait for its client. Below it, the answer waits in a file.
        outbuf_high_watermark=sys.maxsize,
    )
    try:
        server.run()
    finally:
        server.close()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except OSError as error:
        raise ServiceError(
            f"cannot listen on {host}:{port}: {error}. Try another --port."
        ) from None
