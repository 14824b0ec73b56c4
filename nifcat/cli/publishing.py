"""The commands that make Linked Data of sets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.console import emit, say
from nifcat.cli.options import (
    Command,
    chooses_rules,
    gather_options,
    knows_entities,
    on_endpoint,
    parse_assignments,
    prints,
    reads_sets,
    takes_sets,
)

if TYPE_CHECKING:
    from nifcat.entities.options import EntityOptions


def _takes_roles(command: Command) -> Command:
    for names, role in (
        (("--system", "systems"), "system output"),
        (("--gold",), "a gold standard"),
    ):
        option = click.option(
            *names, multiple=True, metavar="NAME", help=f"Mark this set as {role}."
        )
        command = option(command)
    return command


@click.command()
@click.argument("sets", metavar="SET...", nargs=-1)
@click.option("--to", metavar="DIR", help="Write a static site there.")
@click.option("--nquads", is_flag=True, help="Add N-Quads dumps to the site.")
@click.option("--gzip", is_flag=True, help="Add gzipped dumps to the site.")
@click.option(
    "--endpoint", metavar="URL", help="Load named graphs into the store with this query URL."
)
@click.option("--update-url", metavar="URL", help="Its update URL, if nifcat cannot tell.")
@click.option("--store-url", metavar="URL", help="Its Graph Store URL, if nifcat cannot tell.")
@click.option("--title", metavar="TEXT")
@click.option("--description", metavar="TEXT")
@click.option(
    "--creator", multiple=True, metavar="NAME", help="A name, and any ORCID after it. Repeatable."
)
@click.option("--license", "--licence", "license", metavar="NAME", help="An SPDX name, or a URL.")
@click.option("--base", metavar="IRI", help="Where the site will be hosted. IRIs start with it.")
@click.option("--version", metavar="TEXT", help="The data's version. A store keeps each apart.")
@click.option("--date", metavar="YYYY-MM-DD", help="When this version was issued.")
@click.option("--doi", metavar="DOI")
@click.option("--citation", metavar="TEXT", help="How to cite the data.")
@click.option("--source", metavar="TEXT", help="Where the texts came from.")
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Repeatable.")
@click.option("--metadata", metavar="FILE", help="A TOML file with any of these, from --title on.")
@_takes_roles
@click.option("--remove", multiple=True, metavar="NAME", help="Take this set off. Repeatable.")
@chooses_rules
@click.option("--force", is_flag=True, help="Publish despite violations, and record that.")
@reads_sets
@knows_entities
@gather_options("checks", lambda: nifcat.Checks)
@gather_options("stated", lambda: nifcat.Publication)
def publish(
    sets: tuple[str, ...],
    to: str | None,
    nquads: bool,
    gzip: bool,
    endpoint: str | None,
    update_url: str | None,
    store_url: str | None,
    stated: nifcat.Publication,
    metadata: str | None,
    gold: tuple[str, ...],
    systems: tuple[str, ...],
    remove: tuple[str, ...],
    checks: nifcat.Checks,
    force: bool,
    reading: EntityOptions,
) -> None:
    """Publish sets as dumps, or to a triplestore.

    Credentials come from NIFCAT_USER and NIFCAT_PASSWORD, or from NIFCAT_TOKEN.
    """
    from_file = nifcat.Publication.from_file(metadata) if metadata else nifcat.Publication()
    store = nifcat.Endpoint(endpoint, update_url, store_url) if endpoint else None
    try:
        graphs = nifcat.publish(
            *sets,
            to=to,
            endpoint=store,
            publication=from_file.override_with(stated),
            gold=gold,
            systems=systems,
            remove=remove,
            checks=checks,
            force=force,
            nquads=nquads,
            gzip=gzip,
            **reading,
        )
    except nifcat.InvalidDataError as error:
        say(nifcat.format_findings(error.validation) + f"Error: {error}")
        raise click.exceptions.Exit(1) from None
    if remove:
        say(f"Removed {', '.join(remove)}.")
    elif not graphs:
        say(f"Updated {to}.")
    if to and graphs:
        say(f"Published {', '.join(graphs)} to {to}. Open {to}/index.html.")
    if store:
        from nifcat.corpus.naming import read_set_name  # It would slow down --help.

        for graph in graphs.values():
            say(f"Published {read_set_name(graph)} to {store} as <{graph}>.")


@click.command()
@click.argument("text", metavar="QUERY", required=False)
@click.argument("sets", metavar="SET...", nargs=-1)
@prints("table", "csv", "json", "turtle")
@click.option(
    "--bind",
    multiple=True,
    metavar="NAME=VALUE",
    callback=parse_assignments,
    help="Set a parameter.",
)
@click.option("--list", "listing", is_flag=True, help="List the named queries.")
@click.option("--show", is_flag=True, help="Print the query's SPARQL, and do not run it.")
@on_endpoint
@reads_sets
@knows_entities
def query(
    text: str | None,
    sets: tuple[str, ...],
    format: str,
    bind: dict[str, str],
    listing: bool,
    show: bool,
    endpoint: str | None,
    reading: EntityOptions,
) -> None:
    """Run a named query, a .rq file or SPARQL text."""
    if listing:
        _list_named_queries()
    elif not text:
        raise click.UsageError("Give a QUERY, or --list to see the named ones.")
    elif show:
        emit(nifcat.query_text(text, bind, reading["vocabulary"]))
    else:
        answer = nifcat.query(text, *sets, bind=bind, endpoint=endpoint, **reading)
        emit(nifcat.format_answer(answer, format))


def _list_named_queries() -> None:
    for named in nifcat.named_queries().values():
        emit(f"{click.style(named.name, bold=True)}\n    {named.question}\n")
        for name, default in named.parameters.items():
            value = default.strip('"')
            emit(f"    --bind {name}={value}\n")


@click.command()
@takes_sets
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--allow-origin",
    multiple=True,
    metavar="ORIGIN",
    help="Answer pages from there too, and requests for its host; * for all.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=30,
    metavar="SECONDS",
    help="Time for one query; 30 by default.",
)
@click.option(
    "--max-result",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=50,
    metavar="MB",
    help="Size of one answer; 50 by default.",
)
@_takes_roles
@reads_sets
@knows_entities
def serve(
    sets: tuple[str, ...],
    host: str,
    allow_origin: tuple[str, ...],
    port: int,
    timeout: float,
    max_result: float,
    gold: tuple[str, ...],
    systems: tuple[str, ...],
    reading: EntityOptions,
) -> None:
    """Serve a read-only SPARQL endpoint and pages to browse."""
    limits = nifcat.Limits(seconds=timeout, result_bytes=int(max_result * 1e6))
    nifcat.serve(
        *sets,
        host=host,
        port=port,
        allow_origins=allow_origin,
        limits=limits,
        gold=gold,
        systems=systems,
        **reading,
    )
