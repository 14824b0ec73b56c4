"""The commands that give a corpus categories."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import (
    in_language,
    knows_entities,
    prints,
    reads_sets,
    takes_sets,
    writes_set,
)
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.output import describe_output

if TYPE_CHECKING:
    from nifcat.entities.options import EntityOptions


@click.command()
@click.argument("source", metavar="SET")
@partial(writes_set, is_required=False)
@click.option("--check", is_flag=True, help="List the given categories that the model doubts.")
@prints("text", "csv", "json")
@click.option(
    "--model",
    envvar="NIFCAT_ENCODER",
    metavar="FOLDER",
    help="A copy of the encoder, to work offline.",
)
@in_language
@reads_sets
@knows_entities
def categorize(
    source: str,
    output: str | None,
    to: str | None,
    check: bool,
    format: str,
    model: str | None,
    language: str | None,
    reading: EntityOptions,
) -> None:
    """Suggest the categories that annotations lack, or check those they have."""
    if check == bool(output):
        raise click.UsageError("give either -o FILE, for suggestions, or --check.")
    if not output:
        opinion = nifcat.check_categories(source, model=model, language=language, **reading)
        emit(nifcat.format_doubts(opinion, format))
        return
    corpus = nifcat.categorize(source, model=model, language=language, **reading)
    nifcat.write(corpus, output, to)
    say(f"Wrote {describe_output(output)}, with {pluralize(corpus.suggestions, 'suggestion')}.")


@click.command()
@takes_sets
@writes_set
@prints("table", "json")
@reads_sets
@knows_entities
def merge(
    sets: tuple[str, ...], output: str, to: str | None, format: str, reading: EntityOptions
) -> None:
    """Join several people's annotations of the same documents."""
    merged = nifcat.merge(*sets, **reading)
    nifcat.write(merged.corpus, output, to)
    emit(nifcat.format_merge(merged, format, color=True))
    say(f"Wrote {pluralize(merged.corpus.size, 'annotation')} to {describe_output(output)}.")
