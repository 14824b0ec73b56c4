"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

import nifcat
from nifcat.formats.catalog import READABLE, WRITABLE, choose_output_format

Command = Callable[..., None]
TABLE_FORMATS = ("table", "json", "csv", "markdown", "latex")


def reads_sets(command: Command) -> Command:
    """Add the options for reading, and pass them to the command as `reading`."""

    @click.option(
        "--from",
        "input_format",
        type=click.Choice(list(READABLE)),
        metavar="FORMAT",
        help="Input format, if the extension does not tell.",
    )
    @click.option("--encoding", metavar="NAME", help="Text encoding, if it is not UTF-8.")
    @click.option("--kb", metavar="WIKI", help="The Wikipedia of bare titles; en by default.")
    @click.option("--keep-going", is_flag=True, help="Do not stop at doubtful mentions.")
    @click.option(
        "--vocabulary", "modules", multiple=True, metavar="FILE", help="Add your own categories."
    )
    @wraps(command)
    def with_reading(
        input_format: str | None,
        encoding: str | None,
        kb: str | None,
        keep_going: bool,
        modules: tuple[str, ...],
        **arguments: Any,
    ) -> None:
        vocabulary = nifcat.Vocabulary(*modules) if modules else None
        reading = {"format": input_format, "encoding": encoding, "keep_going": keep_going}
        command(reading={**reading, "kb": kb, "vocabulary": vocabulary}, **arguments)

    return with_reading


def writes_set(command: Command) -> Command:
    """Add `output` and `to`, and check them before any long work starts."""

    @click.option(
        "-o", "--output", required=True, metavar="FILE", help="Its extension picks the format."
    )
    @click.option(
        "--to",
        type=click.Choice(list(WRITABLE)),
        metavar="FORMAT",
        help=f"One of {', '.join(WRITABLE)}.",
    )
    @wraps(command)
    def with_output(output: str, to: str | None, **arguments: Any) -> None:
        output = "/dev/stdout" if output == "-" else output
        choose_output_format(output, to)
        command(output=output, to=to, **arguments)

    return with_output


def prints(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        type=click.Choice(formats),
        default=formats[0],
        metavar="FORMAT",
        help=f"{', '.join(formats[:-1])} or {formats[-1]}.",
    )


takes_sets = click.argument("sets", metavar="SET...", nargs=-1, required=True)
in_language = click.option(
    "--language", metavar="CODE", help="That of the texts that do not state their own."
)
on_endpoint = click.option("--endpoint", metavar="URL", help="Work on this store, with set names.")


def assignments(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as NAME=VALUE.")
    return {name: value for name, _, value in (pair.partition("=") for pair in values)}
