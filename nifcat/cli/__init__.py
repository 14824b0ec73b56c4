"""The `nifcat` command. Each subcommand is a few lines over a public function."""

import click

from nifcat.cli import (
    annotating,
    converting,
    linking,
    publishing,
    resolving,
    scoring,
    starting,
    validating,
)
from nifcat.cli.program import Program
from nifcat.runtime.version import __version__


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="nifcat")
def main() -> None:
    """Evaluate, validate and publish entity-linking datasets by category.

    A SET is a file, a folder of files, or NAME=PATH. To see it all at work, run: nifcat demo
    """


# `--help` lists the commands in this order, which is the order in which a new user needs them.
for command in (
    starting.demo,
    starting.fetch,
    scoring.stats,
    validating.validate,
    resolving.resolve,
    converting.convert,
    scoring.evaluate,
    scoring.report,
    scoring.diff,
    publishing.publish,
    publishing.query,
    publishing.serve,
    annotating.categorize,
    annotating.merge,
    linking.link,
):
    main.add_command(command)
