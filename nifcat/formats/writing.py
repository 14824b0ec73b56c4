"""Writing an annotation set to a file."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from nifcat.corpus.model import Corpus
from nifcat.errors import OutputError
from nifcat.formats.catalog import BY_EXTENSION, WRITABLE
from nifcat.formats.nif.syntax import SYNTAXES
from nifcat.formats.nif.writer import to_turtle
from nifcat.formats.source import extension
from nifcat.memory import collector_paused
from nifcat.output import StrPath, replacing
from nifcat.rdf import turtle


def output_format(path: StrPath, chosen: str | None = None) -> str:
    name = chosen or BY_EXTENSION.get(extension(Path(path)))
    if name not in WRITABLE:
        raise OutputError(
            f"cannot tell which format to write to {path}. End its name in .ttl, say, "
            f"or pass --to, one of {', '.join(WRITABLE)}."
        )
    return name


@contextmanager
def compressed(stream: IO[bytes], path: StrPath) -> Iterator[IO[bytes]]:
    """The stream, gzipped if the path says so. No time stamp goes in, so runs agree."""
    if Path(path).suffix.lower() != ".gz":
        yield stream
        return
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
        yield cast(IO[bytes], packed)


def write(corpus: Corpus, path: StrPath, format: str | None = None) -> None:
    """Write a corpus in the format that the extension names, gzipped if it ends in `.gz`.

    The file is written whole or not at all, and never over one that the corpus was read from.
    """
    name = output_format(path, format)
    with replacing(path, corpus.files) as file, compressed(file, path) as out, collector_paused():
        turtle.write(to_turtle(corpus), out, SYNTAXES[name], corpus.iri)
