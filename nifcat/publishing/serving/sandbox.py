"""Running a stranger's query in a process that can be stopped and can open nothing."""

import io
import re
import resource
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store
from werkzeug.exceptions import BadRequest, Forbidden, RequestEntityTooLarge, ServiceUnavailable

from nifcat.runtime.errors import NifcatError
from nifcat.runtime.parallel import run_forked


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one request to the server may cost."""

    seconds: float = 30
    request_bytes: int = 100_000
    result_bytes: int = 50_000_000
    memory_bytes: int = 2_000_000_000
    """On top of the data itself. It is enforced on Linux only."""


class _Overflow(Exception):
    pass


class _Bounded(io.BytesIO):
    def __init__(self, limit: int) -> None:
        self._limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._limit:
            raise _Overflow
        return super().write(content)


def run_query(
    store: Store,
    query: str,
    formats: tuple[QueryResultsFormat, RdfFormat],
    limits: Limits,
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
) -> bytes:
    """The serialised answer. A refusal is raised as the HTTP error that tells it."""

    def job() -> bytes | tuple[type, str]:
        _confine(limits)
        try:
            if _calls_service(query):
                return (
                    Forbidden,
                    "SERVICE is not allowed here. If the query has none, check its syntax.",
                )
            dataset: dict[str, Any] = {}
            if default_graphs or named_graphs:
                dataset["default_graph"] = list(map(NamedNode, default_graphs))
                dataset["named_graphs"] = list(map(NamedNode, named_graphs))
            results, out = store.query(query, **dataset), _Bounded(limits.result_bytes)
            if isinstance(results, QueryTriples):
                results.serialize(out, formats[1])
            else:
                results.serialize(out, formats[0])
            return out.getvalue()
        except _Overflow:
            return (
                RequestEntityTooLarge,
                f"The answer is over {limits.result_bytes:,} bytes. Add a LIMIT.",
            )
        except (SyntaxError, ValueError, RuntimeError, OSError) as error:
            return BadRequest, f"This query cannot be run: {str(error)[:500]}"

    try:
        with run_forked(job) as result:
            answer = result(limits.seconds)
    except TimeoutError:
        raise ServiceUnavailable(f"The query was stopped after {limits.seconds:g} s.") from None
    except NifcatError:
        raise BadRequest("The query needs too much memory, or is nested too deeply.") from None
    if isinstance(answer, bytes):
        return answer
    raise answer[0](answer[1])


def _confine(limits: Limits) -> None:
    with suppress(FileNotFoundError):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _lower(resource.RLIMIT_AS, used + limits.memory_bytes)
    # In case the process that would stop this one dies first.
    _lower(resource.RLIMIT_CPU, int(limits.seconds) + 5)
    _lower(resource.RLIMIT_CORE, 0)
    # No new file and no socket, whatever the query says.
    _lower(resource.RLIMIT_NOFILE, 0)


def _lower(kind: int, limit: int) -> None:
    current = resource.getrlimit(kind)[0]
    if current == resource.RLIM_INFINITY or limit < current:
        resource.setrlimit(kind, (limit, limit))


def _calls_service(query: str) -> bool:
    """Whether the word is a keyword here. Misspelt, it would still do in a name or a string."""
    misspelt = re.sub(r"(?i)(?<![?$])(servi)c(e)", r"\1z\2", query)
    try:
        if misspelt != query:
            Store().query(misspelt)
    except SyntaxError:
        return True
    return False
