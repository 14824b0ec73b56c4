"""What an adapter declares about its service, and the values that pass between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict


class Passage(NamedTuple):
    """All that a linker gets to see. Gold links are never part of it."""

    text: str
    language: str
    spans: tuple[tuple[int, int], ...] | None
    """The spans to disambiguate, if they are given."""


class FoundLink(NamedTuple):
    """A link as a linker gives it. Its offsets may still count UTF-16 units."""

    begin: int
    end: int
    link: str
    confidence: float | None = None
    anchor: str | None = None
    types: tuple[str, ...] = ()
    is_placed: bool = True
    """A language model may name words that the text lacks. Their offsets then mean nothing."""


class Request(TypedDict):
    """The parts of a request, named as the `requests` library names them."""

    data: NotRequired[dict[str, str] | bytes]
    """A form, or a whole body. A request that has one is a POST, and any other a GET."""
    params: NotRequired[dict[str, str]]
    headers: dict[str, str]


class Key(NamedTuple):
    """Where a service's key comes from, and where it goes."""

    variable: str
    """The environment variable that holds it."""
    form_field: str | None = None
    """Its name in the form, or in the query of a GET. Without one, it is sent as a bearer token."""


class PassageError(Exception):
    """One passage got no usable reply. The run goes on with the others."""


class RefusalError(Exception):
    """No further request can succeed, as with a bad key or a spent quota. The run stops."""


@dataclass(frozen=True, kw_only=True)
class Service:
    """All that nifcat knows of one linking service."""

    name: str
    """The value of `--with`."""
    make_request: Callable[[Passage, Mapping[str, str]], Request]
    """Builds the request for a passage, given the service's parameters."""
    read_reply: Callable[[bytes, Passage], list[FoundLink]]
    """Finds the links in a reply. If it trips over a malformed one, the request is repeated."""
    url: str | None = None
    """The public address, if there is one. It may hold `{language}`."""
    path: str = ""
    """What is added to an address that does not end in it."""
    default_prompt: Path | None = None
    """For a language model, which also needs the name of a model."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """The defaults, which `--param` overrides."""
    key: Key | None = None
    longest: int = 10_000
    """The most characters in one request."""
    longest_escaped: int | None = None
    """The most characters in one request once they are percent-encoded."""
    shakes_hands: bool = False
    """Whether it may give its first request back as it came, and link only the later ones."""
    takes_spans: bool = False
    """Whether it can be told which spans to disambiguate."""
    counts_utf16: bool = True
    """Whether its offsets may count UTF-16 units, as those of a Java program do."""


def make_form_request(passage: Passage, parameters: Mapping[str, str], **fields: str) -> Request:
    """Build the usual request: a form with the text, which asks for JSON."""
    form = {**fields, **parameters, "text": passage.text}
    return {"data": form, "headers": {"Accept": "application/json"}}


def read_confidence(value: str | float | None) -> float | None:
    return None if value is None else float(value)
