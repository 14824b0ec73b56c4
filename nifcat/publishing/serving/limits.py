"""The settings of the server."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one request to the server may cost."""

    seconds: float = 30
    request_bytes: int = 100_000
    result_bytes: int = 50_000_000
    memory_bytes: int = 2_000_000_000
    """On top of the data itself. It is enforced on Linux only."""
