"""The command that checks sets."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import (
    chooses_rules,
    gather_options,
    knows_entities,
    on_endpoint,
    prints,
    reads_sets,
    takes_sets,
)
from nifcat.runtime.feedback import pluralize

if TYPE_CHECKING:
    from nifcat.entities.options import EntityOptions

ACCEPTED_FILE = "nifcat-accepted.txt"


@click.command()
@takes_sets
@prints("text", "json", "turtle", "sarif")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@chooses_rules
@click.option(
    "--accept",
    multiple=True,
    metavar="ID",
    help="Keep this finding, or a rule's, quiet from now on.",
)
@click.option(
    "--accepted",
    "accepted_file",
    metavar="FILE",
    help=f"The list of accepted findings; {ACCEPTED_FILE} by default.",
)
@click.option("--require-categories", is_flag=True, help="Annotations must have categories.")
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
@knows_entities
@gather_options("checks", lambda: nifcat.Checks)
def validate(
    sets: tuple[str, ...],
    format: str,
    limit: int,
    accept: tuple[str, ...],
    accepted_file: str | None,
    endpoint: str | None,
    checks: nifcat.Checks,
    reading: EntityOptions,
) -> None:
    """Check sets against the SHACL shapes. Exits with 1 if they fail."""
    listed_in = accepted_file or ACCEPTED_FILE
    # A file that the user names has to exist, unless this run is to start it.
    if Path(listed_in).exists() or (accepted_file and not accept):
        checks = replace(checks, accepted=listed_in)
    validation = nifcat.validate(*sets, checks=checks, endpoint=endpoint, **reading)
    if accept:
        earlier = len(validation.accepted)
        validation = nifcat.accept(validation, accept, listed_in)
        say(f"Added {pluralize(len(validation.accepted) - earlier, 'finding')} to {listed_in}.")
    # The colours are stripped again unless the output is a terminal.
    emit(nifcat.format_findings(validation, format, limit, color=True))
    if not validation.conforms:
        raise click.exceptions.Exit(1)
