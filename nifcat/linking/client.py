"""The one client behind every adapter. It paces requests, adds the key and caches the links."""

import json
import os
import threading
import time
from pathlib import Path

import requests
import urllib3

from nifcat.linking.fitting import fit_to_text
from nifcat.linking.linker import Linker
from nifcat.linking.service import FoundLink, Passage, PassageError, RefusalError, Request, Service
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import InputError
from nifcat.runtime.network import describe_failure, find_cache_folder, open_session, scrub_secrets
from nifcat.runtime.output import write_text
from nifcat.runtime.retries import (
    LONGEST_PAUSE,
    TransientError,
    call_with_retries,
    is_transient,
    read_retry_after,
)

LARGEST_REPLY = 50_000_000
"""In bytes."""
_MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    SyntaxError,
    RecursionError,
)
"""What an adapter may raise when a reply does not have the shape that it expects."""


class _Pacer:
    """Spaces out the requests of all threads."""

    def __init__(self, rate: float, stopped: threading.Event) -> None:
        self._gap = 1 / rate if rate else 0
        self._stopped = stopped
        self._next_turn = 0.0
        self._lock = threading.Lock()

    def wait_for_turn(self) -> None:
        # The turn is looked at again after each wait, since `postpone` may have moved it.
        while not self._stopped.is_set():
            with self._lock:
                now = time.monotonic()
                if now >= self._next_turn:
                    self._next_turn = now + self._gap
                    return
            self._stopped.wait(self._next_turn - now)
        raise PassageError("the run was stopped")

    def postpone(self, seconds: float) -> None:
        with self._lock:
            self._next_turn = max(self._next_turn, time.monotonic() + seconds)


class ServiceClient:
    """Asks one service for links. Several threads may use it at once."""

    def __init__(self, service: Service, linker: Linker) -> None:
        self.cached: set[Passage] = set()
        """The passages whose links came from the cache."""
        self._service = service
        self._linker = linker
        self._url = linker.address
        self._parameters = linker.all_parameters
        self._key = os.environ.get(service.key.variable, "").strip() if service.key else ""
        self._cache = find_cache_folder() / "replies"
        self._stopped = threading.Event()
        self._pacer = _Pacer(linker.requests_a_second, self._stopped)
        self._per_thread = threading.local()

    def find_links(self, passage: Passage) -> list[FoundLink]:
        """Return the passage's links, or raise a `PassageError` or a `RefusalError`."""
        url = self._url.replace("{language}", passage.language)
        request = self._service.make_request(passage, self._parameters)
        # Only the links are cached, under a digest of the request before the key is added.
        asked = self._service.name, url, request, passage.language
        file = self._cache / f"{digest(repr(asked), 20)}.json"
        if not self._linker.fresh and (found := _read_cached(file)) is not None:
            self.cached.add(passage)
            return found
        try:
            found = call_with_retries(lambda: self._ask(url, request, passage), self._stopped.wait)
        except (PassageError, TransientError) as error:
            raise PassageError(scrub_secrets(str(error), self._key)) from None
        except RefusalError as error:
            raise RefusalError(scrub_secrets(str(error), self._key)) from None
        write_text(file, json.dumps(found))
        return found

    def stop(self) -> None:
        """End every pause, and send no more requests."""
        self._stopped.set()

    def _ask(self, url: str, request: Request, passage: Passage) -> list[FoundLink]:
        self._pacer.wait_for_turn()
        body = self._send(url, self._add_key(request))
        if self._service.shakes_hands and body == request.get("data"):
            self._pacer.wait_for_turn()
            body = self._send(url, self._add_key(request))
        try:
            found = self._service.read_reply(body, passage)
        except _MALFORMED as error:
            raise TransientError(
                f"its reply is malformed ({type(error).__name__}: {error})"
            ) from None
        except InputError as error:
            # The NIF reader ends with advice on correcting a file, which does not apply here.
            raise PassageError(f"in its reply, {error.cause.partition('. Correct')[0]}") from None
        return fit_to_text(found, passage.text, counts_utf16=self._service.counts_utf16)

    def _add_key(self, request: Request) -> Request:
        if not (self._service.key and self._key):
            return request
        name, form = self._service.key.form_field, request.get("data")
        if name is None:
            bearer = {"Authorization": f"Bearer {self._key}"}
            return {**request, "headers": request["headers"] | bearer}
        if isinstance(form, dict):
            return {**request, "data": form | {name: self._key}}
        return {**request, "params": request.get("params", {}) | {name: self._key}}

    def _send(self, url: str, request: Request) -> bytes:
        if not hasattr(self._per_thread, "session"):
            self._per_thread.session = open_session()
        timeout = self._linker.timeout
        method = "POST" if "data" in request else "GET"
        deadline, body = time.monotonic() + timeout, bytearray()
        try:
            # No redirect is followed, because the user was told which host gets the text.
            with self._per_thread.session.request(
                method, url, timeout=timeout, stream=True, allow_redirects=False, **request
            ) as response:
                # The timeout of `requests` holds for each read, so a trickle would never end.
                while piece := response.raw.read1(1 << 16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline or len(body) > LARGEST_REPLY:
                        raise TransientError("its reply was too slow or too large")
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise TransientError(describe_failure(error)) from None
        self._check_status(response, body)
        return bytes(body)

    def _check_status(self, response: requests.Response, body: bytearray) -> None:
        status, key = response.status_code, self._service.key
        if status == 200:
            return
        message = f"HTTP {status} {body.decode(errors='replace')}"
        if status == 401 or (status == 403 and key):
            advice = f"Check {key.variable}." if key else ""
            raise RefusalError(f"access was refused. {advice} {message}")
        if status in (404, 405) or response.is_redirect:
            options = "--url and --model" if self._service.default_prompt else "--url"
            raise RefusalError(f"nothing answers there. Check {options}. {message}")
        pause = read_retry_after(response)
        if pause > LONGEST_PAUSE:
            raise RefusalError(f"it asks for a pause of {pause / 60:.0f} minutes. {message}")
        # The pause holds for every thread, and not only for the one that was told.
        self._pacer.postpone(pause)
        # Spotlight, which has no key, answers a burst of requests with 403.
        if is_transient(status) or status == 403:
            raise TransientError(message, pause)
        raise PassageError(message)


def _read_cached(file: Path) -> list[FoundLink] | None:
    """Return None if the file is missing or damaged."""
    try:
        found = [FoundLink(*row) for row in json.loads(file.read_bytes())]
        return [link._replace(types=tuple(link.types)) for link in found]
    except (OSError, ValueError, TypeError):
        return None
