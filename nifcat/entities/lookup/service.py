"""What Wikipedia and Wikidata have in common as places to ask, and Wikimedia's etiquette."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import requests

from nifcat.entities.terms import Descriptions
from nifcat.runtime.errors import SettingError
from nifcat.runtime.network import USER_AGENT, check_url, is_on_this_machine, redact_url
from nifcat.runtime.retries import call_with_retries
from nifcat.sparql.connection import Connection

Reply = TypeVar("Reply")

CONTACT_VARIABLE = "NIFCAT_CONTACT"
_PROJECT = "https://w3id.org/nifcat"
_ANSWER_SECONDS = 90
"""Wikidata's query service gives up on a query after 60."""
_GAP_SECONDS = 0.35
"""The least time from one request to the next, unless the server is on this machine."""


def format_user_agent() -> str:
    """Wikimedia asks each client for its name, its version and a way to reach whoever runs it."""
    contact = os.environ.get(CONTACT_VARIABLE, "").strip() or _PROJECT
    if not (contact.isascii() and contact.isprintable()):
        raise SettingError(f"{CONTACT_VARIABLE} holds characters that a header cannot.")
    return f"{USER_AGENT} ({contact}) python-requests/{requests.__version__}"


class LookupService(ABC):
    """One server, which is asked one request at a time."""

    def __init__(self, url: str, scope: str) -> None:
        self.url = check_url(url)
        self.scope = scope
        """All that its answers depend on besides the address, so that the cache can tell."""
        # The credentials in the environment are for the user's triplestore, and must stay there.
        self._connection = Connection(
            user_agent=format_user_agent(), anonymous=True, answer_seconds=_ANSWER_SECONDS
        )
        self._next_turn = 0.0

    def __str__(self) -> str:
        return redact_url(self.url)

    @abstractmethod
    def split(self, entities: Sequence[str]) -> Iterator[Sequence[str]]:
        """Cut the entities into batches that fit one request each."""

    @abstractmethod
    def look_up(self, entities: Sequence[str]) -> dict[str, Descriptions]:
        """The facts about every one of these entities, or else a `ServiceError`."""

    def _ask(self, attempt: Callable[[], Reply]) -> Reply:
        """Make a request in its turn, and again if it raises a `TransientError`."""

        def attempt_in_turn() -> Reply:
            if not is_on_this_machine(self.url):
                time.sleep(max(0, self._next_turn - time.monotonic()))
                self._next_turn = time.monotonic() + _GAP_SECONDS
            return attempt()

        return call_with_retries(attempt_in_turn)
