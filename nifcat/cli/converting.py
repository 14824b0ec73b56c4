"""The command that rewrites a set."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import say
from nifcat.cli.options import knows_entities, on_endpoint, reads_sets, writes_set
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.output import describe_output

if TYPE_CHECKING:
    from nifcat.entities.options import EntityOptions


@click.command()
@click.argument("source", metavar="SET")
@writes_set
@click.option("--fix", is_flag=True, help="Also correct what has one right answer.")
@on_endpoint
@reads_sets
@knows_entities
def convert(
    source: str,
    output: str,
    to: str | None,
    fix: bool,
    endpoint: str | None,
    reading: EntityOptions,
) -> None:
    """Rewrite a set as clean NIF, a spreadsheet or JSONL."""
    corpus, changes = nifcat.convert(source, output, to, fix=fix, endpoint=endpoint, **reading)
    for change in changes:
        say(f"Fixed {change}")
    say(f"Wrote {pluralize(corpus.size, 'annotation')} to {describe_output(output)}.")
