"""The formats that are not RDF: which module reads and writes each."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from nifcat.corpus.model import Corpus
from nifcat.formats import conll, delimited, hipe, jsonl, neleval
from nifcat.formats.builder import Builder
from nifcat.formats.source import Source
from nifcat.runtime.feedback import track_step

JSONL = ("jsonl", "elevant-predictions", "simple-jsonl")
_READERS: dict[str, Callable[[str, Builder], None]] = {
    **dict.fromkeys(JSONL, jsonl.read),
    "csv": delimited.read,
    "tsv": delimited.read,
    "neleval": neleval.read,
    "conll": conll.read,
    "hipe": hipe.read,
}
_WRITERS: dict[str, Callable[[Corpus], Iterator[str]]] = {
    **{name: partial(jsonl.write, flavour=name) for name in JSONL},
    "csv": partial(delimited.write, delimiter=","),
    "tsv": partial(delimited.write, delimiter="\t"),
    "neleval": neleval.write,
}


def read(source: Source, format: str, builder: Builder, by_header: bool) -> None:
    with track_step(f"Reading {source.path.name}"):
        if format == "xlsx":
            from nifcat.formats import xlsx

            xlsx.read(source, builder)
        else:
            text = source.text()
            _READERS[_kind_of_tsv(text, builder) if format == "tsv" and by_header else format](
                text, builder
            )


def _kind_of_tsv(text: str, builder: Builder) -> str:
    start = text[:1000].lstrip().upper()
    if start.startswith(conll.START):
        return "conll"
    if hipe.START in start:
        return "hipe"
    return "tsv" if delimited.header_line(text, builder) else "neleval"


def write(corpus: Corpus, format: str, out: IO[bytes]) -> None:
    with track_step(f"Writing {corpus.name}"):
        if format == "xlsx":
            from nifcat.formats import xlsx

            xlsx.write(corpus, out)
        else:
            out.writelines(line.encode() for line in _WRITERS[format](corpus))
