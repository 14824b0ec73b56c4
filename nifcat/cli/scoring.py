"""The commands that count."""

from typing import Any

import click

import nifcat
from nifcat.cli.console import emit
from nifcat.cli.options import TABLE_FORMATS, on_endpoint, prints, reads_sets


@click.command()
@click.argument("sets", metavar="SET...", nargs=-1, required=True)
@prints(*TABLE_FORMATS)
@on_endpoint
@reads_sets
def stats(sets: tuple[str, ...], format: str, endpoint: str | None, reading: Any) -> None:
    """Count documents, mentions, annotations and categories."""
    emit(
        nifcat.format_stats(
            nifcat.stats(*sets, endpoint=endpoint, **reading), format, reading["vocabulary"]
        )
    )


@click.command()
@click.argument("gold")
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)
@prints(*TABLE_FORMATS, "turtle")
@click.option(
    "--alpha",
    "alphas",
    type=float,
    multiple=True,
    default=(0, 0.5, 1),
    help="Weight of the non-strict categories. Repeatable; by default 0, 0.5 and 1.",
)
@click.option("--weights", type=click.Choice(["stated"]), help="Use stated degrees.")
@click.option(
    "--nil", type=click.Choice(["link", "ignore"]), default="link", help="How NIL counts."
)
@click.option("--same-as", multiple=True, metavar="FILE", help="Links that are the same entity.")
@on_endpoint
@reads_sets
def evaluate(
    gold: str,
    systems: tuple[str, ...],
    format: str,
    endpoint: str | None,
    reading: Any,
    **chosen: Any,
) -> None:
    """Score systems by category, overall and with fuzzy recall."""
    evaluation = nifcat.evaluate(
        gold, *systems, settings=nifcat.Settings(**chosen), endpoint=endpoint, **reading
    )
    emit(nifcat.format_scores(evaluation, format))
