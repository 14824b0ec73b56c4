"""Authenticated requests to a triplestore. Credentials come from the environment or ~/.netrc."""

import os
import time
from typing import Any

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from nifcat.runtime.errors import ServiceError, SettingError
from nifcat.runtime.network import USER_AGENT, describe_failure, redact_url, scrub_secrets

RETRY_PAUSES = (0.5, 2.0, 5.0)
_PASSING = (408, 429, 500, 502, 503, 504)
_SECRETS = ("NIFCAT_PASSWORD", "NIFCAT_TOKEN")


class _Bearer(AuthBase):
    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {os.environ['NIFCAT_TOKEN'].strip()}"
        return request


class Connection:
    def __init__(self) -> None:
        self._session = requests.Session()
        self._session.headers["User-Agent"] = USER_AGENT
        token = os.environ.get("NIFCAT_TOKEN", "").strip()
        if not (token.isascii() and token.isprintable()):
            raise SettingError("NIFCAT_TOKEN holds characters that a header cannot.")
        self._auth: AuthBase | None = _Bearer() if token else None

    def post(self, url: str, retry: bool = True, **arguments: Any) -> requests.Response:
        for pause in (*RETRY_PAUSES, None) if retry else (None,):
            try:
                response = self._send(url, arguments)
            except requests.RequestException as error:
                problem = describe_failure(error)
            else:
                if response.status_code < 300:
                    return response
                problem = _refusal(response)
                # Virtuoso answers 500 to a query that it cannot run, however often it is asked.
                if response.status_code not in _PASSING or response.text.startswith("Virtuoso "):
                    break
            if pause is not None:
                time.sleep(pause)
        raise ServiceError(f"{redact_url(url)}: {problem}")

    def _send(self, url: str, arguments: dict[str, Any]) -> requests.Response:
        def send() -> requests.Response:
            # A redirect would turn the POST into a GET, which then seems to succeed.
            return self._session.post(
                url, auth=self._auth, timeout=(10, 3600), allow_redirects=False, **arguments
            )

        response = send()
        user, password = os.environ.get("NIFCAT_USER"), os.environ.get("NIFCAT_PASSWORD", "")
        if response.status_code == 401 and user and self._auth is None:
            if "digest" in response.headers.get("WWW-Authenticate", "").lower():
                self._auth = HTTPDigestAuth(user, password)
            else:
                self._auth = HTTPBasicAuth(user.encode(), password.encode())
            response = send()
        return response


def _refusal(response: requests.Response) -> str:
    status = f"HTTP {response.status_code}"
    if response.status_code in (401, 403):
        return f"{status}, access refused. Set NIFCAT_USER and NIFCAT_PASSWORD, or NIFCAT_TOKEN."
    if response.is_redirect:
        return f"{status}, moved to {redact_url(response.headers['Location'])}. Give that address."
    text = response.text.partition("\n\nSPARQL query:")[0]
    sent = str(response.request.headers.get("Authorization", "")).partition(" ")[2]
    return f"{status} {scrub_secrets(text, sent, *(os.environ.get(name, '') for name in _SECRETS))}"
