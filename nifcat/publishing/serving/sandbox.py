"""Running a stranger's query in a process that can be stopped and can open nothing."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, QueryTriples, Store
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    RequestEntityTooLarge,
    ServiceUnavailable,
)

from nifcat.publishing.serving.limits import Limits
from nifcat.publishing.serving.negotiation import RDF_FORMATS, RESULTS_FORMATS
from nifcat.runtime.errors import NifcatError
from nifcat.runtime.parallel import run_forked

CANNOT_RUN = "This query cannot be run: "
"""What the error starts with if the store itself refused the query."""


@dataclass(frozen=True, kw_only=True)
class QueryRequest:
    """A query, the graphs that it may see, and the format of its answer."""

    text: str
    default_graphs: Sequence[str]
    named_graphs: Sequence[str]
    media_type: str


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        self._limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._limit:
            raise RequestEntityTooLarge(f"The answer is over {self._limit:,} bytes. Add a LIMIT.")
        return super().write(content)


def run_query(store: Store, query: QueryRequest, limits: Limits) -> bytes:
    """Return the serialised answer, or raise the HTTP error that says why there is none."""
    try:
        with run_forked(lambda: _answer_confined(store, query, limits)) as wait_for_answer:
            return wait_for_answer(limits.seconds)
    except TimeoutError:
        raise ServiceUnavailable(f"The query was stopped after {limits.seconds:g} s.") from None
    except NifcatError:  # The process died.
        raise BadRequest("The query needs too much memory, or is nested too deeply.") from None


def _answer_confined(store: Store, query: QueryRequest, limits: Limits) -> bytes:
    _confine_process(limits)
    out = _BoundedBuffer(limits.result_bytes)
    try:
        if _calls_service(query.text):
            raise Forbidden("SERVICE is not allowed here. If the query has none, check its syntax.")
        if query.default_graphs or query.named_graphs:
            results = store.query(
                query.text,
                default_graph=[NamedNode(iri) for iri in query.default_graphs],
                named_graphs=[NamedNode(iri) for iri in query.named_graphs],
            )
        else:
            results = store.query(query.text)
        if isinstance(results, QueryTriples):
            results.serialize(out, RDF_FORMATS[query.media_type])
        else:
            results.serialize(out, RESULTS_FORMATS[query.media_type])
    except (SyntaxError, ValueError, RuntimeError, OSError) as error:
        raise BadRequest(CANNOT_RUN + str(error)[:500]) from None
    return out.getvalue()


def _confine_process(limits: Limits) -> None:
    import resource  # Windows has no such module, and must still be able to import this one.

    def lower(kind: int, limit: int) -> None:
        current, _ = resource.getrlimit(kind)
        if current == resource.RLIM_INFINITY or limit < current:
            resource.setrlimit(kind, (limit, limit))

    with suppress(FileNotFoundError):  # Only Linux says how much memory is in use.
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        lower(resource.RLIMIT_AS, pages * resource.getpagesize() + limits.memory_bytes)
    # This ends the query even if the process that should stop it has died.
    lower(resource.RLIMIT_CPU, int(limits.seconds) + 5)
    lower(resource.RLIMIT_CORE, 0)
    # No new file and no socket can be opened, whatever the query says.
    lower(resource.RLIMIT_NOFILE, 0)


def _calls_service(query: str) -> bool:
    """Whether the query uses the keyword SERVICE.

    The word is misspelt everywhere, and the real parser then decides. In a name, a string or a
    comment that does no harm, but as a keyword it makes a syntax error.
    """
    misspelt = re.sub(r"(?i)(?<![?$])(servi)c(e)", r"\1z\2", query)
    if misspelt == query:
        return False
    try:
        Store().query(misspelt)
    except SyntaxError:
        return True
    return False
