"""Which linker to run, and how."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from nifcat.linking.adapters import load_services
from nifcat.linking.functions import LinkingFunction
from nifcat.linking.service import Service
from nifcat.runtime.errors import SettingError
from nifcat.runtime.network import check_url, is_on_this_machine, redact_url

POLITE_RATE = 2.0
"""Requests a second to a service on another machine, unless the user sets a rate."""
_LANGUAGE_CODE = re.compile(r"[A-Za-z]{2,3}(-\w+)*")
_SECRET_NAME = re.compile(r"(key|token|secret|passw(or)?d|auth|credentials?)$", re.IGNORECASE)


@dataclass(frozen=True)
class Linker:
    """A service or a function, with the settings for running it."""

    which: str | LinkingFunction
    """The name of a service, a function, or a function's `package.module:name`."""
    url: str | None = None
    """The service's address, if it is not the public one."""
    language: str | None = None
    """The language of the documents that do not state their own. English by default."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Parameters of the service, or keywords of the function."""
    threshold: float | None = None
    """Leave out links whose confidence is below this."""
    sentences: bool = False
    """Send each sentence by itself, and not whole documents."""
    longest: int | None = None
    """The most characters in one request."""
    given_spans: bool = False
    """Send the set's spans, and keep only the links on them."""
    workers: int = 4
    """The number of requests under way at once."""
    rate: float | None = None
    """Requests a second, or 0 for no limit. By default 2, and no limit on this machine."""
    timeout: float = 60
    """The seconds that one request may take."""
    fresh: bool = False
    """Ask again even where the cache has a reply."""
    model: str | None = None
    """For `chat`: the name by which the server knows the model."""
    prompt: str | None = None
    """For `chat`: what to ask, in place of the default. `{text}` and `{language}` are filled in."""

    def __post_init__(self) -> None:
        self._check_limits()
        if self.language and not _LANGUAGE_CODE.fullmatch(self.language):
            raise SettingError(f"{self.language!r} is not a language code such as en.")
        if any(_SECRET_NAME.search(name) for name in self.all_parameters):
            raise SettingError(
                "parameters go into the output, so a key must come from the environment."
            )
        is_model = bool(self.service and self.service.default_prompt)
        if is_model and not self.model:
            raise SettingError(f"{self.name} needs the name of a model. Give it with --model.")
        if not is_model and (self.model or self.prompt):
            raise SettingError("--model and --prompt go only with --with chat.")
        if self.service:
            self._check_service(self.service)
        elif isinstance(self.which, str) and ":" not in self.which:
            raise SettingError(
                f"a linker is one of {', '.join(load_services())}, or package.module:function."
            )

    @property
    def name(self) -> str:
        if isinstance(self.which, str):
            return self.which
        return getattr(self.which, "__name__", "function")

    @property
    def service(self) -> Service | None:
        """The service to ask, or None if the linker is a function."""
        return load_services().get(self.which) if isinstance(self.which, str) else None

    @property
    def address(self) -> str:
        """The service's URL without its parameters."""
        address = redact_url(self.url or self.service.url or "") if self.service else ""
        if address and self.service and self.service.path:
            return address.rstrip("/").removesuffix(self.service.path) + self.service.path
        return address

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def requests_a_second(self) -> float:
        """The rate that applies, or 0 for no limit."""
        if self.rate is not None:
            return self.rate
        return 0 if is_on_this_machine(self.address) else POLITE_RATE

    @property
    def all_parameters(self) -> dict[str, str]:
        """The service's defaults, overridden by those in the URL and then by `parameters`."""
        defaults = self.service.parameters if self.service else {}
        in_url = dict(parse_qsl((self.url or "").partition("?")[2]))
        return {**defaults, **in_url, **self.parameters, **self._describe_model()}

    def _describe_model(self) -> dict[str, str]:
        if not (self.service and self.service.default_prompt and self.model):
            return {}
        prompt = self.prompt or self.service.default_prompt.read_text("utf-8")
        return {"model": self.model, "prompt": prompt}

    def _check_limits(self) -> None:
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

    def _check_service(self, service: Service) -> None:
        if self.all_parameters.keys() & {"lang", "language"}:
            raise SettingError("set the language with --language, since the links depend on it.")
        if not self.address:
            raise SettingError(f"{self.name} has no public host. Give your own with --url.")
        check_url(self.address)
        if self.given_spans and not service.takes_spans:
            raise SettingError(
                f"{self.name} cannot be given spans. Use evaluate --measure disambiguation."
            )
        # A user's own copy of a service may need no key.
        if service.key and not self.url and not os.environ.get(service.key.variable):
            raise SettingError(f"{self.name} needs your key in {service.key.variable}.")
