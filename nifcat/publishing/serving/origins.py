"""Keeping other web pages from reading what is served.

A page in the user's browser can send requests to this machine. It names itself in `Origin`. Or it
has its own domain resolve to this machine, and that domain is then in `Host`.
"""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.exceptions import Forbidden

from nifcat.runtime.errors import SettingError

_ANY = "*"


class OriginPolicy:
    """`host` is what the server listens on, and `origins` are those that may read it as well."""

    def __init__(self, host: str, origins: Collection[str]) -> None:
        self._origins = set(map(_parse_origin, [origins] if isinstance(origins, str) else origins))
        self._hosts = {"localhost", host.lower(), socket.gethostname().lower()}
        self._hosts.update(urlsplit(origin).hostname or "" for origin in self._origins)

    def check_request(self) -> None:
        if _ANY in self._origins:
            return
        name = urlsplit(f"//{request.host}").hostname or ""
        if not ((name and name in self._hosts) or _is_address(name)):
            raise Forbidden("This server does not answer to that name. See --allow-origin.")
        origin = request.headers.get("Origin")
        if origin and origin.lower() not in {f"http://{request.host.lower()}", *self._origins}:
            raise Forbidden("This server does not answer other sites. See --allow-origin.")

    def add_headers(self, response: Response) -> Response:
        origin = request.headers.get("Origin", "")
        if _ANY in self._origins or origin.lower() in self._origins:
            response.headers["Access-Control-Allow-Origin"] = (
                _ANY if _ANY in self._origins else origin
            )
            response.headers["Access-Control-Allow-Methods"] = "GET, POST, OPTIONS"
            response.headers["Access-Control-Allow-Headers"] = "Accept, Content-Type"
        response.vary.add("Origin")
        return response


def _parse_origin(written: str) -> str:
    if written == _ANY:
        return written
    parts = urlsplit(written.lower())
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise SettingError(f"{written!r} is not an origin such as https://example.org, nor *.")
    return f"{parts.scheme}://{parts.netloc}"


def _is_address(name: str) -> bool:
    """A number cannot be made to resolve elsewhere, so the request is meant for this machine."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
