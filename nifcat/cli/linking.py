"""The command that runs a linker."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import say
from nifcat.cli.options import (
    gather_options,
    in_language,
    parse_assignments,
    reads_sets,
    writes_set,
)
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.output import describe_output

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions
    from nifcat.linking.service import Service


class _ListsLinkers(click.Command):
    """Ends its help with the linkers, whose adapters load only when that help is asked for."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from nifcat.linking.adapters import load_services

        rows = [(name, _describe_needs(service)) for name, service in load_services().items()]
        with formatter.section("Linkers"):
            formatter.write_dl([*rows, ("package.module:function", "A function of your own.")])


def _describe_needs(service: Service) -> str:
    notes = []
    if not service.url:
        notes.append("Needs --url and --model." if service.default_prompt else "Needs --url.")
    if service.key:
        notes.append(f"Its key comes from {service.key.variable}.")
    if service.takes_spans:
        notes.append("Takes --given-spans.")
    return " ".join(notes)


def _read_prompt(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    from nifcat.formats.source import Source

    return Source(Path(path)).text if path else None


@click.command(cls=_ListsLinkers)
@click.argument("source", metavar="SET")
@click.option("--with", "which", required=True, metavar="LINKER", help="One of the linkers below.")
@writes_set
@click.option("--url", metavar="URL", help="The service's address, if not its public one.")
@click.option("--model", metavar="NAME", help="For chat: the model to ask.")
@click.option("--prompt", metavar="FILE", callback=_read_prompt, help="For chat: your own prompt.")
@in_language
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=parse_assignments,
    help="A parameter of the service.",
)
@click.option("--threshold", type=float, metavar="C", help="Drop links below this confidence.")
@click.option("--sentences", is_flag=True, help="Send sentences, not whole documents.")
@click.option("--max-chars", "longest", type=int, metavar="N", help="Split longer texts.")
@click.option("--given-spans", is_flag=True, help="Ask only for the entities of the set's spans.")
@click.option("--workers", type=int, default=4, metavar="N", help="Requests at once; 4.")
@click.option(
    "--rate", type=float, metavar="N", help="Requests a second; 2, or any on this machine."
)
@click.option("--timeout", type=float, default=60, metavar="SECONDS", help="For one request; 60.")
@click.option("--fresh", is_flag=True, help="Ask again even where a reply is cached.")
@reads_sets
@gather_options("linker", lambda: nifcat.Linker)
def link(
    source: str, output: str, to: str | None, linker: nifcat.Linker, reading: ReadOptions
) -> None:
    """Run a linking service over a set's texts."""
    corpus = nifcat.link(source, linker, **reading)
    nifcat.write(corpus, output, to)
    say(f"Wrote {pluralize(corpus.size, 'prediction')} to {describe_output(output)}.")
    if corpus.unplaced:
        say(f"Not in the text, and so wrong: {pluralize(corpus.unplaced, 'further prediction')}.")
