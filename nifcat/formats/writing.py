"""Writing an annotation set to a file."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from nifcat.corpus.model import Corpus
from nifcat.formats.catalog import choose_output_format
from nifcat.formats.traits import TRAITS
from nifcat.runtime.feedback import notify, track_step
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath, describe_output, open_output


@contextmanager
def compress_by_name(stream: IO[bytes], path: StrPath) -> Iterator[IO[bytes]]:
    """The stream, gzipped if the path says so. With no time stamp, two runs give equal bytes."""
    if Path(path).suffix.lower() != ".gz":
        yield stream
        return
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
        yield cast(IO[bytes], packed)


def write(corpus: Corpus, path: StrPath, format: str | None = None) -> None:
    """Write a corpus in the format that the extension names, gzipped if it ends in `.gz`.

    The file is written whole or not at all, and never over one that the corpus was read from.
    A notice says what the format could not hold.
    """
    chosen = choose_output_format(path, format)
    assert chosen.write
    with (
        open_output(path, corpus.inputs) as file,
        compress_by_name(file, path) as out,
        pause_collector(),
        track_step(f"Writing {corpus.name}"),
    ):
        chosen.write(corpus, out)
    lost = [t.description for t in TRAITS if t not in chosen.holds and t.is_in(corpus)]
    lost += [f"the field {field}" for field in sorted(corpus.unread)]
    if any(document.is_retyped for document in corpus.documents):
        notify(
            f"The texts of {corpus.name} are its marked ones without the markup. If a model "
            "changed them, give each its true text first, or score the marked ones as they are."
        )
    if lost:
        notify(f"Left out of {describe_output(path)}: {', '.join(lost)}.")
