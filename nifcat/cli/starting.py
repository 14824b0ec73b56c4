"""The commands that give a new user something to work on."""

import shlex
from contextlib import chdir

import click

import nifcat
from nifcat.cli.console import emit, say

_SYSTEMS = "systems/Namely.ttl systems/Linkmore.ttl"
_DEMO = (
    "validate gold.ttl",
    f"evaluate gold.ttl {_SYSTEMS}",
    f"report gold.ttl {_SYSTEMS} -o report.html",
    "query mentions gold.ttl --bind category=Metonymic",
    f"publish gold.ttl {_SYSTEMS} --to site --metadata metadata.toml",
)


@click.command()
@click.argument("directory", metavar="[DIR]", default="nifcat-demo")
@click.pass_context
def demo(context: click.Context, directory: str) -> None:
    """Copy a small example to DIR and run the main commands on it."""
    nifcat.copy_example(directory)
    say("The example is model-labelled, and its two systems are toys.")
    emit(click.style(f"$ cd {shlex.quote(directory)}\n", bold=True))
    # The commands run inside this one, so that the first failure ends the demo.
    program = context.find_root().command
    assert isinstance(program, click.Group)
    with chdir(directory):
        for line in _DEMO:
            emit(click.style(f"\n$ nifcat {line}\n", bold=True))
            name, *arguments = shlex.split(line)
            command = program.commands[name]
            with command.make_context(name, arguments, context) as inner:
                command.invoke(inner)


@click.command()
@click.argument("directory", metavar="[DIR]", default="paper")
@click.option("--mirror", metavar="URL", help="Use this in place of raw.githubusercontent.com.")
def fetch(directory: str, mirror: str | None) -> None:
    """Download the paper's corpora and system outputs into DIR."""
    from nifcat.datasets.paper import CREDIT

    files = nifcat.fetch(directory, mirror)
    say(f"{len(files)} files are in {directory}/gold and {directory}/systems.\n{CREDIT}")
