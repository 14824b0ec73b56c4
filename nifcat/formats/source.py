"""Input files: which ones an argument names, and their text."""

import codecs
import gzip
import io
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from nifcat.errors import InputError, Place, SettingError
from nifcat.feedback import step
from nifcat.output import StrPath

_PIECE = 1 << 16


def extension(path: Path) -> str:
    """The extension that tells the format, seen through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def split_argument(argument: StrPath) -> tuple[str | None, Path]:
    """The name, if one is given, and the path in `PATH` or `NAME=PATH`."""
    if isinstance(argument, str) and not Path(argument).exists():
        name, _, path = argument.partition("=")
        if name and path:
            return name, Path(path).expanduser()
    return None, Path(argument)


@dataclass(frozen=True)
class Source:
    """One input file, gzipped or not."""

    path: Path
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise SettingError(f"unknown encoding {self.encoding!r}. Try cp1252.") from None

    def place(self, line: int | None = None) -> Place:
        return Place(str(self.path), line)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.place(line), cause)

    @contextmanager
    def open(self, errors: str = "strict") -> Iterator[IO[str]]:
        """The text with its line ends as written. Every failure becomes an `InputError`."""
        utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
        opener = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with opener(self.path, "rb") as raw:
                # UTF-16 with no byte-order mark is valid UTF-8, but for its NUL bytes.
                if utf8 and b"\0" in cast(io.BufferedReader, raw).peek(2)[:2]:
                    raise UnicodeError
                yield io.TextIOWrapper(raw, "utf-8-sig" if utf8 else self.encoding, errors, "")
        except UnicodeError:
            raise self.error(
                self._undecodable_line() if errors == "strict" else 1,
                f"this is not {self.encoding or 'UTF-8'} text. If it is text at all, name its "
                "encoding, as in --encoding cp1252 or --encoding utf-16.",
            ) from None
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.error(None, f"damaged gzip file ({error}). Copy it again.") from None
        except OSError as error:
            raise self.error(None, f"cannot read it: {error.strerror or error}.") from None

    def pieces(self) -> Iterator[str]:
        """The text in large pieces, with progress."""
        size = None if self.path.suffix.lower() == ".gz" else self.path.stat().st_size
        with self.open() as text, step(f"Reading {self.path.name}", size) as reading:
            while piece := text.read(_PIECE):
                reading.done += len(piece)
                yield piece

    def lines(self) -> Iterator[str]:
        with self.open() as text:
            yield from text

    def _undecodable_line(self) -> int | None:
        with self.open("surrogateescape") as text:
            for number, line in enumerate(text, 1):
                if len(line.encode(errors="ignore").decode()) < len(line):
                    return number
        return None


def read_toml(path: StrPath) -> dict[str, Any]:
    source = Source(Path(path))
    try:
        return tomllib.loads("".join(source.lines()))
    except tomllib.TOMLDecodeError as error:
        raise source.error(None, f"not valid TOML: {error}.") from None
