"""What every adapter says of its service: how to ask, and how to read the reply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Passage(NamedTuple):
    """All that a service gets to see. Gold links are never part of it."""

    text: str
    language: str
    spans: tuple[tuple[int, int], ...] | None
    """The spans to disambiguate, if they are given."""


class Found(NamedTuple):
    """A link as a service gives it. Its offsets may still count UTF-16 units."""

    begin: int
    end: int
    link: str
    confidence: float | None = None
    anchor: str | None = None
    types: tuple[str, ...] = ()


class Refusal(Exception):
    """No further request can succeed, as with a bad key or a spent quota."""


class Failure(Exception):
    """One passage got no usable reply."""


@dataclass(frozen=True, kw_only=True)
class Service:
    request: Callable[[Passage, Mapping[str, str]], dict[str, Any]]
    """From a passage and the service's parameters, the `data`, `params` and `headers` of a POST."""
    read: Callable[[bytes, Passage], list[Found]]
    url: str | None = None
    """With `{language}` for the language. None if there is no public host."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    key: tuple[str, str] | None = None
    """The form field for its key, and the environment variable that holds it."""
    longest: int = 10_000
    takes_spans: bool = False
    counts_utf16: bool = True
