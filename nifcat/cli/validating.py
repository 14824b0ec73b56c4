"""The command that checks sets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import emit
from nifcat.cli.options import gather_options, on_endpoint, prints, reads_sets, takes_sets

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions


@click.command()
@takes_sets
@prints("text", "json", "turtle", "sarif")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--ignore", multiple=True, metavar="RULE", help="Mute a rule. Repeatable.")
@click.option("--require-categories", is_flag=True, help="Annotations must have categories.")
@click.option("--shapes", multiple=True, metavar="FILE", help="Add your own SHACL shapes.")
@click.option(
    "--engine",
    type=click.Choice(["sparql", "pyshacl"]),
    default="sparql",
    help="pyshacl is the slow reference.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="Findings to show for each rule; 0 for all.",
)
@on_endpoint
@reads_sets
@gather_options("checks", lambda: nifcat.Checks)
def validate(
    sets: tuple[str, ...],
    format: str,
    limit: int,
    endpoint: str | None,
    checks: nifcat.Checks,
    reading: ReadOptions,
) -> None:
    """Check sets against the SHACL shapes. Exits with 1 if they fail."""
    validation = nifcat.validate(*sets, checks=checks, endpoint=endpoint, **reading)
    # The colours are stripped again unless the output is a terminal.
    emit(nifcat.format_findings(validation, format, limit, color=True))
    if not validation.conforms:
        raise click.exceptions.Exit(1)
