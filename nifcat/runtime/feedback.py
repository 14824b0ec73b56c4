"""How long jobs talk to the user: notices go to a logger, and steps to a list to be polled."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

logger = logging.getLogger("nifcat")

PROGRESS_THREAD = "nifcat-progress"
"""The name of the thread that polls the steps. It is the only one that may run during a fork."""


def notify(message: str) -> None:
    """Tell the user something that does not stop the job."""
    logger.warning("%s", message)


@contextmanager
def silence_notices() -> Iterator[None]:
    """Drop notices within the block, where a job is part of another and they would confuse."""

    def refuse(_: logging.LogRecord) -> bool:
        return False

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)


def pluralize(count: int, noun: str, many: str = "") -> str:
    """Give the count with its noun. `many` is the plural, if adding an s does not make it."""
    plural = many or f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


@dataclass(eq=False)
class Step:
    """A piece of work under way. Updating it is cheap, since a display only polls it."""

    title: str
    total: int | None = None
    done: int = 0


steps: list[Step] = []
"""The steps that are under way now, outermost first."""


def get_current_step() -> Step | None:
    return next(reversed(steps), None)


@contextmanager
def track_step(title: str, total: int | None = None) -> Iterator[Step]:
    """List a step as under way until the block ends. The block may update its `done`."""
    current = Step(title, total)
    steps.append(current)
    try:
        yield current
    finally:
        steps.remove(current)


def track(
    title: str, items: Iterable[T], total: int, size: Callable[[T], int] = lambda _: 1
) -> Iterator[T]:
    """Yield the items as one step, which advances by the `size` of each."""
    with track_step(title, total) as current:
        for item in items:
            yield item
            current.done += size(item)
