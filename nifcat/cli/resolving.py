"""The command that looks entities up."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import say
from nifcat.cli.options import on_endpoint, reads_sets, takes_sets
from nifcat.runtime.feedback import pluralize
from nifcat.runtime.output import describe_output

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions


@click.command()
@takes_sets
@click.option("-o", "--output", required=True, metavar="FILE", help="A .ttl file for --entities.")
@click.option(
    "--wiki-api", metavar="URL", help="A MediaWiki API in place of Wikipedia's. Takes {language}."
)
@click.option("--wikidata", metavar="URL", help="A SPARQL service in place of Wikidata's.")
@click.option("--fresh", is_flag=True, help="Ask again even where an answer is cached.")
@on_endpoint
@reads_sets
def resolve(
    sets: tuple[str, ...],
    output: str,
    wiki_api: str | None,
    wikidata: str | None,
    fresh: bool,
    endpoint: str | None,
    reading: ReadOptions,
) -> None:
    """Look up the sets' entities in Wikipedia and Wikidata.

    It sends them the links, and no text. Set NIFCAT_CONTACT to an address where Wikimedia can
    reach you. With --keep-going, the links of a service that fails are left out.
    """
    found = nifcat.resolve(
        *sets,
        output=output,
        wiki_api=wiki_api,
        wikidata=wikidata,
        endpoint=endpoint,
        fresh=fresh,
        **reading,
    )
    say(
        f"Wrote {pluralize(found.entities, 'entity', 'entities')} to {describe_output(output)}, "
        f"with {pluralize(found.redirects, 'redirect')}, "
        f"{pluralize(found.missing, 'missing page')} "
        f"and {pluralize(found.disambiguation_pages, 'disambiguation page')}."
    )
    if found.left_out:
        say(f"{pluralize(found.left_out, 'other link')} could not be looked up.")
