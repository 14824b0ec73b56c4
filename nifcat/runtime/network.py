"""What everything that talks to a server shares: addresses, messages without secrets, a cache."""

import os
from pathlib import Path
from urllib.parse import quote_plus, urlsplit

import requests
import urllib3
from platformdirs import user_cache_path

from nifcat.runtime.errors import SettingError
from nifcat.runtime.version import __version__

USER_AGENT = f"nifcat/{__version__}"


def open_session() -> requests.Session:
    """Start a session that tells servers who is asking."""
    session = requests.Session()
    session.headers["User-Agent"] = USER_AGENT
    return session


def find_cache_folder() -> Path:
    return Path(os.environ.get("NIFCAT_CACHE") or user_cache_path("nifcat"))


def check_url(url: str) -> str:
    """Return a server's address if it is usable. No error repeats it, as it may hold a secret."""
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        raise SettingError("a server's address is not a valid URL.") from None
    if "@" in parts.netloc:
        raise SettingError(
            "keep credentials out of the URL. nifcat reads them from the environment."
        )
    if parts.scheme not in ("http", "https") or not has_host:
        raise SettingError("a server's address must start with http:// or https:// and a host.")
    return url


def is_on_this_machine(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def redact_url(url: str) -> str:
    """Drop the URL's parameters, which may hold a key."""
    return url.partition("?")[0]


def describe_failure(error: Exception) -> str:
    """Say why a request failed, in words that repeat nothing of the request."""
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return "no answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "its TLS certificate could not be verified"
    if isinstance(
        error, requests.exceptions.ChunkedEncodingError | urllib3.exceptions.ProtocolError
    ):
        return "its answer was cut off"
    return "the connection failed"


def scrub_secrets(text: str, *secrets: str) -> str:
    """Put a server's words on one short line, and hide any secret that they repeat."""
    for secret in filter(None, secrets):
        text = text.replace(secret, "***").replace(quote_plus(secret), "***")
    return " ".join(text.split())[:300]
