"""The one client behind every adapter: pacing, retries, keys and the cache."""

import json
import os
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from nifcat.linking.service import Failure, Found, Passage, Refusal, Service
from nifcat.linking.spans import checked
from nifcat.runtime.digests import digest
from nifcat.runtime.errors import InputError
from nifcat.runtime.network import USER_AGENT, describe_failure, scrub_secrets
from nifcat.runtime.output import write_text

RETRY_PAUSES = (1.0, 2.0, 4.0, 8.0)
LONGEST_WAIT = 300
"""A service that asks for a longer pause has most likely run out of quota for the day."""
LARGEST_REPLY = 50_000_000
_MALFORMED = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    SyntaxError,
    RecursionError,
)


class _Passing(Failure):
    """Asking again may help."""


class Client:
    def __init__(
        self,
        service: Service,
        url: str,
        parameters: Mapping[str, str],
        cache: Path,
        *,
        rate: float,
        timeout: float,
        fresh: bool,
    ) -> None:
        self.stopped = threading.Event()
        self.cached = 0
        self._service, self._url, self._parameters = service, url, parameters
        self._cache, self._fresh, self._timeout = cache, fresh, timeout
        self._key = os.environ.get(service.key[1], "").strip() if service.key else ""
        self._gap = 1 / rate if rate else 0
        self._next_turn = 0.0
        self._lock = threading.Lock()
        self._local = threading.local()

    def __call__(self, passage: Passage) -> list[Found]:
        url = self._url.replace("{language}", passage.language)
        request = self._service.request(passage, self._parameters)
        # What is cached is the links alone, under a digest of the request without its key.
        file = self._cache / f"{digest(repr((url, request, passage.language)), 20)}.json"
        with suppress(OSError, ValueError, TypeError):
            if not self._fresh:
                found = [
                    Found._make([*row[:-1], tuple(row[-1])])
                    for row in json.loads(file.read_bytes())
                ]
                with self._lock:
                    self.cached += 1
                return found
        try:
            found = self._ask(url, request, passage)
        except (Failure, Refusal) as error:
            raise type(error)(scrub_secrets(str(error), self._key)) from None
        write_text(file, json.dumps(found))
        return found

    def _ask(self, url: str, request: dict[str, Any], passage: Passage) -> list[Found]:
        if self._service.key and self._key:
            request = request | {"data": request["data"] | {self._service.key[0]: self._key}}
        for pause in (*RETRY_PAUSES, None):
            self._wait_for_turn()
            try:
                body = self._post(url, request)
                try:
                    found = self._service.read(body, passage)
                except _MALFORMED as error:
                    raise _Passing(
                        f"its reply is malformed ({type(error).__name__}: {error})"
                    ) from None
                except InputError as error:
                    raise Failure(
                        f"in its reply, {error.cause.partition('. Correct')[0]}"
                    ) from None
                return checked(found, passage.text, self._service.counts_utf16)
            except _Passing:
                if pause is None:
                    raise
                self.stopped.wait(pause)
        raise AssertionError

    def _wait_for_turn(self) -> None:
        # The turn is looked at again after each wait, since a Retry-After may have moved it.
        while not self.stopped.is_set():
            with self._lock:
                now = time.monotonic()
                if now >= self._next_turn:
                    self._next_turn = now + self._gap
                    return
            self.stopped.wait(self._next_turn - now)
        raise Failure("the run was stopped")

    def _post(self, url: str, request: dict[str, Any]) -> bytes:
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
            self._local.session.headers["User-Agent"] = USER_AGENT
        deadline, body = time.monotonic() + self._timeout, bytearray()
        try:
            # No redirect is followed: the user was told which host gets the text.
            with self._local.session.post(
                url, timeout=self._timeout, stream=True, allow_redirects=False, **request
            ) as response:
                while piece := response.raw.read1(1 << 16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline or len(body) > LARGEST_REPLY:
                        raise _Passing("its reply was too slow or too large")
        except (requests.RequestException, HTTPError) as error:
            raise _Passing(describe_failure(error)) from None
        if response.status_code != 200:
            raise self._error(response, body.decode(errors="replace"))
        return bytes(body)

    def _error(self, response: requests.Response, text: str) -> Exception:
        status = response.status_code
        message = f"HTTP {status} {text}"
        if status == 401 or (status == 403 and self._service.key):
            advice = f"Check {self._service.key[1]}." if self._service.key else ""
            return Refusal(f"access was refused. {advice} {message}")
        if status in (404, 405) or response.is_redirect:
            return Refusal(f"nothing answers there. Check --url. {message}")
        with suppress(InvalidHeader):
            wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
            if wait > LONGEST_WAIT:
                return Refusal(f"it asks for a pause of {wait / 60:.0f} minutes. {message}")
            with self._lock:
                self._next_turn = max(self._next_turn, time.monotonic() + wait)
        # Spotlight answers a burst with 403.
        return (_Passing if status in (403, 408, 429) or status >= 500 else Failure)(message)
