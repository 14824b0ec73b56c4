"""The bytes and the text of one input file, within limits."""

import codecs
import gzip
import io
import json
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, cast

from nifcat.runtime.errors import InputError, Place, SettingError
from nifcat.runtime.feedback import notify, track_step
from nifcat.runtime.output import StrPath

_PIECE = 1 << 16
LONGEST_LINE = 100_000_000
SMALL = 100_000_000
"""A file may always unpack to this many bytes."""
MOST_EXPANSION = 200
"""How many times its size a file may unpack to, beyond `SMALL` bytes. Real NIF reaches about 40."""


def get_stem(path: Path) -> str:
    """A file's name without its extension, and without `.gz`."""
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    # A file's name need not be valid text, and a set's name must.
    return name.encode(errors="replace").decode()


@dataclass(frozen=True)
class Source:
    """One input file, gzipped or not."""

    path: Path
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise SettingError(f"unknown encoding {self.encoding!r}. Try cp1252.") from None

    @classmethod
    def of_text(cls, name: str, text: str) -> "Source":
        """A source that is in memory already."""
        source = cls(Path(name))
        source.__dict__["text"] = text
        return source

    def place(self, line: int | None = None) -> Place:
        return Place(str(self.path), line)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.place(line), cause)

    @contextmanager
    def _open_bytes(self) -> Iterator[io.BufferedReader]:
        opener = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with opener(self.path, "rb") as raw:
                yield cast(io.BufferedReader, raw)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.error(None, f"damaged gzip file ({error}). Copy it again.") from None
        except OSError as error:
            raise self.error(None, f"cannot read it: {error.strerror or error}.") from None

    @contextmanager
    def open(self, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
        """UTF-8, or the stated encoding, with line ends as written. Failures are `InputError`s."""
        utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
        try:
            with self._open_bytes() as raw:
                # UTF-16 with no byte-order mark is valid UTF-8, but for its NUL bytes.
                if utf8 and b"\0" in raw.peek(2)[:2]:
                    raise UnicodeError
                yield io.TextIOWrapper(raw, "utf-8-sig" if utf8 else self.encoding, errors, "")
        except UnicodeError:
            raise self._explain_encoding(
                self._find_undecodable_line() if errors == "strict" else 1
            ) from None

    def _explain_encoding(self, line: int | None) -> InputError:
        return self.error(
            line,
            f"this is not {self.encoding or 'UTF-8'} text. If it is text at all, name its "
            "encoding, as in --encoding cp1252 or --encoding utf-16.",
        )

    def check_size(self, unpacked: int, packed: int) -> None:
        """Refuse a file that unpacks to far more than any real corpus does."""
        if unpacked > max(SMALL, MOST_EXPANSION * packed):
            raise self.error(
                None, f"it unpacks to over {MOST_EXPANSION} times its size. Unpack it first."
            )

    def _check_progress(self, raw: object) -> None:
        if isinstance(raw, gzip.GzipFile):
            self.check_size(raw.tell(), cast(IO[bytes], raw.fileobj).tell())

    def content(self) -> bytes:
        with self._open_bytes() as raw:
            pieces = []
            while piece := raw.read(1 << 24):
                pieces.append(piece)
                self._check_progress(raw)
        return b"".join(pieces)

    @cached_property
    def text(self) -> str:
        """A file that a person may have saved: UTF-8, UTF-16 with its mark, or Windows-1252."""
        if self.encoding:
            return "".join(self.pieces())
        if not (content := self.content()):
            return ""
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        if "\0" in text[:1000] or not encoding.startswith(("utf-", "windows-1252")):
            raise self._explain_encoding(None)
        if encoding == "windows-1252":
            notify(f"{self.path} is not UTF-8, so it was read as Windows-1252. See --encoding.")
        return text

    def read_start(self) -> str:
        """Enough of the text to tell its format by. Whatever is wrong with it shows later."""
        with self._open_bytes() as raw:
            start = raw.read(1 << 20)
        return start.decode(self.encoding or json.detect_encoding(start), "ignore").lstrip("\ufeff")

    def forget_text(self) -> None:
        """Free the memory that `text` took."""
        self.__dict__.pop("text", None)

    def pieces(self) -> Iterator[str]:
        """The text in large pieces, with progress."""
        with self.open() as text, track_step(f"Reading {self.path.name}") as reading:
            reading.total = None if self.path.suffix.lower() == ".gz" else self.path.stat().st_size
            while piece := text.read(_PIECE):
                reading.done += len(piece)
                self._check_progress(text.buffer)
                yield piece

    def lines(self) -> Iterator[str]:
        with self.open() as text:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
                if len(line) == LONGEST_LINE:
                    raise self.error(number, f"this line has over {LONGEST_LINE:,} characters.")
                if not number % 4096:
                    self._check_progress(text.buffer)
                yield line

    def _find_undecodable_line(self) -> int | None:
        with self.open("surrogateescape") as text:
            for number, line in enumerate(text, 1):
                if len(line.encode(errors="ignore").decode()) < len(line):
                    return number
        return None


def read_toml(path: StrPath) -> dict[str, Any]:
    source = Source(Path(path))
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        raise source.error(None, f"not valid TOML: {error}.") from None
