"""Requests to a triplestore or a wiki. Credentials come from the environment or ~/.netrc."""

import os
from collections.abc import Callable, Mapping
from functools import partial

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from nifcat.runtime.errors import ServiceError, SettingError
from nifcat.runtime.network import (
    USER_AGENT,
    describe_failure,
    open_session,
    redact_url,
    scrub_secrets,
)
from nifcat.runtime.retries import (
    LONGEST_PAUSE,
    TransientError,
    call_with_retries,
    is_transient,
    read_retry_after,
)

CONNECT_SECONDS = 10
ANSWER_SECONDS = 3600


class _BearerAuth(AuthBase):
    def __init__(self, token: str) -> None:
        self._token = token

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


class _NoAuth(AuthBase):
    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        return request


class Connection:
    """A session with one server. It learns from the first 401 whether to use Basic or Digest.

    An `anonymous` one never sends credentials.
    """

    def __init__(
        self,
        *,
        user_agent: str = USER_AGENT,
        anonymous: bool = False,
        answer_seconds: float | None = None,
    ) -> None:
        token = "" if anonymous else os.environ.get("NIFCAT_TOKEN", "").strip()
        if not (token.isascii() and token.isprintable()):
            raise SettingError("NIFCAT_TOKEN holds characters that a header cannot.")
        self.user_agent = user_agent
        self._anonymous = anonymous
        self._timeout = CONNECT_SECONDS, answer_seconds or ANSWER_SECONDS
        self._session = open_session()
        self._session.headers["User-Agent"] = user_agent
        # While the session has no `auth`, requests looks for the host in ~/.netrc.
        if token or anonymous:
            self._session.auth = _BearerAuth(token) if token else _NoAuth()

    def get(self, url: str, params: Mapping[str, str]) -> requests.Response:
        """Return the successful response, or raise a `ServiceError` that shows no secret."""
        return self._send(url, partial(self._session.get, params=params), retry=True)

    def post(
        self,
        url: str,
        data: bytes | Mapping[str, str],
        *,
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, str] | None = None,
        retry: bool = True,
    ) -> requests.Response:
        """Like `get`. Pass `retry=False` if sending it twice could do harm."""
        method = partial(self._session.post, data=data, headers=headers, params=params)
        return self._send(url, method, retry)

    def _send(
        self, url: str, method: Callable[..., requests.Response], retry: bool
    ) -> requests.Response:
        # A redirect would turn a POST into a GET, which then seems to succeed.
        send = partial(method, url, timeout=self._timeout, allow_redirects=False)

        def attempt() -> requests.Response:
            try:
                response = send()
                if response.status_code == 401 and self._log_in(response):
                    response = send()
            except requests.RequestException as error:
                raise TransientError(describe_failure(error)) from None
            if response.status_code in (401, 403) and not self._anonymous:
                raise ServiceError(
                    f"HTTP {response.status_code}, access refused. "
                    "Set NIFCAT_USER and NIFCAT_PASSWORD, or NIFCAT_TOKEN."
                )
            _check_status(response)
            return response

        try:
            return call_with_retries(attempt) if retry else attempt()
        except ServiceError as error:
            raise ServiceError(f"{redact_url(url)}: {error}") from None

    def _log_in(self, challenge: requests.Response) -> bool:
        """Take up the scheme that the server asks for. False if there is nothing new to try."""
        user, password = os.environ.get("NIFCAT_USER"), os.environ.get("NIFCAT_PASSWORD", "")
        if not user or self._session.auth:
            return False
        if "digest" in challenge.headers.get("WWW-Authenticate", "").lower():
            self._session.auth = HTTPDigestAuth(user, password)
        else:
            self._session.auth = HTTPBasicAuth(user.encode(), password.encode())
        return True


def _check_status(response: requests.Response) -> None:
    if response.status_code < 300:
        return
    # Virtuoso answers 500 to a query that it cannot run, however often it is asked.
    if is_transient(response.status_code) and not response.text.startswith("Virtuoso "):
        pause = read_retry_after(response)
        too_long = f" (it asks for a pause of {pause / 60:,.0f} minutes)" * (pause > LONGEST_PAUSE)
        raise TransientError(_describe_refusal(response) + too_long, pause)
    raise ServiceError(_describe_refusal(response))


def _describe_refusal(response: requests.Response) -> str:
    status = f"HTTP {response.status_code}"
    if response.is_redirect:
        return f"{status}, moved to {redact_url(response.headers['Location'])}. Give that address."
    # Virtuoso repeats the whole query after its explanation.
    explanation = response.text.partition("\n\nSPARQL query:")[0]
    sent = str(response.request.headers.get("Authorization", "")).partition(" ")[2]
    secrets = [os.environ.get(name, "") for name in ("NIFCAT_PASSWORD", "NIFCAT_TOKEN")]
    return f"{status} {scrub_secrets(explanation, sent, *secrets)}"
