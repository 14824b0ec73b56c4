"""All the formats, by name and by extension."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from nifcat.formats import plain
from nifcat.formats.declaration import Format
from nifcat.formats.nif import flat, syntaxes
from nifcat.formats.source import Source
from nifcat.runtime.errors import OutputError, SettingError
from nifcat.runtime.output import StrPath


@cache
def load_formats() -> dict[str, Format]:
    """The forms of NIF, and what each module in `nifcat.formats.plain` declares."""
    names = [module.name for module in iter_modules(plain.__path__, f"{plain.__name__}.")]
    modules = [syntaxes, flat, *map(import_module, names)]
    return {format.name: format for module in modules for format in module.FORMATS}


def list_formats(*, writable: bool = False) -> list[str]:
    return [name for name, format in load_formats().items() if format.write or not writable]


def require_format(name: str, *, writable: bool = False) -> Format:
    choices = list_formats(writable=writable)
    if name not in choices:
        problem = "nifcat cannot write" if name in load_formats() else "unknown format"
        raise SettingError(f"{problem} {name!r}. Choose from {', '.join(choices)}.")
    return load_formats()[name]


def get_extension(path: Path) -> str:
    """The extension that tells the format, seen through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def find_format(path: Path) -> Format | None:
    """The format that a file's extension names."""
    extension = get_extension(path)
    return next((f for f in load_formats().values() if extension in f.extensions), None)


def recognise_format(source: Source) -> Format | None:
    """The format that a file's start shows, where its extension is used for several."""
    extension = get_extension(source.path)
    others = [format for format in load_formats().values() if extension in format.also_saved_as]
    start = source.read_start() if others else ""
    recognised = (format for format in others if format.recognise and format.recognise(start))
    return next(recognised, None) or find_format(source.path)


def choose_output_format(path: StrPath, chosen: str | None = None) -> Format:
    format = require_format(chosen, writable=True) if chosen else find_format(Path(path))
    if format is None or format.write is None:
        raise OutputError(
            f"cannot tell which format to write to {path}. End its name in .ttl, say, "
            f"or pass --to, one of {', '.join(list_formats(writable=True))}."
        )
    return format
