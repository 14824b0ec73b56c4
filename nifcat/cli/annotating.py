"""The commands that give a corpus categories."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import in_language, prints, reads_sets, takes_sets, writes_set
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.output import describe_output

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions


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
@click.option(
    "--labels", multiple=True, metavar="FILE", help="Entity names: rdfs:label, or two columns."
)
@in_language
@reads_sets
def categorize(
    source: str,
    output: str,
    to: str | None,
    model: str,
    labels: tuple[str, ...],
    language: str | None,
    reading: ReadOptions,
) -> None:
    """Suggest the categories that annotations lack."""
    corpus = nifcat.categorize(source, model=model, labels=labels, language=language, **reading)
    nifcat.write(corpus, output, to)
    say(f"Wrote {describe_output(output)}, with {pluralize(corpus.suggestions, 'suggestion')}.")


@click.command()
@takes_sets
@writes_set
@prints("table", "json")
@reads_sets
def merge(
    sets: tuple[str, ...], output: str, to: str | None, format: str, reading: ReadOptions
) -> None:
    """Join several people's annotations of the same documents."""
    merged = nifcat.merge(*sets, **reading)
    nifcat.write(merged.corpus, output, to)
    emit(nifcat.format_merge(merged, format, color=True))
    say(f"Wrote {pluralize(merged.corpus.size, 'annotation')} to {describe_output(output)}.")
