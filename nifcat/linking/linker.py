"""Which linker to run, and how."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from nifcat.linking import json_services, nif_services
from nifcat.linking.functions import Function
from nifcat.linking.service import Service
from nifcat.runtime.errors import SettingError
from nifcat.runtime.network import check_url, redact_url

SERVICES = json_services.SERVICES | nif_services.SERVICES
POLITE_RATE = 2.0


@dataclass(frozen=True)
class Linker:
    """A service by name, a function, or a function's `package.module:name`, with its settings."""

    which: str | Function
    url: str | None = None
    language: str | None = None
    """For the documents that do not state their own. English by default."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    threshold: float | None = None
    """Leave out links whose confidence is below this."""
    sentences: bool = False
    """Send each sentence by itself, and not whole documents."""
    longest: int | None = None
    """The most characters in one request."""
    given_spans: bool = False
    workers: int = 4
    rate: float | None = None
    """Requests a second, or 0 for no limit. By default 2, and no limit on this machine."""
    timeout: float = 60
    fresh: bool = False
    """Ask again even where the cache has a reply."""

    def __post_init__(self) -> None:
        if not (
            1 <= self.workers <= 256
            and 0 < self.timeout <= 86_400
            and math.isfinite(self.threshold or 0)
            and (self.rate or 0) >= 0
            and (self.longest or 1) > 0
        ):
            raise SettingError(
                "workers must be from 1 to 256, and the other limits finite and above 0."
            )
        if self.language and not re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", self.language):
            raise SettingError(f"{self.language!r} is not a language code such as en.")
        if any(
            re.search(r"(?i)(key|token|secret|passw(or)?d|auth|credentials?)$", name)
            for name in self.all_parameters
        ):
            raise SettingError(
                "parameters go into the output, so a key must come from the environment."
            )
        if self.service and self.all_parameters.keys() & {"lang", "language"}:
            raise SettingError("set the language with --language, since the links depend on it.")
        service = self.service
        if service is None:
            if isinstance(self.which, str) and ":" not in self.which:
                raise SettingError(
                    f"a linker is one of {', '.join(SERVICES)}, or package.module:function."
                )
            return
        if not self.address:
            raise SettingError(f"{self.name} has no public host. Give your own with --url.")
        check_url(self.address)
        if self.given_spans and not service.takes_spans:
            raise SettingError(
                f"{self.name} cannot be given spans. Use evaluate --measure disambiguation."
            )
        if service.key and not self.url and not os.environ.get(service.key[1]):
            raise SettingError(f"{self.name} needs your key in {service.key[1]}.")

    @property
    def name(self) -> str:
        return (
            self.which
            if isinstance(self.which, str)
            else getattr(self.which, "__name__", "function")
        )

    @property
    def service(self) -> Service | None:
        return SERVICES.get(self.which) if isinstance(self.which, str) else None

    @property
    def address(self) -> str:
        return redact_url(self.url or self.service.url or "") if self.service else ""

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def requests_a_second(self) -> float:
        is_local = self.host in ("localhost", "127.0.0.1", "::1")
        return self.rate if self.rate is not None else 0 if is_local else POLITE_RATE

    @property
    def all_parameters(self) -> dict[str, str]:
        in_url = dict(parse_qsl((self.url or "").partition("?")[2]))
        return {**(self.service.parameters if self.service else {}), **in_url, **self.parameters}
