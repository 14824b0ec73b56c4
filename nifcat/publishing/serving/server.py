"""Serving sets over HTTP."""

import logging
import socket
from typing import Unpack

from werkzeug.serving import ForkingWSGIServer, WSGIRequestHandler

from nifcat.formats.policy import ReadOptions
from nifcat.formats.reading import SetLike, read_all
from nifcat.pages.rendering import load_templates
from nifcat.publishing.serving.app import Site
from nifcat.publishing.serving.sandbox import Limits
from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector

MOST_CLIENTS = 64


class _Handler(WSGIRequestHandler):
    # A client that goes quiet gives its place back.
    timeout = 30


def serve(
    *sets: SetLike,
    host: str = "127.0.0.1",
    port: int = 8000,
    limits: Limits | None = None,
    **options: Unpack[ReadOptions],
) -> None:
    """Serve a read-only SPARQL endpoint at `/sparql`, until interrupted. It needs Linux or macOS.

    Each request has a process of its own, so a slow one holds up no other.
    """
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=4 * MOST_CLIENTS)
    except OSError as error:
        raise ServiceError(
            f"cannot listen on {host}:{port}: {error}. Try another --port."
        ) from None
    with listener:
        with pause_collector():
            app = Site(read_all(sets, **options), limits or Limits()).app()
        load_templates()
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        server = ForkingWSGIServer(host, port, app, MOST_CLIENTS, _Handler, fd=listener.fileno())
        server.block_on_close = False
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        notify(f"Browse {address}/ or query {address}/sparql. Press Ctrl-C to stop.")
        server.serve_forever()
