"""Printing: data goes to standard output, and notices, progress and errors to standard error."""

import logging
import os
import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from nifcat.runtime import feedback
from nifcat.runtime.errors import OutputError
from nifcat.runtime.terminal import strip_controls

PATIENCE = 1.5
"""Seconds before progress appears. Quick commands never load the library that draws it."""

_bar_is_shown = threading.Lock()


def emit(text: str) -> None:
    """Print data on standard output."""
    _wait_for_bar()
    try:
        click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write to standard output: {error.strerror}") from error


def say(message: str) -> None:
    """Print a message on standard error, wrapped if that is a terminal."""
    _wait_for_bar()
    lines = [strip_controls(line) for line in message.split("\n")]
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns
        wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        lines = [wrap.fill(line) for line in lines]
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def _wait_for_bar() -> None:
    """A bar outlives its step by a moment, and would then erase the last line that was printed."""
    if not feedback.steps:
        with _bar_is_shown:
            pass


class _NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def show_feedback() -> Iterator[None]:
    """Within the block, print the library's notices and show the progress of its steps."""
    finished = threading.Event()

    def watch_steps() -> None:
        if not finished.wait(PATIENCE):
            show = _draw_steps if sys.stderr.isatty() else _log_steps
            show(finished)

    watcher = threading.Thread(name=feedback.PROGRESS_THREAD, target=watch_steps, daemon=True)
    handler = _NoticeHandler()
    feedback.logger.addHandler(handler)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        feedback.logger.removeHandler(handler)


def _log_steps(finished: threading.Event) -> None:
    """Show progress in a log file, as a line every ten seconds."""
    pause = 0.0
    while not finished.wait(pause):
        step = feedback.get_current_step()
        if step:
            share = f" {min(step.done / step.total, 1):.0%}" if step.total else ""
            say(f"{step.title}…{share}")
        pause = 10 if step else 0.2


def _draw_steps(finished: threading.Event) -> None:
    """Show progress on a terminal, as a bar that goes away before the command prints anything."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    while not finished.wait(0.05):
        if step := feedback.get_current_step():
            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            with _bar_is_shown, bar:
                task = bar.add_task(escape(strip_controls(step.title)), total=step.total)
                while feedback.get_current_step() is step and not finished.wait(0.02):
                    bar.update(task, completed=step.done)
