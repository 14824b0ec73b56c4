"""Standard output for data; standard error for notices, progress and errors."""

import io
import logging
import os
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from nifcat.runtime import feedback
from nifcat.runtime.errors import NifcatError, OutputError
from nifcat.runtime.tables import strip_controls

PATIENCE = 1.5
"""Seconds before progress appears. Quick commands never load the library that draws it."""


_bar_is_shown = threading.Lock()


def _wait_for_bar() -> None:
    """A bar outlives its step by a moment, and would then erase the last line that was printed."""
    if not feedback.steps:
        with _bar_is_shown:
            pass


def emit(text: str) -> None:
    _wait_for_bar()
    try:
        click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write to standard output: {error.strerror}") from error


def say(message: str) -> None:
    _wait_for_bar()
    lines = [strip_controls(line) for line in message.split("\n")]
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns
        wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        lines = [wrap.fill(line) for line in lines]
    print(*lines, sep="\n", file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _log_steps(finished: threading.Event) -> None:
    """Progress for a log file: a line now and then."""
    pause = 0.0
    while not finished.wait(pause):
        current = next(reversed(feedback.steps), None)
        if current:
            share = f" {min(current.done / current.total, 1):.0%}" if current.total else ""
            say(f"{current.title}…{share}")
        pause = 10 if current else 0.2


def _draw_steps(finished: threading.Event) -> None:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # The bar shows only during a step, so that it never runs into a command's output.
    while not finished.wait(0.05):
        if current := next(reversed(feedback.steps), None):
            with (
                _bar_is_shown,
                Progress(
                    console=Console(stderr=True), transient=True, redirect_stdout=False
                ) as bar,
            ):
                task = bar.add_task(escape(strip_controls(current.title)), total=current.total)
                while feedback.steps[-1:] == [current] and not finished.wait(0.02):
                    bar.update(task, completed=current.done)


@contextmanager
def _reporting() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    finished = threading.Event()
    show = _draw_steps if sys.stderr.isatty() else _log_steps
    watcher = threading.Thread(
        name="nifcat", target=lambda: finished.wait(PATIENCE) or show(finished), daemon=True
    )
    handler = _Notices()
    if threading.current_thread() is threading.main_thread():
        # So that `kill` removes half-written drafts, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    feedback.logger.addHandler(handler)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        feedback.logger.removeHandler(handler)


class Program(click.Group):
    """Exit status 1 is kept for data that fails validation, so every failure here gives 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with _reporting():
                return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has gone, as after `| head`. Without this, the last flush fails again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            say("Interrupted.")
        except MemoryError:
            say("Error: out of memory.")
        except (NifcatError, OSError) as error:
            say(f"Error: {error}")
        raise click.exceptions.Exit(2)
