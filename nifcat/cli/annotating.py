"""The commands that give a corpus categories."""

from __future__ import annotations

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
@writes_set
@click.option(
    "--model",
    default="en_core_web_sm",
    envvar="NIFCAT_SPACY",
    metavar="NAME",
    help="A spaCy pipeline, by name or folder.",
)
@in_language
@reads_sets
@knows_entities
def categorize(
    source: str,
    output: str,
    to: str | None,
    model: str,
    language: str | None,
    reading: EntityOptions,
) -> None:
    """Suggest the categories that annotations lack."""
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
