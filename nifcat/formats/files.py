"""Which files an argument names, and the format of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nifcat.formats.catalog import (
    find_format,
    get_extension,
    list_formats,
    recognise_format,
    require_format,
)
from nifcat.formats.declaration import Format
from nifcat.formats.nif.graph import Graph
from nifcat.formats.nif.parsing import RdfFile
from nifcat.formats.policy import ReadOptions
from nifcat.formats.source import Source, get_stem
from nifcat.runtime.errors import InputError, Place
from nifcat.runtime.feedback import notify
from nifcat.runtime.output import StrPath


class SetFile(NamedTuple):
    source: Source
    format: Format


@dataclass(frozen=True, kw_only=True)
class SetFiles:
    """The files of one set."""

    name: str
    is_named: bool
    """Whether the user chose the name."""
    path: Path
    """The file or the folder that the user gave."""
    files: tuple[SetFile, ...]

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(file.source.path for file in self.files)

    @property
    def is_rdf(self) -> bool:
        return all(file.format.syntax for file in self.files)

    def list_rdf_files(self) -> list[RdfFile]:
        return [RdfFile(source, format.syntax) for source, format in self.files if format.syntax]

    def parse_graph(self) -> Graph:
        """All the triples of its RDF files."""
        return Graph(self.list_rdf_files())


class Listing(NamedTuple):
    """What a folder holds, apart from hidden files, Markdown and nifcat's own lists."""

    files: list[Path]
    """Those in a format that nifcat reads."""
    subfolders: list[Path]
    others: list[Path]


def find_files(
    argument: StrPath, options: ReadOptions, *, reads_subfolders: bool = False
) -> SetFiles:
    """The files of a set that is given as a file, a folder or `NAME=PATH`.

    The user is told of subfolders, which are no part of the set, unless the caller reads those too.
    """
    name, path = split_argument(argument)
    format_name = options.get("format")
    chosen = require_format(format_name) if format_name else None
    if not path.exists():
        raise InputError(Place(str(path)), "no such file or folder. Check the path.")
    files = []
    for file in _choose_files(path, bool(chosen), reads_subfolders) if path.is_dir() else [path]:
        source = Source(file, options.get("encoding"))
        format = chosen or recognise_format(source)
        if format is None:
            cause = f"unknown extension. Name its format with --from: {', '.join(list_formats())}."
            raise InputError(Place(str(file)), cause)
        files.append(SetFile(source, format))
    return SetFiles(
        name=name or (path.resolve().name if path.is_dir() else get_stem(path)),
        is_named=bool(name),
        path=path,
        files=tuple(files),
    )


def split_argument(argument: StrPath) -> tuple[str | None, Path]:
    """The name, if one is given, and the path in `PATH` or `NAME=PATH`."""
    if isinstance(argument, str) and not Path(argument).exists():
        name, _, path = argument.partition("=")
        if name and path:
            return name, Path(path).expanduser()
    return None, Path(argument)


def list_folder(path: Path, any_extension: bool) -> Listing:
    try:
        # Names that start with ~$ are the lock files of Excel.
        entries = sorted(e for e in path.iterdir() if not e.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot list it: {error.strerror}.") from None
    listing = Listing(files=[], subfolders=[], others=[])
    for entry in entries:
        if entry.is_dir():
            listing.subfolders.append(entry)
        elif entry.is_file() and (any_extension or find_format(entry)):
            listing.files.append(entry)
        elif get_extension(entry) != ".md" and not entry.name.startswith("nifcat-"):
            listing.others.append(entry)
    return _set_text_files_aside(listing, any_extension)


def _set_text_files_aside(listing: Listing, any_extension: bool) -> Listing:
    """Beside other formats, a `.txt` file is the text of a brat file, or else a note."""
    with_annotations = {path.with_suffix(".txt") for path in listing.files if path.suffix == ".ann"}
    files = [path for path in listing.files if path not in with_annotations]
    notes = [path for path in files if _is_plain_text(path)] if not any_extension else []
    if len(notes) < len(files):
        return Listing(sorted({*files} - {*notes}), listing.subfolders, listing.others + notes)
    return listing._replace(files=files)


def _is_plain_text(path: Path) -> bool:
    return get_extension(path) == ".txt" and recognise_format(Source(path)) is find_format(path)


def _choose_files(path: Path, any_extension: bool, reads_subfolders: bool) -> list[Path]:
    files, subfolders, others = list_folder(path, any_extension)
    if reads_subfolders:
        subfolders = []
    if not files:
        hint = f"For one set in each subfolder, write {path}/*." if subfolders else ""
        cause = f"this folder has no annotation files. {hint or 'Check the path.'}"
        raise InputError(Place(str(path)), cause)
    if unread := sorted(entry.name for entry in subfolders + others):
        notify(f"{path}: did not read {', '.join(unread[:5])}{', …' if unread[5:] else ''}.")
    return files
