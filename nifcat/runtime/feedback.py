"""How long jobs talk to the user: notices go to a logger, and steps to a list to be polled."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

logger = logging.getLogger("nifcat")


def notify(message: str) -> None:
    logger.warning("%s", message)


@contextmanager
def silence_notices() -> Iterator[None]:
    """For a job that is a step of another, whose notices would only confuse."""

    def refuse(_: logging.LogRecord) -> bool:
        return False

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)


def pluralize(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


@dataclass(eq=False)
class Step:
    """A piece of work under way. Updating it is cheap, since a display only polls it."""

    title: str
    total: int | None = None
    done: int = 0


steps: list[Step] = []
"""The steps that are under way now, outermost first."""


@contextmanager
def track_step(title: str, total: int | None = None) -> Iterator[Step]:
    current = Step(title, total)
    steps.append(current)
    try:
        yield current
    finally:
        steps.remove(current)


def track(
    title: str, items: Iterable[T], total: int, size: Callable[[T], int] = lambda _: 1
) -> Iterator[T]:
    with track_step(title, total) as current:
        for item in items:
            yield item
            current.done += size(item)
