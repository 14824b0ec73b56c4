"""Writing an annotation set to a file."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from nifcat.corpus.model import Corpus
from nifcat.formats import jsonl, plain
from nifcat.formats.catalog import choose_output_format
from nifcat.formats.nif.parsing import SYNTAXES
from nifcat.formats.nif.writer import to_turtle
from nifcat.rdf import turtle
from nifcat.rdf.namespaces import LABEL
from nifcat.runtime.feedback import notify
from nifcat.runtime.memory import pause_collector
from nifcat.runtime.output import StrPath, open_output


@contextmanager
def compress_by_name(stream: IO[bytes], path: StrPath) -> Iterator[IO[bytes]]:
    """The stream, gzipped if the path says so. No time stamp goes in, so runs agree."""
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
    name = choose_output_format(path, format)
    with (
        open_output(path, corpus.inputs) as file,
        compress_by_name(file, path) as out,
        pause_collector(),
    ):
        if name in SYNTAXES:
            turtle.write(to_turtle(corpus), out, SYNTAXES[name], corpus.iri)
        else:
            plain.write(corpus, name, out)
    lost = [] if name in SYNTAXES else list(_left_out(corpus, name))
    if lost := lost + [f"the field {field}" for field in sorted(corpus.unread)]:
        notify(f"Left out of {path}: {', '.join(lost)}.")


def _left_out(corpus: Corpus, format: str) -> Iterator[str]:
    documents = corpus.documents
    kept = set() if format == "neleval" else {LABEL}
    if format in plain.JSONL:
        kept.add(jsonl.TITLE)
    statements = [*corpus.descriptions.values(), *(document.statements for document in documents)]
    found = {
        "sentences and other spans without links": any(d.segments for d in documents),
        "other RDF statements": any(p not in kept for group in statements for p, _ in group)
        or any(a.origin for a in corpus.annotations()),
    }
    if format == "neleval":
        found |= {
            "the texts": any(document.text for document in documents),
            "documents with no mentions": any(not document.annotations for document in documents),
            "evaluation spans": any(document.evaluation_span for document in documents),
            "categories": any(a.categories for a in corpus.annotations()),
            "degrees": any(a.degree is not None for a in corpus.annotations()),
            "all but one type": any(len(a.types) > 1 for a in corpus.annotations()),
        }
    return (name for name, present in found.items() if present)
