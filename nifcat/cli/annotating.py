"""The commands that give a corpus categories."""

from typing import Any

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import in_language, prints, reads_sets, takes_sets, writes_set
from nifcat.runtime.feedback import pluralize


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
def categorize(source: str, output: str, to: str | None, reading: Any, **chosen: Any) -> None:
    """Suggest the categories that annotations lack."""
    corpus = nifcat.categorize(source, **chosen, **reading)
    nifcat.write(corpus, output, to)
    say(f"Wrote {output}, with {pluralize(corpus.suggestions, 'suggestion')}.")


@click.command()
@takes_sets
@writes_set
@prints("table", "json")
@reads_sets
def merge(sets: tuple[str, ...], output: str, to: str | None, format: str, reading: Any) -> None:
    """Join several people's annotations of the same documents."""
    merged = nifcat.merge(*sets, **reading)
    nifcat.write(merged.corpus, output, to)
    emit(nifcat.format_merge(merged, format))
    say(f"Wrote {pluralize(merged.corpus.size, 'annotation')} to {output}.")
