"""The commands that count."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, get_args

import click

import nifcat
from nifcat.cli.choices import ListingOption, list_measures, list_protocols
from nifcat.cli.console import emit, say
from nifcat.cli.options import (
    ENTITY_OPTIONS,
    TABLE_FORMATS,
    Command,
    add_options,
    gather_options,
    on_endpoint,
    prints,
    reads_sets,
    takes_sets,
)
from nifcat.scoring.settings import Degree, Nil, Settings, Slicing, Spans

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions

_SETTINGS_OF_VERDICTS = (
    click.option(
        "--protocol",
        cls=ListingOption,
        list_choices=list_protocols,
        metavar="NAME",
        help="Score every corpus by this, and not by its own:",
    ),
    click.option(
        "--nil", type=click.Choice(get_args(Nil)), help="Override the protocol's rule for NIL."
    ),
    click.option(
        "--spans",
        type=click.Choice(get_args(Spans)),
        help="Override the protocol's rule for spans.",
    ),
    click.option(
        "--top",
        type=int,
        default=Settings.top,
        metavar="K",
        help="Accept any of a span's first K links; 1.",
    ),
)
_OTHER_SETTINGS = (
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
        type=click.Choice(get_args(Degree)),
        default=Settings.degree,
        help="Which alternative gives a mention its degree.",
    ),
    click.option(
        "--measure",
        cls=ListingOption,
        list_choices=list_measures,
        default=Settings.measure,
        metavar="NAME",
        help="What makes a prediction right; link by default:",
    ),
    click.option("--macro", is_flag=True, help="Average over documents."),
    click.option(
        "--threshold", type=float, metavar="C", help="Drop predictions below this confidence."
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


_VIEWS = (
    click.option(
        "--by",
        type=click.Choice(get_args(Slicing)),
        metavar="SLICE",
        help="corpus, document, type or combination.",
    ),
    click.option("--percent", is_flag=True, help="Show 57.1 in tables, and not 0.57."),
    click.option("--sweep", is_flag=True, help="Show where the ranking changes with alpha."),
    click.option("--intervals", is_flag=True, help="Add bootstrap intervals and paired tests."),
)


def _compares_sets(command: Command) -> Command:
    """Add the gold standard, the systems, and the options that become `settings`."""
    command = gather_options("settings", lambda: Settings)(command)
    command = add_options(
        command, [*_VIEWS, *_SETTINGS_OF_VERDICTS, *_OTHER_SETTINGS, *ENTITY_OPTIONS]
    )
    command = click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)(command)
    return click.argument("gold")(command)


@click.command()
@takes_sets
@prints(*TABLE_FORMATS)
@on_endpoint
@reads_sets
def stats(sets: tuple[str, ...], format: str, endpoint: str | None, reading: ReadOptions) -> None:
    """Count documents, mentions, annotations and categories."""
    counted = nifcat.stats(*sets, endpoint=endpoint, **reading)
    emit(nifcat.format_stats(counted, format, reading["vocabulary"], color=True))


@click.command()
@prints(*TABLE_FORMATS, "turtle")
@click.option("--errors", metavar="FILE", help="List every outcome, as .csv or .jsonl.")
@_compares_sets
@on_endpoint
@reads_sets
def evaluate(
    gold: str,
    systems: tuple[str, ...],
    format: str,
    percent: bool,
    errors: str | None,
    endpoint: str | None,
    settings: Settings,
    reading: ReadOptions,
) -> None:
    """Score systems by category, overall and with fuzzy recall."""
    evaluation = nifcat.evaluate(gold, *systems, settings=settings, endpoint=endpoint, **reading)
    if errors:
        nifcat.write_outcomes(evaluation, errors)
    emit(nifcat.format_scores(evaluation, format, percent=percent, color=True))


@click.command()
@click.option("-o", "--output", default="report.html", show_default=True, metavar="FILE")
@click.option("--plots", metavar="DIR", help="Save the figures there too.")
@click.option("--plot-format", type=click.Choice(["svg", "pdf"]), default="svg")
@_compares_sets
@reads_sets
def report(
    gold: str,
    systems: tuple[str, ...],
    output: str,
    plots: str | None,
    plot_format: Literal["svg", "pdf"],
    percent: bool,
    settings: Settings,
    reading: ReadOptions,
) -> None:
    """Write the scores as a page to explore."""
    nifcat.report(
        gold,
        *systems,
        settings=settings,
        output=output,
        plots=plots,
        plot_format=plot_format,
        percent=percent,
        **reading,
    )
    say(f"Wrote {output}. Open it in a browser.")


def _judges_answers(command: Command) -> Command:
    command = gather_options("settings", lambda: Settings)(command)
    return add_options(command, [*_SETTINGS_OF_VERDICTS, *ENTITY_OPTIONS])


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--gold", metavar="SET", help="Show what NEW fixed and what it broke on this.")
@prints("text", "json", "csv")
@click.option(
    "--limit", type=click.IntRange(0), default=10, metavar="N", help="Rows of each kind; 0 for all."
)
@_judges_answers
@on_endpoint
@reads_sets
def diff(
    old: str,
    new: str,
    gold: str | None,
    format: str,
    limit: int,
    endpoint: str | None,
    settings: Settings,
    reading: ReadOptions,
) -> None:
    """Show what changed between two versions of a set, or two runs."""
    found = nifcat.diff(old, new, gold=gold, endpoint=endpoint, settings=settings, **reading)
    emit(nifcat.format_diff(found, format, limit, color=True))
