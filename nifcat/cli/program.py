"""What surrounds every command: the state of the process, and the exit status of a failure."""

import io
import os
import signal
import sys
import threading

import click

from nifcat.cli.console import say, show_feedback
from nifcat.runtime.errors import NifcatError
from nifcat.runtime.speedups import allow_speedups

WORDS = "nifcat.words"
"""The key in `click.Context.meta` for the command line as the shell passed it."""


class Program(click.Group):
    """Exit status 1 is kept for data that fails validation, so every failure here gives 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """List the commands in the order in which they were added, and not by name."""
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[WORDS] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        _prepare_process()
        try:
            with show_feedback(), allow_speedups():
                return super().invoke(ctx)
        except BrokenPipeError:
            pass  # The reader has gone, as after `| head`, which needs no message.
        except KeyboardInterrupt:
            say("Interrupted.")
        except MemoryError:
            say("Error: out of memory.")
        except (NifcatError, OSError) as error:
            say(f"Error: {error}")
        _drop_unwritable_output()
        raise click.exceptions.Exit(2)


def _prepare_process() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if threading.current_thread() is threading.main_thread():
        # This makes `kill` remove half-written drafts, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)


def _drop_unwritable_output() -> None:
    """Python flushes standard output as it exits, and a second failure would change the status."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
