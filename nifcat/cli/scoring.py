"""The commands that count."""

from typing import Any

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import TABLE_FORMATS, Command, on_endpoint, prints, reads_sets, takes_sets
from nifcat.scoring.settings import CHOICES, Settings

_SETTINGS = (
    click.option(
        "--alpha",
        "alphas",
        type=float,
        multiple=True,
        default=Settings.alphas,
        metavar="A",
        help="Weight of non-strict categories; 0, 0.5 and 1.",
    ),
    click.option("--weights", metavar="FILE", help="Weights: a file, a profile, or stated."),
    click.option(
        "--degree",
        type=click.Choice(CHOICES["degree"]),
        default=Settings.degree,
        help="Which alternative gives a mention its degree.",
    ),
    click.option(
        "--measure",
        type=click.Choice(CHOICES["measure"]),
        default=Settings.measure,
        metavar="NAME",
        help="link, recognition, disambiguation, overlap or entities.",
    ),
    click.option("--macro", is_flag=True, help="Average over documents."),
    click.option(
        "--threshold", type=float, metavar="C", help="Drop predictions below this confidence."
    ),
    click.option(
        "--nil",
        type=click.Choice(CHOICES["nil"]),
        default=Settings.nil,
        help="Score NIL as a link, or leave it out.",
    ),
    click.option(
        "--same-as", multiple=True, metavar="FILE", help="Links that are the same entity."
    ),
    click.option(
        "--only", multiple=True, metavar="CATEGORY", help="Score only these gold mentions."
    ),
    click.option("--except", "exclude", multiple=True, metavar="CATEGORY", help="Leave these out."),
    click.option(
        "--resamples",
        type=int,
        default=Settings.resamples,
        metavar="N",
        help="For intervals and tests; 10000.",
    ),
    click.option(
        "--seed", type=int, default=Settings.seed, metavar="N", help="For intervals and tests; 0."
    ),
)


def _compares_sets(command: Command) -> Command:
    for option in reversed(_SETTINGS):
        command = option(command)
    command = click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)(command)
    return click.argument("gold")(command)


@click.command()
@takes_sets
@prints(*TABLE_FORMATS)
@on_endpoint
@reads_sets
def stats(sets: tuple[str, ...], format: str, endpoint: str | None, reading: Any) -> None:
    """Count documents, mentions, annotations and categories."""
    counted = nifcat.stats(*sets, endpoint=endpoint, **reading)
    emit(nifcat.format_stats(counted, format, reading["vocabulary"]))


@click.command()
@prints(*TABLE_FORMATS, "turtle")
@click.option(
    "--by",
    type=click.Choice([name for name in CHOICES["by"] if name]),
    metavar="SLICE",
    help="corpus, document, type or combination.",
)
@click.option("--sweep", is_flag=True, help="Show where the ranking changes with alpha.")
@click.option("--intervals", is_flag=True, help="Add bootstrap intervals and paired tests.")
@click.option("--errors", metavar="FILE", help="List every outcome, as .csv or .jsonl.")
@_compares_sets
@on_endpoint
@reads_sets
def evaluate(
    gold: str,
    systems: tuple[str, ...],
    format: str,
    errors: str | None,
    endpoint: str | None,
    reading: Any,
    **chosen: Any,
) -> None:
    """Score systems by category, overall and with fuzzy recall."""
    evaluation = nifcat.evaluate(
        gold, *systems, settings=Settings(**chosen), endpoint=endpoint, **reading
    )
    if errors:
        nifcat.write_outcomes(evaluation, errors)
    emit(nifcat.format_scores(evaluation, format))


@click.command()
@click.option("-o", "--output", default="report.html", show_default=True, metavar="FILE")
@click.option("--plots", metavar="DIR", help="Save the figures there too.")
@click.option("--plot-format", type=click.Choice(["svg", "pdf"]), default="svg")
@_compares_sets
@reads_sets
def report(gold: str, systems: tuple[str, ...], reading: Any, **chosen: Any) -> None:
    """Write the scores as a page to explore."""
    targets = {name: chosen.pop(name) for name in ("output", "plots", "plot_format")}
    nifcat.report(gold, *systems, settings=Settings(**chosen), **targets, **reading)
    say(f"Wrote {targets['output']}. Open it in a browser.")
