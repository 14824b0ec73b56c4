"""Finding the sets below a folder, so that no file in it passes without being read."""

from collections.abc import Iterator
from pathlib import Path

from nifcat.formats.files import SetFiles, find_files, list_folder, split_argument
from nifcat.formats.policy import ReadOptions
from nifcat.runtime.output import StrPath


def find_sets(argument: StrPath, options: ReadOptions) -> list[SetFiles]:
    """The set that the argument names. In a folder, each subfolder with files is one more."""
    _, path = split_argument(argument)
    any_extension = bool(options.get("format"))
    folders = list(_walk(path, any_extension, set())) if path.is_dir() else []
    if not folders:
        return [find_files(argument, options, reads_subfolders=True)]
    return [find_files(folder, options, reads_subfolders=True) for folder in folders]


def _walk(folder: Path, any_extension: bool, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # A symbolic link may lead back up.
        return
    seen.add(folder.resolve())
    listing = list_folder(folder, any_extension)
    if listing.files:
        yield folder
    for subfolder in listing.subfolders:
        yield from _walk(subfolder, any_extension, seen)
