"""The one policy for asking a server again. Stores, linking services and downloads all use it."""

import time
from collections.abc import Callable
from typing import TypeVar

import requests
import tenacity
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from nifcat.runtime.errors import ServiceError
from nifcat.runtime.feedback import notify

R = TypeVar("R")

RETRY_PAUSES = (0.5, 1.0, 2.0, 4.0)
"""The seconds between one attempt and the next, so there are five attempts in all."""
LONGEST_PAUSE = 300
"""A server that asks for more seconds than this has most likely run out of quota for the day."""


class TransientError(ServiceError):
    """A request failed, and the same request may succeed later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def call_with_retries(attempt: Callable[[], R], sleep: Callable[[float], object] = time.sleep) -> R:
    """Call `attempt` until it raises no `TransientError`, and raise the last one if it always does.

    A caller that must be able to cut a pause short passes its own `sleep`.
    """

    def pause(seconds: float) -> None:
        # Callers with a `sleep` of their own have many threads, which would all say so.
        if seconds > max(RETRY_PAUSES, default=0) and sleep is time.sleep:
            notify(f"The server is busy, and asks for a pause of {seconds:.0f} s.")
        sleep(seconds)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_worth_retrying),
        stop=tenacity.stop_after_attempt(len(RETRY_PAUSES) + 1),
        wait=_choose_pause,
        sleep=pause,
        reraise=True,
    )
    return retrying(attempt)


def is_transient(status: int) -> bool:
    """Whether this HTTP status means that the server is busy or broken, and may recover."""
    return status in (408, 429) or status >= 500


def read_retry_after(response: requests.Response) -> float:
    """The seconds that the server asks to be left alone, or 0 if it does not say."""
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and error.retry_after <= LONGEST_PAUSE


def _choose_pause(state: tenacity.RetryCallState) -> float:
    usual = tenacity.wait_chain(*map(tenacity.wait_fixed, RETRY_PAUSES))(state)
    error = state.outcome.exception() if state.outcome else None
    return max(usual, error.retry_after) if isinstance(error, TransientError) else usual
