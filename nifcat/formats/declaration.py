"""How a format declares itself: its name, its extensions, its code and what it can hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from pyoxigraph import RdfFormat

from nifcat.corpus.model import Corpus
from nifcat.formats.builder import Builder
from nifcat.formats.source import Source
from nifcat.formats.traits import Trait

Reader = Callable[[Source, Builder], None]
Writer = Callable[[Corpus, IO[bytes]], None]


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    """What `--from` and `--to` call it."""
    extensions: tuple[str, ...] = ()
    read: Reader | None = None
    """Fills the builder from one file. RDF has a `syntax` in its place."""
    syntax: RdfFormat | None = None
    """For RDF, where all the files of a set are read as one graph."""
    write: Writer | None = None
    holds: frozenset[Trait] = frozenset()
    """What `write` keeps. Users are told of any other trait that their corpus has."""
    also_saved_as: tuple[str, ...] = ()
    """Extensions of other formats that people give its files too."""
    recognise: Callable[[str], bool] | None = None
    """For a file with one of those: whether its start is like that of this format."""


def encode_lines(format_lines: Callable[[Corpus], Iterable[str]]) -> Writer:
    """The writer for a format that is made of lines of text."""

    def write(corpus: Corpus, out: IO[bytes]) -> None:
        out.writelines(line.encode() for line in format_lines(corpus))

    return write


def number_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines of a text with their numbers, whatever system's line ends it has."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return enumerate(text.split("\n"), 1)
