"""Options that several commands share.

Command modules import only what `--help` needs. They reach the rest through `nifcat`, whose names
load on first use, and import types under `TYPE_CHECKING`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING

import click

import nifcat
from nifcat.cli.choices import ListingOption, list_readable_formats, list_writable_formats
from nifcat.cli.program import WORDS
from nifcat.cli.wildcards import guard_output

if TYPE_CHECKING:
    from nifcat.formats.policy import ReadOptions

Command = Callable[..., None]
TABLE_FORMATS = ("table", "json", "csv", "markdown", "latex")


def gather_options(argument: str, get_class: Callable[[], type]) -> Callable[[Command], Command]:
    """Build a dataclass from the options that are named like its fields, and pass it as `argument`.

    The class comes from a function, so that its module loads only when the command runs.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_gathered(**arguments: object) -> None:
            dataclass = get_class()
            names = [field.name for field in fields(dataclass) if field.name in arguments]
            values = {name: arguments.pop(name) for name in names}
            command(**arguments, **{argument: dataclass(**values)})

        return with_gathered

    return decorate


def reads_sets(command: Command) -> Command:
    """Add the options for reading, and pass them to the command as `reading`."""

    @click.option(
        "--from",
        "input_format",
        cls=ListingOption,
        list_choices=list_readable_formats,
        metavar="FORMAT",
        help="Input format, if the extension does not tell:",
    )
    @click.option("--encoding", metavar="NAME", help="Text encoding, if it is not UTF-8.")
    @click.option("--kb", metavar="NAME", help="What bare links belong to, such as de or mesh; en.")
    @click.option(
        "--keep-going",
        is_flag=True,
        help="Read doubtful mentions, and count unplaceable ones as wrong.",
    )
    @click.option(
        "--predictions", is_flag=True, help="Read a system's output, whose mentions go by order."
    )
    @click.option(
        "--vocabulary", "modules", multiple=True, metavar="FILE", help="Add your own categories."
    )
    @wraps(command)
    def with_reading(
        input_format: str | None,
        encoding: str | None,
        kb: str | None,
        keep_going: bool,
        predictions: bool,
        modules: tuple[str, ...],
        **arguments: object,
    ) -> None:
        reading: ReadOptions = {
            "format": input_format,
            "encoding": encoding,
            "keep_going": keep_going,
            "kb": kb,
            "predictions": predictions,
            "vocabulary": nifcat.Vocabulary(*modules) if modules else None,
        }
        command(reading=reading, **arguments)

    return with_reading


ENTITY_OPTIONS = (
    click.option("--entities", multiple=True, metavar="FILE", help="What nifcat resolve wrote."),
    click.option(
        "--same-as", multiple=True, metavar="FILE", help="Links that are the same entity."
    ),
    click.option(
        "--labels", multiple=True, metavar="FILE", help="Entity names: rdfs:label, or two columns."
    ),
)


def add_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """The options appear in the help in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def chooses_rules(command: Command) -> Command:
    return add_options(
        command,
        [
            click.option(
                "--ignore", multiple=True, metavar="RULE", help="Mute a rule. Repeatable."
            ),
            click.option(
                "--shapes", multiple=True, metavar="FILE", help="Add your own SHACL shapes."
            ),
        ],
    )


def knows_entities(command: Command) -> Command:
    """Add the files that tell about entities to `reading`. It goes below `reads_sets`."""

    @wraps(command)
    def with_entities(
        entities: tuple[str, ...],
        same_as: tuple[str, ...],
        labels: tuple[str, ...],
        reading: ReadOptions,
        **arguments: object,
    ) -> None:
        files = {"entities": entities, "same_as": same_as, "labels": labels}
        command(reading={**reading, **files}, **arguments)

    return add_options(with_entities, ENTITY_OPTIONS)


def writes_set(command: Command, *, is_required: bool = True) -> Command:
    """Add `output` and `to`, and check them before any long work starts."""

    @click.option(
        "-o",
        "--output",
        required=is_required,
        metavar="FILE",
        help="Its extension picks the format.",
    )
    @click.option(
        "--to",
        cls=ListingOption,
        list_choices=list_writable_formats,
        metavar="FORMAT",
        help="Output format:",
    )
    @wraps(command)
    def with_output(output: str | None, to: str | None, **arguments: object) -> None:
        from nifcat.formats.catalog import choose_output_format

        if output is None:
            command(output=output, to=to, **arguments)
            return
        choose_output_format(output, to)
        with guard_output(output, click.get_current_context().meta[WORDS]):
            command(output=output, to=to, **arguments)

    return with_output


def prints(*formats: str) -> Callable[[Command], Command]:
    """Add `--format` with these choices. The first is the default."""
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


def parse_assignments(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> dict[str, str]:
    """The callback of a repeatable NAME=VALUE option."""
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as NAME=VALUE.")
    return {name: value for name, _, value in (pair.partition("=") for pair in values)}
